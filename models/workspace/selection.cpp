#include "selection.h"

#include "matching.h"

namespace Layerscope {

Selection::Selection(const Workspace *workspace, QObject *parent)
    : QObject(parent)
    , m_workspace(workspace)
{
    connect(workspace, &Workspace::runsChanged, this, &Selection::followWorkspace);
    followWorkspace();
}

void Selection::select(const LayerSet &layers)
{
    if (const RunView *run = findRun(m_workspace->runs(), layers.run))
        moveTo(*run, layers.layers, run->id != m_run.id, layers.moment);
}

void Selection::setRun(RunId run)
{
    if (const RunView *found = findRun(m_workspace->runs(), run))
        select({run, carriedTo(*found)});
    setAnchor(run);
}

void Selection::setAnchor(RunId run)
{
    if (std::exchange(m_anchor, run) != run)
        emit anchorChanged();
}

void Selection::setShownRuns(const RunViews &runs)
{
    if (runs.isEmpty() && m_shownRuns.isEmpty())
        return;
    m_shownRuns = runs;
    emit describedRunsChanged();
}

RunViews Selection::describedRuns() const
{
    return m_shownRuns.isEmpty() && run() ? RunViews{m_run} : m_shownRuns;
}

bool Selection::describesLayers() const
{
    return !m_layers.isEmpty() && findRun(describedRuns(), m_run.id) != nullptr;
}

void Selection::followWorkspace()
{
    if (const RunView *same = findRun(m_workspace->runs(), m_run.id))
        moveTo(*same, carriedTo(*same), true);
    else
        moveTo(m_workspace->runs().value(0), {}, true);
}

void Selection::moveTo(const RunView &run, QList<int> layers, bool isNewRun,
                       const std::optional<Moment> &moment)
{
    // A view may still show the run as it was before its file was read again.
    layers.removeIf([&](int layer) { return layer >= std::ssize(run.layers()); });
    std::ranges::sort(layers);
    layers.erase(std::ranges::unique(layers).begin(), layers.end());
    if (!isNewRun && layers == m_layers && moment == m_moment)
        return;
    m_run = run;
    m_layers = std::move(layers);
    m_moment = moment;
    if (isNewRun) {
        emit runChanged();
        emit describedRunsChanged();
    }
    emit changed();
}

QList<int> Selection::carriedTo(const RunView &run) const
{
    return m_run.run ? correspondingLayers(m_run, m_layers, run) : QList<int>();
}

} // namespace Layerscope
