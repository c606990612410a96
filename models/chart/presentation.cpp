#include "presentation.h"

#include "graphscene.h"

#include <QRegularExpression>

#include <ranges>

namespace Layerscope {
namespace {

constexpr int digits = 3;

QString withFullStop(const QString &text)
{
    return text.isEmpty() || text.endsWith(u'.') ? text : text + '.';
}

// A name from a file keeps its case.
QString asSentence(QString text)
{
    static const QRegularExpression plainStart(R"(^(the|its?|an?|by|but) )");
    if (text.contains(plainStart))
        text[0] = text[0].toUpper();
    return text;
}

// A figure as formatQuantity() wrote it.
struct Figure
{
    double value = 0;
    Unit unit = Unit::None;
    qsizetype start = 0;
    qsizetype length = 0;
    QString number;
};

QList<Figure> figuresIn(const QString &text)
{
    static const QRegularExpression pattern(
        R"((?<![\w.,])(\d+(?:\.\d+)?)(?: ([nµmkMGTP]?)(s|B/s|B|FLOP/s|FLOP)(?![\w/])|(%|×(?!\d))))");
    static const QHash<QString, Unit> units = {{"s", Unit::Seconds},
                                               {"B", Unit::Bytes},
                                               {"B/s", Unit::BytesPerSecond},
                                               {"FLOP", Unit::Flops},
                                               {"FLOP/s", Unit::FlopsPerSecond},
                                               {"%", Unit::Share},
                                               {"×", Unit::Ratio}};
    static const QStringList prefixes = {"n", "µ", "m", "", "k", "M", "G", "T", "P"};
    QList<Figure> figures;
    for (const QRegularExpressionMatch &match : pattern.globalMatch(text)) {
        const double scale =
            std::pow(1000, prefixes.indexOf(match.captured(2)) - prefixes.indexOf(""));
        figures +=
            {match.captured(1).toDouble() * scale, units[match.captured(3) + match.captured(4)],
             match.capturedStart(), match.capturedLength(), match.captured(1)};
    }
    return figures;
}

// The first sentence and the rest. A long one is parted where its evidence begins.
std::pair<QString, QString> splitHeadline(const QString &headline)
{
    constexpr qsizetype oneLine = 90;
    static const QRegularExpression sentenceEnd(R"(\.( |$))");
    static const QRegularExpression evidence(R"(^(.{28,}?)(?:[:;] (?![^(]*\))(.+)| \((by .+)\))$)");
    const qsizetype end = headline.indexOf(sentenceEnd);
    const QString first = headline.left(end);
    const QString rest = end < 0 ? QString() : headline.sliced(end + 1).trimmed();
    const QRegularExpressionMatch parts = evidence.match(first);
    // A title should say by how much, and may take two lines for that.
    const bool saysHowMuch = !figuresIn(parts.captured(1)).isEmpty();
    if (first.size() <= (saysHowMuch ? oneLine : 3 * oneLine / 2) || !parts.hasMatch())
        return {first, rest};
    return {parts.captured(1), asSentence(parts.captured(2) + parts.captured(3)) + ". " + rest};
}

class Shortener
{
public:
    Shortener(Unit unit, double reference)
        : m_unit(unit)
        , m_reference(reference)
    {}

    void operator()(QString &text) const
    {
        const QList<Figure> figures = figuresIn(text);
        for (const Figure &figure : std::views::reverse(figures)) {
            if (const QString shorter = spell(figure); !shorter.isEmpty())
                text.replace(figure.start, figure.length, shorter);
        }
    }

private:
    // Empty to leave it as it is.
    QString spell(const Figure &figure) const
    {
        static const QRegularExpression noDigit(R"(^[0.]+|\.)");
        const auto ownDigits = int(QString(figure.number).remove(noDigit).size());
        if (figure.unit == Unit::Share)
            return ownDigits > digits ? QString::number(figure.value, 'f', 0) + '%' : QString();
        const bool takesAxisUnit = figure.unit == m_unit && figure.value <= m_reference
                                   && figure.value >= m_reference / 1e4;
        if (figure.value == 0 || (ownDigits <= digits && !takesAxisUnit))
            return {};
        // A round figure, such as a budget, gains no digits.
        return formatInUnitOf(figure.value, takesAxisUnit ? m_reference : figure.value, figure.unit,
                              std::min(ownDigits, digits));
    }

    Unit m_unit;
    double m_reference;
};

QList<double> barLengths(const ChartSpec &spec)
{
    QList<double> lengths(spec.y.categories.size());
    for (const ChartSeries &series : spec.series) {
        for (const ChartPoint &point : series.points) {
            if (series.style == ChartSeries::Bars)
                lengths[qsizetype(point.y)] += std::abs(point.x);
        }
    }
    return lengths;
}

// The largest figure that is drawn or, if it is not far larger, that the caption has.
double referenceOf(const ChartSpec &spec, bool isAlongY)
{
    const ChartAxis &axis = isAlongY ? spec.y : spec.x;
    double drawn = 0;
    for (const double length : barLengths(spec))
        drawn = std::max(drawn, length);
    for (const ChartSeries &series : spec.series) {
        for (const ChartPoint &point : series.points) {
            if (!series.isCalculated())
                drawn = std::max(drawn, isAlongY ? point.y : point.x);
        }
    }
    double largest = drawn;
    for (const Figure &figure : figuresIn(spec.caption.headline)) {
        if (figure.unit == axis.unit && figure.value < 20 * drawn)
            largest = std::max(largest, figure.value);
    }
    // A figure that was rounded up must not pass it.
    return axis.isLogarithmic() ? 0 : 1.001 * largest;
}

} // namespace

ChartSpec withConclusionAsTitle(ChartSpec spec)
{
    Caption &caption = spec.caption;
    const auto [title, rest] =
        splitHeadline(spec.conclusion.isEmpty() ? caption.headline : spec.conclusion);
    if (title.isEmpty())
        return spec;
    caption.headline = (rest.trimmed() + ' ' + withFullStop(caption.title)).trimmed();
    caption.title = title;
    return spec;
}

ChartSpec withShortFigures(ChartSpec spec)
{
    const bool isAlongY = spec.y.categories.isEmpty();
    ChartAxis &axis = isAlongY ? spec.y : spec.x;
    axis.unitReference = referenceOf(spec, isAlongY);
    const Shortener shorten(axis.unit, axis.unitReference);
    shorten(spec.conclusion);
    shorten(spec.caption.headline);
    std::ranges::for_each(spec.caption.notices, Shortener(Unit::None, 0));
    std::ranges::for_each(spec.y.categories, [&](QString &name) {
        // Any other is a name from the file.
        if (const QList<Figure> figures = figuresIn(name);
            figures.size() == 1 && figures.first().length == name.size())
            shorten(name);
    });
    for (ChartSeries &series : spec.series) {
        for (ChartPoint &point : series.points)
            shorten(point.label);
    }
    if (spec.graph) {
        GraphScene scene = *spec.graph;
        for (GraphBox &box : scene.boxes)
            shorten(box.value);
        spec.graph = std::make_shared<const GraphScene>(std::move(scene));
    }
    return spec;
}

qsizetype rowsWorthShowing(const ChartSpec &spec)
{
    constexpr qsizetype alwaysShown = 6;
    constexpr double sliverShare = 0.02;
    const QList<double> lengths = barLengths(spec);
    if (lengths.size() <= alwaysShown)
        return lengths.size();
    const double leastLength = sliverShare * std::ranges::max(lengths);
    qsizetype count = lengths.size();
    while (count > alwaysShown && lengths[count - 1] < leastLength)
        --count;
    constexpr qsizetype shortestTail = 3;
    return lengths.size() - count < shortestTail ? lengths.size() : count;
}

} // namespace Layerscope
