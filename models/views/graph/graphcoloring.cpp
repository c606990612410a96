#include "graphcoloring.h"

#include "colors.h"
#include "tr.h"

namespace Layerscope {
namespace {

// Brewer's OrRd and GnBu, darkest first. They keep their order in grey.
constexpr std::array<QRgb, 5> heat = {0xB30000, 0xE34A33, 0xFC8D59, 0xFDCC8A, 0xFEF0D9};
constexpr std::array<QRgb, 5> efficiency = {0x0868AC, 0x43A2CA, 0x7BCCC4, 0xBAE4BC, 0xF0F9E8};

double toTwoDigits(double value)
{
    return QString::number(value, 'g', 2).toDouble();
}

// Only what stands out from the median part is hot, so an even network stays pale.
QList<double> thresholdsFor(QList<double> values)
{
    std::ranges::sort(values);
    const double median = values[(values.size() - 1) / 2];
    const double ratio = std::max(values.last() / median, 2.0);
    QList<double> thresholds;
    for (const double power : {0.85, 0.62, 0.38, 0.15})
        thresholds += toTwoDigits(median * std::pow(ratio, power));
    return thresholds;
}

} // namespace

GraphMetric likeliestMetric(const FoldedGraph &graph)
{
    for (const GraphMetric metric :
         {GraphMetric::Time, GraphMetric::Flops, GraphMetric::Parameters}) {
        if (valueOf(graph[FoldedGraph::root].figures, metric) > 0)
            return metric;
    }
    return GraphMetric::Type;
}

std::optional<double> valueOf(const Figures &figures, GraphMetric metric)
{
    switch (metric) {
    case GraphMetric::Time: return figures.timeS;
    case GraphMetric::Flops: return figures.flops;
    case GraphMetric::Parameters: return figures.parameters;
    case GraphMetric::RoofShare: return figures.shareOfRoof();
    default: return std::nullopt;
    }
}

Unit unitOf(GraphMetric metric)
{
    switch (metric) {
    case GraphMetric::Time: return Unit::Seconds;
    case GraphMetric::Flops: return Unit::Flops;
    case GraphMetric::RoofShare: return Unit::Share;
    default: return Unit::Count;
    }
}

GraphColoring::GraphColoring(const FoldedGraph &graph, GraphMetric metric)
    : m_metric(metric)
{
    if (metric == GraphMetric::Type) {
        chooseTypes(graph);
        return;
    }
    QList<double> values;
    for (const int part : graph.parts()) {
        if (const auto value = valueOf(graph[part].figures, metric); value > 0)
            values += *value;
    }
    if (values.isEmpty())
        return;
    m_thresholds =
        metric == GraphMetric::RoofShare ? QList{0.8, 0.6, 0.4, 0.2} : thresholdsFor(values);
    makeLegend();
    for (qsizetype step = 0;
         step < m_thresholds.size() && m_thresholds[step] > std::ranges::max(values); ++step)
        m_legend[step].name.clear(); // No part has that colour.
}

void GraphColoring::makeLegend()
{
    const bool isShare = m_metric == GraphMetric::RoofShare;
    for (qsizetype step = 0; step < std::ssize(heat); ++step) {
        const bool isLast = step == m_thresholds.size();
        const QString value =
            formatRoundQuantity(m_thresholds[isLast ? step - 1 : step], unitOf(m_metric));
        m_legend += ChartSeries{(isLast ? "< " : "≥ ") + value, ChartSeries::Bars,
                                (isShare ? efficiency : heat)[step]};
    }
}

void GraphColoring::chooseTypes(const FoldedGraph &graph)
{
    constexpr qsizetype mostTypes = 8;
    QHash<QString, int> counts;
    for (const GraphUnit &unit : graph.graph().units)
        ++counts[unit.types.value(0)];
    counts.remove({});
    m_types = counts.keys();
    std::ranges::sort(m_types, {},
                      [&](const QString &type) { return std::pair(-counts[type], type); });
    m_types = m_types.mid(0, mostTypes);
    for (const QString &type : std::as_const(m_types))
        m_legend += ChartSeries{type, ChartSeries::Bars,
                                mixed(categoryColor(int(m_legend.size())), Qt::white, 0.35)};
}

QColor GraphColoring::colorOf(const FoldedGraph::Item &item) const
{
    if (m_metric == GraphMetric::Type)
        return item.unit ? m_legend.value(m_types.indexOf(item.unit->types.value(0))).color
                         : QColor();
    const auto value = valueOf(item.figures, m_metric);
    return value ? m_legend
                       .value(std::ranges::count_if(m_thresholds,
                                                    [&](double least) { return value < least; }))
                       .color
                 : QColor();
}

QString GraphColoring::textOf(const FoldedGraph::Item &item) const
{
    const auto value = valueOf(item.figures, m_metric);
    if (!value)
        return {};
    const bool isLowerBound = m_metric == GraphMetric::Flops && item.figures.lacksFlops;
    return (isLowerBound ? "≥ " : "") + formatQuantity(*value, unitOf(m_metric));
}

} // namespace Layerscope
