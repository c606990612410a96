#pragma once

#include "runhistory.h"
#include "runsmodel.h"
#include "selection.h"

#include <QTreeView>

namespace Layerscope {

// The open files and their runs: look at one, make it the baseline, rename, correct or close it.
class RunsPanel : public QTreeView
{
    Q_OBJECT

public:
    RunsPanel(Workspace *workspace, Selection *selection, QWidget *parent = nullptr);
    RunHistory *history() const { return m_history; }
    QList<RunId> pickedRuns() const;
    // The one under that point of the screen, or the first of that file. Null if there is none.
    const RunView *runAt(QPoint globalPosition) const;
    QSize sizeHint() const override;

protected:
    void currentChanged(const QModelIndex &current, const QModelIndex &previous) override;

private:
    void showCurrentRun();
    void updateActions();
    void editConditions();
    void createActions();
    void restoreFolding();
    void rename(RunId run, const QString &name);
    void recolor();
    void useOnly(const QList<RunId> &runs);

    Workspace *m_workspace;
    Selection *m_selection;
    RunsModel *m_model;
    RunHistory *m_history;
    QList<QAction *> m_runActions; // They need a picked run.
    QHash<QString, bool>
        m_unfolded; // By the file's path, where the user has folded or unfolded it.
    bool m_isAdjusting = false;
};

} // namespace Layerscope
