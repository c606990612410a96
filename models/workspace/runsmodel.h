#pragma once

#include "workspace.h"

#include <QAbstractItemModel>

namespace Layerscope {

// The workspace as a tree: files and jobs, with their runs beneath them.
class RunsModel : public QAbstractItemModel
{
    Q_OBJECT

public:
    enum DataRole {
        IsBaselineRole = Qt::UserRole,
        IsInUseRole,
        StartsFoldedRole, // Of a job, and of a file whose runs differ only in batch.
    };

    explicit RunsModel(Workspace *workspace, QObject *parent = nullptr);
    using QObject::parent;

    // The run itself, or all the runs of a file.
    QList<RunId> runsAt(const QModelIndex &index) const;
    QModelIndex indexOfRun(RunId run) const;
    // Null for a file.
    const RunView *runAt(const QModelIndex &index) const;

    QModelIndex index(int row, int column, const QModelIndex &parent = {}) const override;
    QModelIndex parent(const QModelIndex &child) const override;
    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role = Qt::DisplayRole) const override;
    bool setData(const QModelIndex &index, const QVariant &value, int role) override;
    Qt::ItemFlags flags(const QModelIndex &index) const override;

signals:
    // The model leaves the renaming to whoever can undo it.
    void nameEdited(Layerscope::RunId run, const QString &name);

private:
    void rebuild();
    void announceChanges();

    Workspace *m_workspace;
    QList<RunViews> m_files;
};

} // namespace Layerscope
