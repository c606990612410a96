#include "stepchange.h"

#include "calltree.h"
#include "diffmodel.h"
#include "hostplace.h"
#include "notices.h"
#include "timelinesummary.h"
#include "tr.h"
#include "tracecolors.h"

namespace Layerscope {
namespace {

std::optional<Split> stepSplitOf(const RunView &run)
{
    const MeanStep *step = run.run && run.trace() ? run.trace()->leadingStep() : nullptr;
    return step ? step->split : std::nullopt;
}

} // namespace

std::vector<PartChange> partChanges(const Diff &diff)
{
    const auto before = stepSplitOf(diff.oldRun);
    const auto after = stepSplitOf(diff.newRun);
    std::vector<PartChange> changes;
    for (const SplitPart &part : before &&after ? splitParts() : QList<SplitPart>()) {
        if (part.secondsIn(*before) + part.secondsIn(*after) > 0)
            changes.push_back(
                {part.key.chopped(2), part.title, part.secondsIn(*before), part.secondsIn(*after)});
    }
    return changes;
}

std::optional<PartChange> mainPartChange(const Diff &diff)
{
    const std::vector<PartChange> parts = partChanges(diff);
    const double growth = diff.stepGrowth().value_or(0);
    if (parts.empty() || std::abs(growth) < 0.005)
        return std::nullopt;
    return std::ranges::max(parts, {},
                            [=](const PartChange &part) { return growth * part.lostS(); });
}

Diff withWaits(Diff diff, const std::stop_token &stop)
{
    constexpr size_t mostListed = 8;
    const auto part = diff.areStepsComparable ? mainPartChange(diff) : std::nullopt;
    if (!part || part->key != u"idle")
        return diff;
    const CallTree before = callTreeOf(diff.oldRun, CallTree::Frames::Own, stop);
    const CallTree after = callTreeOf(diff.newRun, CallTree::Frames::Own, stop);
    // With stacks on only one side, every function would look new or gone.
    if (before.nodes.empty() || after.nodes.empty() || before.hasFunctions != after.hasFunctions)
        return diff;

    QMap<QString, std::pair<Diff::Wait, int>> byName; // With its depth.
    for (const auto &[tree, member] :
         {std::pair(&before, &Diff::Wait::oldS), std::pair(&after, &Diff::Wait::newS)}) {
        for (const CallTree::Node &node : tree->byName()) {
            auto &[wait, depth] = byName[withoutLineNumber(node.name)];
            wait.name = node.name;
            wait.*member += node.total.idleS();
            depth = node.depth;
        }
    }
    // The callers of a slow function change as much as it does, so the deepest comes first.
    auto changes = byName.values();
    const auto shareOf = [&](const auto &change) { return change.first.lostS() / part->lostS(); };
    changes.removeIf([&](const auto &change) { return shareOf(change) < 0.1; });
    std::ranges::stable_sort(changes, std::greater(), [&](const auto &change) {
        return std::pair(shareOf(change) >= 0.75 ? change.second : 0, shareOf(change));
    });
    for (const auto &[wait, depth] : changes.mid(0, mostListed))
        diff.waits.push_back(wait);
    return diff;
}

QString describeStepChange(const Diff &diff)
{
    const auto growth = diff.stepGrowth();
    if (!growth || !diff.areStepsComparable)
        return {};
    const QString step =
        Tr::tr("A step went from %1 to %2 (%3)")
            .arg(formatTime(*diff.oldRun.run->stepTimeS), formatTime(*diff.newRun.run->stepTimeS),
                 formatChange(*growth, Unit::Share));
    const auto part = mainPartChange(diff);
    if (!part)
        return step + '.';
    const QString change = formatChange(part->lostS(), Unit::Seconds);
    if (part->key != u"idle")
        return Tr::tr("%1; %2 changed most (%3).").arg(step, part->title.toLower(), change);
    if (!diff.waits.empty() && diff.waits.front().lostS() / part->lostS() > 0.5)
        return Tr::tr("%1; the GPU’s idle time changed most (%2), above all in %3 (%4).")
            .arg(step, change, shortened(describeFrame(diff.waits.front().name)),
                 formatChange(diff.waits.front().lostS(), Unit::Seconds));
    Split difference = *stepSplitOf(*growth > 0 ? diff.newRun : diff.oldRun);
    difference.add(*stepSplitOf(*growth > 0 ? diff.oldRun : diff.newRun), -1);
    return Tr::tr("%1; the GPU’s idle time changed most (%2), above all %3.")
        .arg(step, change, idleCauseText(difference.mainCause()));
}

std::shared_ptr<ColumnsModel> partChangesTable(const Diff &diff)
{
    const SharedRows rows(partChanges(diff));
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        .key = "step_parts",
        .columns =
            {{"part", Tr::tr("Part of the step"), Unit::None,
              Tr::tr("Communication and copies count where they are not overlapped with compute"),
              rows.cells(
                  [](const PartChange &part) { return Cell(part.key).shownAs(part.title); })},
             {"old_time_s", Tr::tr("Old"), Unit::Seconds, Tr::tr("Time in the old run"),
              rows.cells(&PartChange::oldS)},
             {"new_time_s", Tr::tr("New"), Unit::Seconds, Tr::tr("Time in the new run"),
              rows.cells(&PartChange::newS)},
             {"change_s", Tr::tr("Change"), Unit::Seconds,
              Tr::tr("These add up to the change in the step"),
              rows.cells([](const PartChange &part) {
                  return Cell(part.lostS()).shownAs(formatChange(part.lostS(), Unit::Seconds));
              }),
              Visibility::Shown, true}},
        .rows = rows.size()});
}

std::shared_ptr<ColumnsModel> waitChangesTable(const Diff &diff)
{
    using Wait = Diff::Wait;
    const SharedRows rows(diff.waits);
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        .key = "idle_changes",
        .columns =
            {{"name", Tr::tr("The GPU waits for"), Unit::None,
              Tr::tr("A function, range or operator, with all that it calls"),
              rows.cells([](const Wait &wait) {
                  return Cell(wait.name).shownAs(describeFrame(wait.name));
              })},
             {"old_time_s", Tr::tr("Old"), Unit::Seconds, Tr::tr("Idle time in the old run"),
              rows.cells(&Wait::oldS)},
             {"new_time_s", Tr::tr("New"), Unit::Seconds, Tr::tr("Idle time in the new run"),
              rows.cells(&Wait::newS)},
             {"change_s", Tr::tr("Change"), Unit::Seconds,
              Tr::tr("A caller’s includes that of its callees"), rows.cells([](const Wait &wait) {
                  return Cell(wait.lostS()).shownAs(formatChange(wait.lostS(), Unit::Seconds));
              }),
              Visibility::Shown, true}},
        .rows = rows.size()});
}

} // namespace Layerscope
