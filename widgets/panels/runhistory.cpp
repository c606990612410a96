#include "runhistory.h"

namespace Layerscope {
namespace {

class UndoStep : public QUndoCommand
{
public:
    UndoStep(const QString &text, std::function<void()> forward, std::function<void()> back)
        : QUndoCommand(text)
        , m_forward(std::move(forward))
        , m_back(std::move(back))
    {}

    void redo() override { m_forward(); }
    void undo() override { m_back(); }

private:
    std::function<void()> m_forward;
    std::function<void()> m_back;
};

} // namespace

RunHistory::RunHistory(Workspace *workspace, QObject *parent)
    : QUndoStack(parent)
    , m_workspace(workspace)
{
    setUndoLimit(30);
    connect(workspace, &Workspace::cleared, this, &QUndoStack::clear);
}

void RunHistory::edit(const QString &text, const QList<RunId> &runs,
                      const std::function<void()> &change)
{
    const QList<SavedRun> before = m_workspace->edits(runs);
    change();
    const QList<SavedRun> after = m_workspace->edits(runs);
    const auto editsOf = [](const SavedRun &run) {
        return std::tie(run.corrections, run.name, run.color);
    };
    if (!std::ranges::equal(before, after, {}, editsOf, editsOf))
        push(new UndoStep(
            text, [=, this] { m_workspace->setEdits(after); },
            [=, this] { m_workspace->setEdits(before); }));
}

void RunHistory::close(const QList<RunId> &runs)
{
    RunViews closed = m_workspace->runs();
    closed.removeIf([&](const RunView &run) { return !runs.contains(run.id); });
    push(new UndoStep(
        tr("Close"), [=, this] { m_workspace->close(runs); },
        [this, closed, before = m_workspace->saved()] { m_workspace->reopen(closed, before); }));
}

} // namespace Layerscope
