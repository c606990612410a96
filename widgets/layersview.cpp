#include "layersview.h"

#include "breakdownchart.h"
#include "layerschart.h"
#include "runchooser.h"

#include <QLineEdit>

namespace Layerscope {

LayersView::LayersView(Workspace *workspace, Selection *selection, QWidget *parent)
    : AnalysisView(workspace, selection, parent)
    , m_model(new LayerModel(this))
    , m_parameters(new ParametersModel(this))
    , m_run(addRunChoice(tr("&Run"), "run"))
    , m_groupBy(addChoice(tr("&Group by"), "group_by",
                          {{"none", tr("Nothing")},
                           {"type", tr("Type")},
                           {"workload", tr("Workload")},
                           {"module", tr("Module")}}))
    , m_style(addChoice({}, "chart",
                        {{"bars", tr("Bars")},
                         {"icicle_time", tr("Icicle of time")},
                         {"icicle_flops", tr("Icicle of FLOPs")},
                         {"icicle_parameters", tr("Icicle of parameters")}}))
    , m_filterText(addFilter())
{
    setObjectName("layers");
    m_style->setAccessibleName(tr("Chart"));
    addTable(m_model, tr("Layers"));
    m_parametersTable = addTable(m_parameters, tr("Parameter tensors"), "parameters");
    connect(m_style, &QComboBox::currentIndexChanged, this, &LayersView::updateChart);
    connect(selection, &Selection::runChanged, this, &LayersView::invalidate);
    connect(m_groupBy, &QComboBox::currentIndexChanged, this, &LayersView::invalidate);
    connect(m_run, &QComboBox::currentIndexChanged, this,
            [this, selection] { selection->setRun(chosenRun(m_run)); });
}

void LayersView::refresh()
{
    const RunView *run = selection()->run();
    listRuns(m_run, workspace()->runs(), run ? run->id : RunId::None);
    m_model->setQuery({.runs = run ? RunViews{*run} : RunViews(),
                       .groupBy = GroupBy(m_groupBy->currentIndex()),
                       .filter = TextFilter(m_filterText->text()),
                       .putsLargestFirst = true});
    m_parameters->setRun(run ? *run : RunView());
    setTableTab(m_parametersTable, m_parameters->rowCount() > 0);
    if (run && run->layers().empty())
        showTable(m_parametersTable);
}

ChartSpec LayersView::makeChart() const
{
    const int style = m_style->currentIndex();
    return style == 0 ? layersChart(*m_model) : breakdownChart(*m_model, Measure(style - 1));
}

} // namespace Layerscope
