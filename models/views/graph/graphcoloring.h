#pragma once

#include "chartspec.h"
#include "foldedgraph.h"

namespace Layerscope {

enum class GraphMetric { Likeliest, Time, Flops, Parameters, RoofShare, Type };

// The first of time, FLOPs and parameters that the graph has; else the type.
GraphMetric likeliestMetric(const FoldedGraph &graph);
std::optional<double> valueOf(const Figures &figures, GraphMetric metric);
Unit unitOf(GraphMetric metric);

// Gives the parts in view a colour from a few steps, which a legend can name.
class GraphColoring
{
public:
    GraphColoring(const FoldedGraph &graph, GraphMetric metric);

    // Invalid if its value is not known.
    QColor colorOf(const FoldedGraph::Item &item) const;
    QString textOf(const FoldedGraph::Item &item) const;
    const QList<ChartSeries> &legend() const { return m_legend; }

private:
    void makeLegend();
    void chooseTypes(const FoldedGraph &graph);

    GraphMetric m_metric;
    QList<double> m_thresholds; // The least value of each step but the last, falling.
    QStringList m_types;
    QList<ChartSeries> m_legend;
};

} // namespace Layerscope
