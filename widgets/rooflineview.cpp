#include "rooflineview.h"

#include "peaksdialog.h"
#include "rooflinechart.h"
#include "runchooser.h"

#include <QPushButton>

namespace Layerscope {

RooflineView::RooflineView(Workspace *workspace, Selection *selection, QWidget *parent)
    : AnalysisView(workspace, selection, parent)
    , m_model(new RooflineModel(this))
    , m_run(addRunChoice(tr("&Run"), "run"))
    , m_scope(
          addChoice({}, "scope", {{"alone", tr("Alone")}, {"ticked", tr("With all ticked runs")}}))
{
    setObjectName("roofline");
    m_scope->setAccessibleName(tr("Runs to overlay"));
    auto *peaks = new QPushButton(tr("Device &Peaks…"));
    peaks->setObjectName("peaks");
    addControl({}, peaks);
    addTable(m_model, tr("Layers"));

    connect(workspace, &Workspace::changed, this, &RooflineView::invalidate);
    connect(selection, &Selection::runChanged, this, [this] {
        if (m_scope->currentIndex() == 0 || !findRun(m_model->runs(), chosenRun(m_run)))
            invalidate();
    });
    connect(m_scope, &QComboBox::currentIndexChanged, this, &RooflineView::invalidate);
    connect(m_run, &QComboBox::currentIndexChanged, this,
            [this, selection] { selection->setRun(chosenRun(m_run)); });
    connect(peaks, &QPushButton::clicked, this, [this, workspace, selection] {
        PeaksDialog(workspace, selection->run() ? selection->run()->deviceLabel() : QString(), this)
            .exec();
    });
}

void RooflineView::refresh()
{
    const RunView *current = selection()->run();
    listRuns(m_run, workspace()->runs(), current ? current->id : RunId::None);
    RunViews runs = m_scope->currentIndex() == 0 ? RunViews() : workspace()->tickedRuns();
    if (current && !findRun(runs, current->id))
        runs.prepend(*current);
    m_model->setRuns(runs);
}

ChartSpec RooflineView::makeChart() const
{
    return rooflineChart(*m_model);
}

} // namespace Layerscope
