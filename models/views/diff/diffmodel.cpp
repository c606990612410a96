#include "diffmodel.h"

#include "benchmarks.h"
#include "kernelnames.h"
#include "matching.h"
#include "notices.h"
#include "stepchange.h"

namespace Layerscope {
namespace {

void poolSmallest(QList<Diff::Change> &changes, qsizetype mostRows)
{
    if (changes.size() <= mostRows)
        return;
    std::ranges::stable_sort(changes, std::greater(),
                             [](const Diff::Change &change) { return std::abs(change.lostS()); });
    Diff::Change rest{
        .name = DiffModel::tr("%1 other layers").arg(formatCount(changes.size() - mostRows + 1))};
    for (const Diff::Change &change : changes.sliced(mostRows - 1)) {
        addKnown(rest.oldS, change.oldS);
        addKnown(rest.newS, change.newS);
    }
    changes.resize(mostRows - 1);
    std::ranges::stable_sort(changes, std::greater(), &Diff::Change::lostS);
    changes += rest;
}

bool isUnchanged(const Diff::Change &change)
{
    return change.oldRow && change.newRow && !change.lacksTime()
           && (change.lostS() == 0 || change.isWithinNoise == true);
}

// Appends a row for them, and gives each row's parent. Nothing if too few are unchanged.
std::vector<int> foldUnchanged(QList<Diff::Change> &changes)
{
    const auto count = std::ranges::count_if(changes, isUnchanged);
    if (count < 2)
        return {};
    Diff::Change fold{
        .name = DiffModel::tr("%Ln layer(s) unchanged or within noise", nullptr, int(count))};
    std::vector<int> parents;
    for (const Diff::Change &change : std::as_const(changes)) {
        parents.push_back(isUnchanged(change) ? int(changes.size()) : -1);
        if (isUnchanged(change)) {
            addKnown(fold.oldS, change.oldS);
            addKnown(fold.newS, change.newS);
        }
    }
    changes += fold;
    parents.push_back(-1);
    return parents;
}

Cell changeCell(std::optional<double> value, Unit unit)
{
    return value ? Cell(*value).shownAs(formatChange(*value, unit)) : Cell();
}

} // namespace

QString formatChange(double value, Unit unit)
{
    return (value > 0 ? "+" : "") + formatQuantity(value, unit);
}

DiffModel::DiffModel(Diff diff, Order order, qsizetype mostRows)
    : m_diff(std::move(diff))
{
    const Caption caption = makeCaption();
    poolSmallest(m_diff.changes, mostRows);
    std::vector<int> parents;
    if (order == Order::LargestChangeFirst) {
        std::ranges::stable_sort(m_diff.changes, std::greater(), [](const Diff::Change &change) {
            return std::pair(!isUnchanged(change), std::abs(change.lostS()));
        });
        parents = foldUnchanged(m_diff.changes);
        m_foldRow = parents.empty() ? -1 : int(parents.size()) - 1;
    }
    setTable({caption, makeColumns(), int(m_diff.changes.size()), parents});
}

Cell DiffModel::statusOf(int row) const
{
    const Diff::Change &own = change(row);
    if (own.oldRow.has_value() != own.newRow.has_value())
        return own.newRow ? Cell(QString("added")).shownAs(tr("added"))
                          : Cell(QString("removed")).shownAs(tr("removed"));
    if (own.lacksTime())
        return Cell(QString("untimed")).shownAs(tr("a time is missing"));
    if (own.isWithinNoise == true)
        return Cell(QString("noise")).shownAs(tr("within noise"));
    const bool isRenamed = own.oldRow && m_diff.oldSide.rows.layers()[*own.oldRow].name != own.name;
    return isRenamed ? Cell(QString("renamed")).shownAs(tr("renamed")) : Cell();
}

QString DiffModel::dataTypeChangeOf(int row) const
{
    const auto typeOf = [](const RunView &run, std::optional<int> layer) {
        const auto &workload = layer ? run.layers()[*layer].workload : nullptr;
        return workload ? run.dataTypesOf(*workload) : QString();
    };
    const QString before = typeOf(m_diff.oldSide.rows, change(row).oldRow);
    const QString after = typeOf(m_diff.newSide.rows, change(row).newRow);
    return before.isEmpty() || after.isEmpty() || before == after ? QString()
                                                                  : before + " → " + after;
}

QString DiffModel::nameOf(const Diff::Change &change) const
{
    if (m_diff.rows == Diff::Rows::Repeats && (change.oldRow || change.newRow)) {
        const qsizetype count = (change.newRow ? m_diff.newSide.layersOf(*change.newRow)
                                               : m_diff.oldSide.layersOf(*change.oldRow))
                                    .size();
        return count > 1 ? tr("%1 (%Ln layer(s))", nullptr, int(count)).arg(change.name)
                         : change.name;
    }
    return m_diff.rows == Diff::Rows::Kernels ? shortKernelName(change.name) : change.name;
}

QList<Column> DiffModel::makeColumns() const
{
    const QStringList titles = {{},           tr("Layer"), tr("Type"),   tr("Workload"),
                                tr("Module"), tr("Class"), tr("Kernel"), tr("Layers")};
    return {
        {"name", titles[qsizetype(m_diff.rows)], Unit::None,
         tr("Its name in the new run, if it is there"),
         [this](int row) { return Cell(change(row).name).shownAs(nameOf(change(row))); }},
        {"old_name", tr("Old name"), Unit::None,
         tr("Differs where layers were matched by workload"),
         [this](int row) {
             return change(row).oldRow ? m_diff.oldSide.rows.layers()[*change(row).oldRow].name
                                       : QString();
         },
         Visibility::Optional},
        {"old_time_s", tr("Old"), Unit::Seconds, tr("Time in the old run"),
         [this](int row) { return change(row).oldS; }},
        {"new_time_s", tr("New"), Unit::Seconds, tr("Time in the new run"),
         [this](int row) { return change(row).newS; }},
        {"change_s", tr("Change"), Unit::Seconds,
         tr("Time lost. These add up to the change in the total"),
         [this](int row) {
             return (change(row).oldS || change(row).newS) && !change(row).lacksTime()
                        ? changeCell(change(row).lostS(), Unit::Seconds)
                        : Cell();
         },
         Visibility::Shown, true},
        {"growth", tr("Growth"), Unit::Share, tr("The change over the layer’s old time"),
         [this](int row) {
             const Diff::Change &own = change(row);
             return own.oldS > 0 && own.newS ? changeCell(own.lostS() / *own.oldS, Unit::Share)
                                             : Cell();
         }},
        {"status", tr("Status"), Unit::None,
         tr("Added, removed, renamed, or within the measured noise"),
         [this](int row) { return statusOf(row); }},
        {"dtype_change", tr("Data type"), Unit::None,
         tr("The old and the new one, where they differ"),
         [this](int row) { return dataTypeChangeOf(row); }},
        {"within_noise",
         tr("Within noise"),
         Unit::None,
         {},
         [this](int row) { return change(row).isWithinNoise; },
         Visibility::FilesOnly},
    };
}

QString DiffModel::headline() const
{
    if (!m_diff.oldRun.run)
        return tr("A diff needs two timed runs of a network.");
    const QString step = describeStepChange(m_diff);
    if (m_diff.isComparable && m_diff.growth())
        return (step + ' ' + describeLayers()).trimmed();
    return step.isEmpty() ? tr("These runs are not comparable, so their difference is not a "
                               "speed-up or a slowdown.")
                          : tr("%1 Their layers are not comparable.").arg(step);
}

QString DiffModel::describeLayers() const
{
    const auto growth = m_diff.growth();
    QString totals = tr("The sum of the layers went from %1 to %2 (%3).")
                         .arg(formatTime(*m_diff.oldS), formatTime(*m_diff.newS),
                              formatChange(*growth, Unit::Share));
    // No layer is to blame for idle time.
    if (m_diff.changes.isEmpty() || mainPartChange(m_diff).value_or(PartChange()).key == u"idle")
        return totals;
    const auto loss = [&](const Diff::Change &change) {
        return *growth > 0 ? change.lostS() : -change.lostS();
    };
    const Diff::Change &largest =
        *std::ranges::max_element(m_diff.changes, {}, [&](const Diff::Change &change) {
            return isUnchanged(change) ? 0 : loss(change);
        });
    if (isUnchanged(largest) || loss(largest) <= 0)
        return totals;
    const bool isNoiseLarger = std::ranges::any_of(
        m_diff.changes, [&](const Diff::Change &change) { return loss(change) > loss(largest); });
    const QString text =
        isNoiseLarger ? (*growth > 0 ? tr("%1 Beyond the noise, %2 added most: %3.")
                                     : tr("%1 Beyond the noise, %2 saved most: %3."))
                      : (*growth > 0 ? tr("%1 %2 added most: %3.") : tr("%1 %2 saved most: %3."));
    return text.arg(totals, shortened(nameOf(largest), 50), formatTime(std::abs(largest.lostS())));
}

QStringList DiffModel::rowNotices() const
{
    QStringList notices;
    const qint64 added = std::ssize(m_diff.newRun.layers()) - m_diff.matched;
    const qint64 removed = std::ssize(m_diff.oldRun.layers()) - m_diff.matched;
    if (m_diff.isMatchedByKernels && m_diff.rows == Diff::Rows::Kernels)
        notices +=
            tr("The operators differ, as they do with CUDA graphs, so kernels are compared.");
    else if (added + removed > 0)
        notices += tr("Layers: %1 matched, %2 added, %3 removed.")
                       .arg(formatCount(m_diff.matched), formatCount(added), formatCount(removed));
    const auto isOnDevice = [](const RunView &run) {
        return run.conditions[Condition::Clock] == deviceClock;
    };
    if (!m_diff.stepGrowth() && (m_diff.oldRun.trace() || m_diff.newRun.trace())
        && isOnDevice(m_diff.oldRun) && isOnDevice(m_diff.newRun))
        notices += tr("One run has no step time, so this compares device time, and a change in "
                      "waiting for data or for the host does not show.");
    if (!m_diff.filter.isEmpty()) {
        double oldS = 0;
        double newS = 0;
        for (const Diff::Change &change : m_diff.changes) {
            oldS += change.oldS.value_or(0);
            newS += change.newS.value_or(0);
        }
        notices += tr("The rows that match “%1” went from %2 to %3; the totals are of all.")
                       .arg(m_diff.filter.text(), formatTime(oldS), formatTime(newS));
    }
    return notices;
}

Caption DiffModel::makeCaption() const
{
    Caption caption{.headline = headline()};
    if (!m_diff.oldRun.run)
        return caption;
    const RunViews runs = {m_diff.oldRun, m_diff.newRun};
    caption.title = withoutCommonParts(shortLabels(runs)).join(" → ");
    caption.sources = sourceFiles(runs);
    caption.notices = m_diff.notices + rowNotices();
    const auto oldStatedS = m_diff.oldRun.run->statedTimeS;
    const auto newStatedS = m_diff.newRun.run->statedTimeS;
    if (oldStatedS > 0 && newStatedS && !m_diff.stepGrowth()
        && !(statedTotalNotice(runs[0]) + statedTotalNotice(runs[1])).isEmpty())
        caption.notices += tr("The files’ own totals, which include time in no listed layer, went "
                              "from %1 to %2 (%3).")
                               .arg(formatTime(*oldStatedS), formatTime(*newStatedS),
                                    formatChange(*newStatedS / *oldStatedS - 1, Unit::Share));
    // Without layers, only its name says what a benchmark ran.
    if (isBenchmark(runs[0]) && isBenchmark(runs[1]) && modelKey(runs[0]) != modelKey(runs[1]))
        caption.headline += ' ' + tr("The files do not name the same model.");
    caption.notices += sourceNotices(runs);
    return caption;
}

LayerSet DiffModel::layersOf(int row) const
{
    const Diff::Change &own = change(row);
    if (own.newRow)
        return {m_diff.newRun.id, m_diff.newSide.layersOf(*own.newRow)};
    return {m_diff.oldRun.id, own.oldRow ? m_diff.oldSide.layersOf(*own.oldRow) : QList<int>()};
}

QList<int> DiffModel::rowsOf(const RunView &run, const QList<int> &layers) const
{
    if (m_diff.changes.isEmpty())
        return {};
    const bool isOld = run.id == m_diff.oldRun.id;
    const Diff::Side &side = isOld ? m_diff.oldSide : m_diff.newSide;
    return rowsWithLayers(int(m_diff.changes.size()),
                          isOld ? layers : correspondingLayers(run, layers, m_diff.newRun),
                          [&](int row) {
                              const auto own = isOld ? change(row).oldRow : change(row).newRow;
                              return own ? side.layersOf(*own) : QList<int>();
                          });
}

Record DiffModel::content() const
{
    const auto stepOf = [](const RunView &run) {
        return run.run ? run.run->stepTimeS : std::nullopt;
    };
    return {{"comparable", m_diff.isComparable},
            {"old_run", m_diff.oldRun.label},
            {"new_run", m_diff.newRun.label},
            {"old_step_time_s", stepOf(m_diff.oldRun)},
            {"new_step_time_s", stepOf(m_diff.newRun)},
            {"step_growth", m_diff.stepGrowth()},
            {"step_parts", partChangesTable(m_diff)->rowRecords()},
            {"idle_changes", waitChangesTable(m_diff)->rowRecords()},
            {"old_time_s", m_diff.oldS},
            {"new_time_s", m_diff.newS},
            {"growth", m_diff.growth()},
            {"matched_layers", m_diff.matched},
            {"layers", rowRecords()}};
}

} // namespace Layerscope
