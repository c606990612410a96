#include "chartlayout.h"

#include <cmath>
#include <limits>

namespace Layerscope {
namespace {

class Extent
{
public:
    explicit Extent(const ChartAxis &axis)
        : m_axis(axis)
    {}

    void include(double value)
    {
        if (std::isfinite(value) && (value > 0 || !m_axis.isLogarithmic())) {
            m_lowest = std::min(m_lowest, value);
            m_highest = std::max(m_highest, value);
        }
    }

    // A linear axis includes zero, so that lengths and heights can be compared.
    Range padded(double before, double after) const
    {
        if (m_lowest > m_highest)
            return m_axis.isLogarithmic() ? Range{1, 10} : Range{};
        if (m_axis.isLogarithmic()) {
            const double span = std::max(m_highest / m_lowest, 4.0);
            return {m_lowest / std::pow(span, before), m_highest * std::pow(span, after)};
        }
        const double lower = std::min(m_lowest, 0.0);
        const double upper = std::max(m_highest, 0.0);
        const double span = upper - lower;
        return span > 0 ? Range{lower < 0 ? lower - span * after : 0, upper + span * after}
                        : Range{};
    }

private:
    const ChartAxis &m_axis;
    double m_lowest = std::numeric_limits<double>::max();
    double m_highest = std::numeric_limits<double>::lowest();
};

} // namespace

bool canShow(const ChartAxis &axis, Range range)
{
    constexpr double largest = 1e30;
    constexpr double narrowestShare = 1e-9;
    const double reach = std::max(std::abs(range.lower), std::abs(range.upper));
    return reach < largest && range.upper - range.lower > narrowestShare * reach
           && (axis.isLogarithmic() ? range.lower : reach) > 1 / largest;
}

QList<QList<QRectF>> layOutBars(const ChartSpec &spec, const ChartStyle &style)
{
    const double thickness = barThickness(style);
    QList<QList<QRectF>> bars;
    QHash<int, double> stackEnds;
    for (const ChartSeries &series : spec.series) {
        QList<QRectF> &own = bars.emplace_back();
        for (const ChartPoint &point : series.points) {
            if (series.style == ChartSeries::Blocks) {
                own += QRectF(point.start, point.y - 0.47, point.x, 0.94);
            } else if (series.style == ChartSeries::Bars) {
                double &start = stackEnds[int(point.y)];
                own +=
                    QRectF(start, point.y + markOffset(style) - thickness / 2, point.x, thickness);
                start += point.x;
            }
        }
    }
    return bars;
}

int categoryPixels(const ChartStyle &style, int lineHeight)
{
    return style.hasLabelsAbove ? 2 * lineHeight + 9 : lineHeight + 4;
}

QString fittingLabel(const ChartPoint &bar, const QFontMetrics &metrics, double width)
{
    return metrics.horizontalAdvance(bar.label) < 0.8 * width ? bar.label
                                                              : bar.label.section(" · ", 0, 0);
}

Range withRoomForLabels(Range range, const ChartSpec &spec, const QFontMetrics &metrics,
                        double width)
{
    const QList<QList<QRectF>> bars = layOutBars(spec);
    for (qsizetype index = 0; index < spec.series.size(); ++index) {
        const ChartSeries &series = spec.series[index];
        for (qsizetype i = 0; i < series.points.size() && series.style == ChartSeries::Bars; ++i) {
            const QLineF &whisker = series.points[i].whisker;
            const double end =
                whisker.isNull() ? bars[index][i].right() : std::max(whisker.x1(), whisker.x2());
            const double share =
                (metrics.horizontalAdvance(fittingLabel(series.points[i], metrics, width)) + 8)
                / width;
            // A long label goes inside a long bar, and that of a gain to the other side of zero.
            const bool fitsInside =
                share > 0.35
                && std::abs(series.points[i].x) > 1.3 * share * (range.upper - range.lower);
            if (!series.points[i].label.isEmpty() && !fitsInside && share < 0.9)
                range.upper =
                    std::max(range.upper, (std::max(end, 0.0) - share * range.lower) / (1 - share));
        }
    }
    return range;
}

Viewport fittingViewport(const ChartSpec &spec, int categoriesThatFit)
{
    Extent x(spec.x);
    Extent y(spec.y);

    const QList<QList<QRectF>> bars = layOutBars(spec);
    for (qsizetype index = 0; index < spec.series.size(); ++index) {
        const ChartSeries &series = spec.series[index];
        for (qsizetype i = 0; i < series.points.size() && !series.isCalculated(); ++i) {
            const ChartPoint &point = series.points[i];

            x.include(bars[index].isEmpty() ? point.x : bars[index][i].right());
            if (series.style != ChartSeries::Crosses)
                (spec.hasEqualAxes ? x : y).include(point.y);
            if (!point.whisker.isNull()) {
                x.include(std::max(point.whisker.x1(), point.whisker.x2()));
                y.include(std::max(point.whisker.y1(), point.whisker.y2()));
            }
        }
    }

    for (const QPointF &point : spec.inView) {
        x.include(point.x());
        y.include(point.y());
    }

    if (const qsizetype categories = spec.y.categories.size(); categories > 0) {
        // A few bars do not swell to fill a tall chart, but stand in its middle.
        const double shown =
            std::clamp<double>(categories, categoriesThatFit / 5.0, categoriesThatFit);
        const double first = spec.isIcicle() ? -0.5 : -0.5 - std::max(shown - categories, 0.0) / 2;
        return {x.padded(0.06, spec.isIcicle() ? 0 : 0.04), {first, first + shown}};
    }
    const Range xRange = x.padded(0.05, 0.05);
    return {xRange, spec.hasEqualAxes ? xRange : y.padded(0.08, 0.16)};
}

} // namespace Layerscope
