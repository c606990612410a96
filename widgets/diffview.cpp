#include "diffview.h"

#include "diffchart.h"
#include "runchooser.h"

#include <QPushButton>

namespace Layerscope {

DiffView::DiffView(Workspace *workspace, Selection *selection, QWidget *parent)
    : AnalysisView(workspace, selection, parent)
    , m_model(new DiffModel(this))
    , m_old(addRunChoice(tr("&Old"), "old"))
    , m_new(addRunChoice(tr("&New"), "new"))
{
    setObjectName("diff");
    kept().keep("old", &m_chosen.first);
    kept().keep("new", &m_chosen.second);
    auto *swap = new QPushButton(tr("&Swap"));
    swap->setObjectName("swap");
    addControl({}, swap);
    connect(swap, &QPushButton::clicked, this, [this] {
        m_chosen = {chosenRun(m_new), chosenRun(m_old)};
        invalidate();
    });
    addTable(m_model, tr("Changes"));
    connect(workspace, &Workspace::changed, this, &DiffView::invalidate);
    for (const QComboBox *box : {m_old, m_new}) {
        connect(box, &QComboBox::currentIndexChanged, this, [this] {
            m_chosen = {chosenRun(m_old), chosenRun(m_new)};
            invalidate();
        });
    }
}

void DiffView::pinChoices()
{
    if (m_chosen.first == RunId::None && m_old->count() > 1)
        m_chosen = {chosenRun(m_old), chosenRun(m_new)};
}

void DiffView::refresh()
{
    const RunViews runs = diffCandidates(workspace()->tickedRuns());
    const bool hasChoice = findRun(runs, m_chosen.first) && findRun(runs, m_chosen.second);
    const auto [oldRun, newRun] = hasChoice ? m_chosen : likelyPair(runs, workspace()->baseline());
    listRuns(m_old, runs, oldRun);
    listRuns(m_new, runs, newRun);
    m_model->setDiff(runs.size() < 2 ? Diff()
                                     : diffRuns(*findRun(runs, oldRun), *findRun(runs, newRun)));
}

ChartSpec DiffView::makeChart() const
{
    return diffChart(*m_model);
}

} // namespace Layerscope
