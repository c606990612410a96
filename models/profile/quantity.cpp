#include "quantity.h"

#include <QHash>
#include <QLocale>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace Layerscope {
namespace {

// Figures are pasted into code and papers, so they never follow the desktop's locale.
const QLocale &numberLocale()
{
    static const QLocale locale(QLocale::English, QLocale::UnitedStates);
    return locale;
}

QString significant(double value, int digits = 4)
{
    if (value == 0)
        return QStringLiteral("0");
    // Of four digits, 9.9996 has two whole ones, since it rounds to 10.00.
    const double roundedUp = std::abs(value) * (1 + 0.5 * std::pow(10, -digits));
    const int wholeDigits = int(std::floor(std::log10(roundedUp))) + 1;
    return numberLocale().toString(value, 'f', std::clamp(digits - wholeDigits, 0, 6));
}

} // namespace

QString formatInUnitOf(double value, double reference, Unit unit, int digits)
{
    // `names` rise by a factor of 1000 each, and the first is worth `scale`.
    const auto scaled = [=](double scale, const QStringList &names) {
        const double roundsToThousand = 1000 - 500 * std::pow(10, -digits);
        qsizetype step = 0;
        for (; std::abs(reference) / scale >= roundsToThousand && step + 1 < names.size(); ++step)
            scale *= 1000;
        const double number = value / scale;
        const bool isWhole = step == 0 && number == std::round(number);
        return (isWhole ? QString::number(number) : significant(number, digits)) + ' '
               + names[step];
    };
    static const QStringList times = {"ns", "µs", "ms", "s"};
    static const QStringList flops = {"FLOP", "kFLOP", "MFLOP", "GFLOP", "TFLOP", "PFLOP"};
    static const QStringList bytes = {"B", "kB", "MB", "GB", "TB"};
    switch (unit) {
    case Unit::Seconds: return reference == 0 ? QStringLiteral("0 s") : scaled(1e-9, times);
    case Unit::Flops: return scaled(1, flops);
    case Unit::FlopsPerSecond: return scaled(1, flops) + "/s";
    case Unit::Bytes: return scaled(1, bytes);
    case Unit::BytesPerSecond: return scaled(1, bytes) + "/s";
    case Unit::Share: return QString::number(100 * value, 'f', 1) + '%';
    case Unit::Ratio: return significant(value, digits) + u'×';
    case Unit::SamplesPerSecond: return significant(value, digits) + "/s";
    case Unit::Count:
        return value == std::round(value) ? numberLocale().toString(value, 'f', 0)
                                          : significant(value, digits);
    case Unit::Number:
    case Unit::None: break;
    }
    return significant(value, digits);
}

QString formatQuantity(double value, Unit unit)
{
    return formatInUnitOf(value, value, unit, 4);
}

QString withoutTrailingZeros(QString text)
{
    static const QRegularExpression trailingZeros(R"((?:\.0+|(\.\d*[1-9])0+)(?!\d))");
    return text.replace(trailingZeros, "\\1");
}

QString formatRoundQuantity(double value, Unit unit)
{
    return withoutTrailingZeros(formatQuantity(value, unit));
}

QString formatTime(double seconds)
{
    return formatQuantity(seconds, Unit::Seconds);
}

QString formatBytes(double bytes)
{
    return formatQuantity(bytes, Unit::Bytes);
}

QString formatShare(double share)
{
    constexpr double roundsToZero = 0.0005;
    return share > 0 && share < roundsToZero ? "under 0.1%" : formatQuantity(share, Unit::Share);
}

QString formatCount(qint64 count)
{
    return numberLocale().toString(count);
}

QString formatRate(double rate)
{
    return rate < 100 ? QString::number(rate, 'g', 3) : formatCount(qRound64(std::min(rate, 1e18)));
}

QString formatFactor(double factor)
{
    const int decimals = factor >= 9.95 ? 0 : factor >= 1.095 ? 1 : factor >= 0.095 ? 2 : 3;
    return (factor < 0.0095 ? significant(factor) : numberLocale().toString(factor, 'f', decimals))
           + u'×';
}

std::optional<double> secondsPerUnit(QStringView unit)
{
    static const QHash<QString, double> units = [] {
        QHash<QString, double> table;
        const auto add = [&](double seconds, const QStringList &symbols, const QStringList &words) {
            for (const QString &symbol : symbols)
                table[symbol] = seconds;
            for (const QString &word : words)
                table[word] = table[word + 's'] = seconds;
        };
        add(1, {"s"}, {"sec", "second"});
        add(1e-3, {"ms"}, {"msec", "milli", "millisecond"});
        add(1e-6, {"us", "µs", "μs"}, {"usec", "µsec", "μsec", "micro", "microsecond"});
        add(1e-9, {"ns"}, {"nsec", "nano", "nanosecond"});
        return table;
    }();
    const auto found = units.constFind(unit.trimmed().toString().toLower());
    return found == units.cend() ? std::nullopt : std::optional(*found);
}

double spreadOf(double deviations, qint64 count, double mean)
{
    constexpr double roundingShare = 1e-7;
    const double spread = std::sqrt(std::max(deviations, 0.0) / double(count - 1));
    return spread > roundingShare * mean ? spread : 0;
}

std::optional<double> parseBytes(const QString &text)
{
    static const QRegularExpression pattern(R"(^\s*(\d{1,9}(?:\.\d+)?)\s*([kmgt])(i?)b?\s*$)",
                                            QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = pattern.match(text);
    if (!match.hasMatch())
        return std::nullopt;
    return match.captured(1).toDouble()
           * std::pow(match.captured(3).isEmpty() ? 1000 : 1024,
                      1 + QString("kmgt").indexOf(match.captured(2).toLower()));
}

std::optional<double> parseTime(const QString &text)
{
    static const QRegularExpression pattern(R"(^\s*([\d.]+(?:[eE][-+]?\d+)?)\s*(\D+)$)");
    const QRegularExpressionMatch match = pattern.match(text);
    bool isNumber = false;
    const double number = match.capturedView(1).toDouble(&isNumber);
    const auto scale = secondsPerUnit(match.capturedView(2));
    return isNumber && scale ? std::optional(number * *scale) : std::nullopt;
}

} // namespace Layerscope
