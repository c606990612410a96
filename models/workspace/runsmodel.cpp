#include "runsmodel.h"

#include "jobs.h"
#include "tablemodel.h"
#include <QDir>

namespace Layerscope {
namespace {

// A run's internal id is its file's row plus one.
constexpr quintptr fileId = 0;

// The file's row is right above, so a label need not repeat its name.
QString nameInFile(const RunView &run)
{
    if (run.job != RunId::None && run.name.isEmpty())
        return RunsModel::tr("rank %1").arg(rankOf(run));
    const QString prefix = run.profile->fileName() + ", ";
    return run.label.startsWith(prefix) ? run.label.sliced(prefix.size()) : run.label;
}

QString describeConditions(const RunView &run)
{
    QStringList lines;
    for (const Condition condition : allConditions)
        lines += conditionTitle(condition) + ": " + run.conditions.describe(condition);
    return lines.join(u'\n');
}

// Each job stands where its first file does.
QList<RunViews> groupedByFileOrJob(const RunViews &runs)
{
    QList<RunViews> groups;
    QSet<RunId> jobs;
    for (const RunView &run : runs) {
        if (run.job != RunId::None && !jobs.contains(run.job)) {
            jobs.insert(run.job);
            groups.push_back(jobOf(runs, run.id));
        } else if (run.job == RunId::None) {
            if (groups.isEmpty() || groups.last().first().profile != run.profile
                || groups.last().first().job != RunId::None)
                groups.emplace_back();
            groups.last() += run;
        }
    }
    return groups;
}

QVariant describeJob(const RunViews &ranks, int role)
{
    const QFileInfo first(ranks.first().profile->path);
    const QString path =
        ranks.first().profile == ranks.last().profile ? first.filePath() : first.absolutePath();
    if (role == Qt::DisplayRole) {
        const bool isPartial = std::ranges::any_of(
            ranks, [](const RunView &run) { return !run.profile->isComplete(); });
        return (isPartial ? RunsModel::tr("%1 (%2 ranks, partial)")
                          : RunsModel::tr("%1 (%2 ranks)"))
            .arg(QFileInfo(path).fileName(), formatCount(ranks.size()));
    }
    if (role == RunsModel::StartsFoldedRole)
        return true;
    return role == Qt::ToolTipRole ? plainToolTip(path) : QVariant();
}

} // namespace

RunsModel::RunsModel(Workspace *workspace, QObject *parent)
    : QAbstractItemModel(parent)
    , m_workspace(workspace)
{
    connect(workspace, &Workspace::runsChanged, this, &RunsModel::rebuild);
    connect(workspace, &Workspace::changed, this, &RunsModel::announceChanges);
    rebuild();
}

void RunsModel::rebuild()
{
    beginResetModel();
    m_files = groupedByFileOrJob(m_workspace->runs());
    endResetModel();
}

void RunsModel::announceChanges()
{
    for (int row = 0; row < m_files.size(); ++row) {
        const QModelIndex file = index(row, 0);
        emit dataChanged(file, file);
        emit dataChanged(index(0, 0, file), index(rowCount(file) - 1, 0, file));
    }
}

const RunView *RunsModel::runAt(const QModelIndex &index) const
{
    return index.isValid() && index.internalId() != fileId
               ? &m_files[qsizetype(index.internalId() - 1)][index.row()]
               : nullptr;
}

QList<RunId> RunsModel::runsAt(const QModelIndex &index) const
{
    if (const RunView *run = runAt(index))
        return {run->id};
    QList<RunId> ids;
    for (const RunView &run : m_files.value(index.row()))
        ids += run.id;
    return ids;
}

QModelIndex RunsModel::indexOfRun(RunId run) const
{
    for (int file = 0; file < m_files.size(); ++file) {
        if (const RunView *found = findRun(m_files[file], run))
            return index(int(found - m_files[file].constData()), 0, index(file, 0));
    }
    return {};
}

QModelIndex RunsModel::index(int row, int column, const QModelIndex &parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, quintptr(parent.row()) + 1)
                                         : QModelIndex();
}

QModelIndex RunsModel::parent(const QModelIndex &child) const
{
    return runAt(child) ? createIndex(int(child.internalId()) - 1, 0, fileId) : QModelIndex();
}

int RunsModel::rowCount(const QModelIndex &parent) const
{
    if (!parent.isValid())
        return int(m_files.size());
    return runAt(parent) ? 0 : int(m_files[parent.row()].size());
}

int RunsModel::columnCount(const QModelIndex &) const
{
    return 1;
}

QVariant RunsModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    if (role == IsInUseRole)
        return std::ranges::any_of(runsAt(index),
                                   [this](RunId run) { return m_workspace->isTicked(run); });

    if (const RunView *run = runAt(index)) {
        const bool isBaseline = run->id == m_workspace->baseline();
        switch (role) {
        case Qt::DisplayRole:
            return isBaseline ? tr("%1 (baseline)").arg(nameInFile(*run)) : nameInFile(*run);
        case Qt::ToolTipRole: return plainToolTip(run->label + "\n\n" + describeConditions(*run));
        case Qt::EditRole: return run->label;
        case IsBaselineRole: return isBaseline;
        default: return {};
        }
    }
    const RunViews &runs = m_files[index.row()];
    if (runs.first().job != RunId::None)
        return describeJob(runs, role);
    const Profile &profile = *runs.first().profile;
    const bool isSweep =
        runs.size() > 3 && std::ranges::all_of(runs.sliced(1), [&](const RunView &run) {
            return run.isInSweepWith(runs.first());
        });
    if (role == StartsFoldedRole)
        return isSweep;
    if (role == Qt::DisplayRole && !profile.isComplete())
        return tr("%1 (partial)").arg(profile.fileName());
    if (role == Qt::DisplayRole)
        return isSweep ? tr("%1 (%2 batches)").arg(profile.fileName()).arg(runs.size())
                       : profile.fileName();
    return role == Qt::ToolTipRole ? plainToolTip(profile.path + '\n' + profile.format)
                                   : QVariant();
}

bool RunsModel::setData(const QModelIndex &index, const QVariant &value, int role)
{
    const RunView *run = runAt(index);
    if (!run || role != Qt::EditRole)
        return false;
    if (value.toString() != run->label)
        emit nameEdited(run->id, value.toString().simplified());
    return true;
}

Qt::ItemFlags RunsModel::flags(const QModelIndex &index) const
{
    return QAbstractItemModel::flags(index).setFlag(Qt::ItemIsEditable, runAt(index) != nullptr);
}

} // namespace Layerscope
