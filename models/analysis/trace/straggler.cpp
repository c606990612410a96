#include "straggler.h"

#include "eventinspection.h"
#include "fix.h"
#include "jobs.h"
#include "lateness.h"
#include "notices.h"
#include "rangetotals.h"
#include "timelinesummary.h"
#include "tr.h"

#include <QSet>
#include <span>

namespace Layerscope {
namespace {

constexpr qint64 leastLatenessNs = 50'000;

std::optional<int> stragglerAmong(const JobWaits &waits)
{
    std::vector<JobWaits::Rank> others = waits.ranks;
    const auto position =
        std::ranges::max_element(others, {}, &JobWaits::Rank::heldUpS) - others.begin();
    const JobWaits::Rank top = others[position];
    others.erase(others.begin() + position);
    if (others.empty())
        return std::nullopt;
    const double restS = std::transform_reduce(others.begin(), others.end(), 0.0, std::plus(),
                                               std::mem_fn(&JobWaits::Rank::heldUpS));
    const bool isRepeated = top.timesLate >= 3 && top.longestHoldS <= 0.9 * top.heldUpS;
    const bool standsOut =
        top.heldUpS >= 1.25 * std::ranges::max(others, {}, &JobWaits::Rank::heldUpS).heldUpS
        && top.heldUpS / (top.heldUpS + restS)
               >= std::max(1.0 / 3, 1.6 / double(waits.ranks.size()));
    const bool matters = top.heldUpS >= 0.02 * waits.job[position].trace()->span.seconds();
    return isRepeated && standsOut && matters ? std::optional(int(position)) : std::nullopt;
}

bool isHeldUpBy(const MatchedCollective &collective, int position)
{
    return collective.lastToArrive().position == position
           && collective.heldUp().lengthNs() >= leastLatenessNs;
}

// On its own clock, longest first.
std::vector<TimeSpan> holdsOf(const JobWaits &waits, int position)
{
    std::vector<TimeSpan> holds;
    const qint64 shiftNs = waits.matches.shiftsNs[position];
    for (const MatchedCollective &collective : std::span(waits.matches.matched).subspan(1)) {
        if (const TimeSpan hold = collective.heldUp(); isHeldUpBy(collective, position))
            holds.push_back({hold.startNs - shiftNs, hold.endNs - shiftNs});
    }
    std::ranges::stable_sort(holds, std::greater(), &TimeSpan::lengthNs);
    return holds;
}

// The first collective is left out, so its step counts only if the rank is late again in it.
size_t countedSteps(const JobWaits &waits, int position)
{
    const std::vector<MatchedCollective> &matched = waits.matches.matched;
    const QString &firstStep = matched.front().parts.front().own->step;
    const bool isLateInFirst =
        std::ranges::any_of(std::span(matched).subspan(1), [&](const MatchedCollective &one) {
            return isHeldUpBy(one, position) && one.lastToArrive().own->step == firstStep;
        });
    const size_t steps = waits.job[position].trace()->steps.size();
    return steps > 1 && !firstStep.isEmpty() && !isLateInFirst ? steps - 1 : steps;
}

// Threads that only wait in the background would explain any delay.
Timeline workingThreadsOf(const Timeline &timeline, Lane::Kind kind)
{
    size_t most = 0;
    for (const Lane &lane : timeline.lanes)
        most = std::max(most, lane.kind == Lane::Kind::Thread ? lane.events.size() : 0);
    QSet<QString> names;
    for (const Lane &lane : timeline.lanes) {
        const auto isWork = [&](const TimelineEvent &event) {
            return event.layer >= 0 || timeline.labelOf(event).kind == EventKind::Operator;
        };
        if (lane.kind == Lane::Kind::Thread && lane.events.size() >= most / 20
            && std::ranges::any_of(lane.events, isWork))
            names += lane.name;
    }
    Timeline threads{timeline.labels};
    for (const Lane &lane : timeline.lanes) {
        if (lane.kind == kind && names.contains(lane.name))
            threads.lanes.push_back({.kind = kind, .events = lane.events});
    }
    return threads;
}

// The name with most own time there, and that time.
std::pair<QString, double> busiestIn(const Timeline &threads, const std::vector<TimeSpan> &holds,
                                     const std::stop_token &stop)
{
    QMap<QString, double> timesS;
    for (const TimeSpan hold : holds) {
        for (const EventTotal &total : totalsWithin(threads, hold, {}, stop)) {
            const QString &name = total.label->name;
            timesS[total.label->kind == EventKind::DataLoading ? Tr::tr("the data loader")
                   : name.startsWith(u"ProfilerStep#")         ? Tr::tr("Python or untraced code")
                                                               : name] += total.ownS;
        }
    }
    const double mostS = timesS.isEmpty() ? 0 : std::ranges::max(timesS.values());
    return {timesS.key(mostS), mostS};
}

QString describeDoing(const JobWaits &waits, std::vector<TimeSpan> holds,
                      const std::stop_token &stop)
{
    constexpr size_t mostHolds = 20;
    const RunView &run = waits.job[*waits.straggler];
    const auto timeline = run.timeline(stop);
    throwIfStopped(stop);
    if (!timeline)
        return {};
    holds.resize(std::min(holds.size(), mostHolds));
    const HostActivity host(*timeline);
    const GpuActivity gpu(*timeline, host);
    Split split;
    double heldS = 0;
    for (const TimeSpan hold : holds) {
        split.add(gpu.splitOf(hold), 1);
        heldS += hold.seconds();
    }
    if (split.busyS() > heldS / 2) {
        // A GPU that started late is busy too.
        if (const auto late = latenessOf(waits, *waits.straggler, stop); late && late->isOnHost)
            return Tr::tr(
                       "It falls behind on its host, most of all in %1, which holds it up for %2 "
                       "longer than it does rank %3.")
                .arg(shortened(late->name, 50), formatTime(late->timeS),
                     QString::number(late->usualRank));
        return Tr::tr("Meanwhile its GPU was still busy (%1 of that time), so it has more to do or "
                      "runs slower.")
            .arg(formatShare(split.busyS() / heldS));
    }

    auto [name, timeS] = busiestIn(workingThreadsOf(*timeline, Lane::Kind::Thread), holds, stop);
    if (const auto inPython =
            busiestIn(workingThreadsOf(*timeline, Lane::Kind::Python), holds, stop);
        inPython.second > 0.9 * timeS && inPython.second > heldS / 2
        && name == Tr::tr("Python or untraced code"))
        std::tie(name, timeS) = inPython;
    if (name.isEmpty())
        return Tr::tr("The trace does not show what it did meanwhile.");
    const QString doing = Tr::tr("spent most time in %1 (%2)")
                              .arg(shortened(name, 50), formatShare(std::min(timeS / heldS, 1.0)));
    return gpu.span().isEmpty()
               ? Tr::tr("Meanwhile it %1.").arg(doing)
               : Tr::tr("Meanwhile its GPU was mostly idle, and its host %1.").arg(doing);
}

} // namespace

JobWaits waitsOf(const RunViews &job, const std::stop_token &stop)
{
    JobWaits waits{job, matchCollectives(job, stop), std::vector<JobWaits::Rank>(job.size())};
    const auto addWaits = [&](const MatchedCollective &collective) {
        const qint64 lastNs = collective.lastToArrive().span.startNs;
        for (const MatchedCollective::Part &part : collective.parts)
            addKnown(waits.ranks[part.position].waitS,
                     std::optional(TimeSpan{part.span.startNs, lastNs}.seconds()));
    };
    // A pipeline's stages wait for each other by design, so no transfer makes a straggler.
    if (job.size() > 1)
        std::ranges::for_each(waits.matches.transfers, addWaits);
    for (const MatchedCollective &collective : waits.matches.matched) {
        if (collective.parts.size() < 2)
            continue;
        ++waits.sharedCollectives;
        const MatchedCollective::Part &last = collective.lastToArrive();
        addWaits(collective);
        if (const TimeSpan hold = collective.heldUp();
            hold.lengthNs() >= leastLatenessNs && &collective != &waits.matches.matched.front()) {
            JobWaits::Rank &late = waits.ranks[last.position];
            late.heldUpS += hold.seconds();
            late.longestHoldS = std::max(late.longestHoldS, hold.seconds());
            ++late.timesLate;
        }
    }
    if (!job.isEmpty())
        waits.straggler = stragglerAmong(waits);
    return waits;
}

Findings stragglerFindings(const JobWaits &waits, const std::stop_token &stop)
{
    if (!waits.straggler)
        return {};
    const RunView &run = waits.job[*waits.straggler];
    const JobWaits::Rank &rank = waits.ranks[*waits.straggler];
    const std::vector<TimeSpan> holds = holdsOf(waits, *waits.straggler);
    const size_t steps = countedSteps(waits, *waits.straggler);
    const double stakeS = rank.heldUpS / double(std::max<size_t>(steps, 1));
    const QString text =
        (steps > 0
             ? Tr::tr("Rank %1 holds the others up by %2 a step: it comes last to %3 of the %4 "
                      "collectives after the first.")
             : Tr::tr("Rank %1 holds the others up by %2 in all: it comes last to %3 of the %4 "
                      "collectives after the first."))
            .arg(QString::number(rankOf(run)), formatTime(stakeS), formatCount(rank.timesLate),
                 formatCount(waits.sharedCollectives - 1));
    const LayerSet firstHold{run.id, {}, holds.front()};
    return {{"straggler", (text + ' ' + describeDoing(waits, holds, stop)).trimmed(), stakeS,
             firstHold,
             Tr::tr("Give the ranks equal work, and look at that rank’s host, input and clocks."),
             std::make_shared<const Fix>(
                 Fix{"straggler",
                     Tr::tr("Make rank %1 keep up with the others").arg(rankOf(run)),
                     {},
                     {{Assumption::NoStraggler}}})}};
}

Findings jobFindings(const RunViews &runs, const std::stop_token &stop)
{
    Findings findings;
    for (const RunViews &job : jobsAmong(timedAmong(runs))) {
        if (job.size() > 1)
            findings += stragglerFindings(waitsOf(job, stop), stop);
    }
    return findings;
}

} // namespace Layerscope
