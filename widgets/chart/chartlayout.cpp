#include "chartlayout.h"

#include <cmath>
#include <limits>

namespace Layerscope {
namespace {

constexpr double barsShareOfCategory = 0.76;

qsizetype barsPerCategory(const ChartSpec &spec)
{
    return spec.stacksBars
               ? 1
               : std::max<qsizetype>(
                     1, std::ranges::count(spec.series, ChartSeries::Bars, &ChartSeries::style));
}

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

QList<QList<QRectF>> layOutBars(const ChartSpec &spec)
{
    const double thickness = barsShareOfCategory / barsPerCategory(spec);
    QList<QList<QRectF>> bars;
    QHash<int, double> stackEnds;
    double offset = -barsShareOfCategory / 2;
    for (const ChartSeries &series : spec.series) {
        QList<QRectF> &own = bars.emplace_back();
        for (const ChartPoint &point :
             series.style == ChartSeries::Blocks ? series.points : QList<ChartPoint>())
            own += QRectF(point.start, point.y - 0.47, point.x, 0.94);
        if (series.style != ChartSeries::Bars)
            continue;
        for (const ChartPoint &point : series.points) {
            double &start = stackEnds[int(point.y)];
            own += QRectF(start, point.y + offset, point.x, thickness);
            if (spec.stacksBars)
                start += point.x;
        }
        if (!spec.stacksBars)
            offset += thickness;
    }
    return bars;
}

int categoryPixels(const ChartSpec &spec, int lineHeight)
{
    constexpr int thinnestBar = 5;
    return std::max(lineHeight + 4,
                    int(barsPerCategory(spec) * thinnestBar / barsShareOfCategory) + 1);
}

Viewport fittingViewport(const ChartSpec &spec, int categoriesThatFit)
{
    Extent x(spec.x);
    Extent y(spec.y);
    bool hasLabels = false;
    const QList<QList<QRectF>> bars = layOutBars(spec);
    for (qsizetype index = 0; index < spec.series.size(); ++index) {
        const ChartSeries &series = spec.series[index];
        for (qsizetype i = 0; i < series.points.size() && !series.isCalculated(); ++i) {
            const ChartPoint &point = series.points[i];
            hasLabels = hasLabels || !point.label.isEmpty();
            x.include(bars[index].isEmpty() ? point.x : bars[index][i].right());
            (spec.hasEqualAxes ? x : y).include(point.y);
        }
    }

    for (const QList<QPointF> *points : {&spec.cloud.points, &spec.inView}) {
        for (const QPointF &point : *points) {
            x.include(point.x());
            y.include(point.y());
        }
    }

    if (const qsizetype categories = spec.y.categories.size(); categories > 0) {
        // A few bars do not swell to fill a tall chart.
        const double shown = std::clamp<double>(
            categories, categoriesThatFit / (spec.isIcicle() ? 1.6 : 4.0), categoriesThatFit);
        return {x.padded(0.1, spec.isIcicle() ? 0 : hasLabels ? 0.3 : 0.04), {-0.5, shown - 0.5}};
    }
    const Range xRange = x.padded(0.04, 0.04);
    return {xRange, spec.hasEqualAxes ? xRange : y.padded(0.08, 0.12)};
}

} // namespace Layerscope
