#include "estimateview.h"

#include "estimatechart.h"
#include "runchooser.h"

namespace Layerscope {

EstimateView::EstimateView(Workspace *workspace, Selection *selection, QWidget *parent)
    : AnalysisView(workspace, selection, parent)
    , m_model(new EstimateModel(this))
    , m_uncovered(new EstimateModel(this))
    , m_totals(new EstimateTotalsModel(this))
    , m_network(addRunChoice(tr("&Network"), "network"))
{
    setObjectName("estimate");
    kept().keep("network", &m_chosen);
    addTotalsTable(m_totals);
    addTable(m_model, tr("Workloads"));
    m_uncoveredTable = addTable(m_uncovered, tr("Uncovered"), "uncovered");
    connect(workspace, &Workspace::changed, this, &EstimateView::invalidate);
    connect(m_network, &QComboBox::currentIndexChanged, this, [this] {
        m_chosen = chosenRun(m_network);
        invalidate();
    });
}

void EstimateView::pinChoices()
{
    if (m_chosen == RunId::None)
        m_chosen = chosenRun(m_network);
}

void EstimateView::refresh()
{
    const RunViews networks = networksAmong(workspace()->runs());
    const RunViews catalogs = catalogsAmong(workspace()->tickedRuns());
    const RunView *network = findRun(networks, m_chosen);
    if (!network)
        network = bestCovered(networks, catalogs);
    listRuns(m_network, networks, network ? network->id : RunId::None);

    const Estimate result = network ? estimate(*network, catalogs) : Estimate();
    m_model->setEstimate(result);
    m_uncovered->setEstimate(result, EstimateModel::Rows::Uncovered);
    m_totals->setEstimate(result, m_model->caption());
    setTableTab(m_uncoveredTable, true,
                tr("Uncovered (%1)")
                    .arg(counted(result.layers - result.commonLayers, tr("layer"), tr("layers"))));
}

ChartSpec EstimateView::makeChart() const
{
    return estimateChart(*m_model);
}

} // namespace Layerscope
