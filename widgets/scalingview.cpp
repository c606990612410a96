#include "scalingview.h"

#include "scalingchart.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QStandardItemModel>

namespace Layerscope {

ScalingView::ScalingView(Workspace *workspace, Selection *selection, QWidget *parent)
    : AnalysisView(workspace, selection, parent)
    , m_model(new ScalingModel(this))
    , m_superlinear(new SuperlinearModel(this))
    , m_metric(addChoice(tr("&Show"), "metric",
                         {{"latency", tr("Latency")},
                          {"throughput", tr("Throughput")},
                          {"per-sample", tr("Time per sample")}}))
    , m_scope(addChoice(tr("&of"), "scope",
                        {{"run", tr("The whole run")},
                         {"by_type", tr("Each layer type, stacked")},
                         {"selection", tr("The selected layers")}}))
    , m_budget(new QDoubleSpinBox)
{
    setObjectName("scaling");
    m_budget->setObjectName("budget");
    m_budget->setRange(0, 1e6);
    m_budget->setSuffix(tr(" ms"));
    m_budget->setSpecialValueText(tr("None"));
    addControl(tr("Latency &budget"), m_budget);
    kept().keep("budget_ms", m_budget);
    addTable(m_model, tr("Batches"));
    m_superlinearTable = addTable(m_superlinear, tr("Worse than linear"), "superlinear");

    connect(workspace, &Workspace::changed, this, &ScalingView::invalidate);
    connect(selection, &Selection::changed, this, &ScalingView::followSelection);
    connect(m_budget, &QDoubleSpinBox::valueChanged, this, &ScalingView::invalidate);
    connect(m_scope, &QComboBox::currentIndexChanged, this, &ScalingView::invalidate);
    connect(m_metric, &QComboBox::currentIndexChanged, this, &ScalingView::invalidate);
}

void ScalingView::followSelection()
{
    const int scope = m_scope->currentIndex();
    if (scope == SelectedLayers || (scope == ByType && m_model->lines().size() > 1))
        invalidate();
}

void ScalingView::refresh()
{
    // Throughputs do not add up, so they cannot be stacked.
    const bool isStacked = m_scope->currentIndex() == ByType;
    const int throughput = int(ScalingMetric::Throughput);
    qobject_cast<QStandardItemModel *>(m_metric->model())->item(throughput)->setEnabled(!isStacked);
    if (isStacked && m_metric->currentIndex() == throughput)
        m_metric->setCurrentIndex(int(ScalingMetric::TimePerSample));

    ScalingModel::Query query{workspace()->tickedRuns(), budgetS()};
    if (m_scope->currentIndex() == SelectedLayers && selection()->run()) {
        query.layersRun = *selection()->run();
        query.layers = selection()->layers();
    }
    m_model->setQuery(query);
    m_superlinear->setSeries(findSeries(query.runs));
    setTableTab(m_superlinearTable, true,
                tr("Worse than linear (%1)").arg(m_superlinear->rowCount()));
}

ChartSpec ScalingView::makeChart() const
{
    const auto metric = ScalingMetric(m_metric->currentIndex());
    if (m_scope->currentIndex() != ByType)
        return scalingChart(*m_model, metric);
    return stackedScalingChart(*m_model, metric,
                               selection()->run() ? selection()->run()->id : RunId::None);
}

std::optional<double> ScalingView::budgetS() const
{
    return m_budget->value() > 0 ? std::optional(m_budget->value() / 1000) : std::nullopt;
}

} // namespace Layerscope
