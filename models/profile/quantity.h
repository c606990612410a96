#pragma once

#include <QString>

#include <optional>

namespace Layerscope {

// What a number measures. Values are always in base units.
enum class Unit {
    None, // Text or a flag.
    Count,
    Number,
    Seconds,
    Share, // 1 is 100%.
    Ratio,
    Flops,
    FlopsPerSecond,
    Bytes,
    SamplesPerSecond,
    BytesPerSecond,
};

// Four significant digits, with the unit scaled to suit: "74.76 ms", "731.0 GFLOP", "9.7%".
QString formatQuantity(double value, Unit unit);
// The same without trailing zeros, for round values such as axis ticks: "25 ms".
QString formatRoundQuantity(double value, Unit unit);
// With that many digits, in the unit that suits `reference`: "0.512 ms" beside 74 ms.
QString formatInUnitOf(double value, double reference, Unit unit, int digits);
// Drops the zeros that end a number's decimals.
QString withoutTrailingZeros(QString text);
QString formatTime(double seconds);
QString formatBytes(double bytes);
QString formatShare(double share);
QString formatCount(qint64 count);
// Of samples or tokens a second: "51.7", "2,979".
QString formatRate(double rate);
// For a sentence, with no more digits than it takes: "1.03×", "1.8×", "44×".
QString formatFactor(double factor);

// Seconds in one "ms", "µs", "milliseconds" and so on.
std::optional<double> secondsPerUnit(QStringView unit);

// The standard deviation of two or more values, from the sum of their squares about the mean. What
// rounding alone leaves of it is zero.
double spreadOf(double deviations, qint64 count, double mean);
// Reads "25ms" or "0.5 s". A bare number has no meaning, and gives nothing.
std::optional<double> parseTime(const QString &text);

// Reads "24GB" or "16 GiB".
std::optional<double> parseBytes(const QString &text);

// Adds where there is something to add, so that a sum of unknowns stays unknown.
template<typename T>
void addKnown(std::optional<T> &sum, const std::optional<T> &value)
{
    if (value)
        sum = sum.value_or(0) + *value;
}

} // namespace Layerscope
