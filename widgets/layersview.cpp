#include "layersview.h"

#include "layerschart.h"
#include "runchooser.h"

#include <QLineEdit>

namespace Layerscope {

LayersView::LayersView(Workspace *workspace, Selection *selection, QWidget *parent)
    : AnalysisView(workspace, selection, parent)
    , m_model(new LayerModel(this))
    , m_run(addChoice(tr("&Run"), "run"))
    , m_groupBy(addChoice(tr("&Group by"), "groupBy",
                          {tr("Nothing"), tr("Type"), tr("Workload"), tr("Module")}))
    , m_filterText(addFilter())
{
    setObjectName("layers");
    addTable(m_model, tr("Layers"));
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
}

ChartSpec LayersView::makeChart() const
{
    return layersChart(*m_model);
}

} // namespace Layerscope
