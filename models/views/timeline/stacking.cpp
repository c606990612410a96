#include "stacking.h"

#include "criticalpath.h"
#include "jobreplay.h"
#include "jobs.h"
#include "notices.h"
#include "stackedtimeline.h"
#include "straggler.h"
#include "timelinesummary.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope {
namespace {

QString changedFile(const RunView &run)
{
    return Tr::tr("%1 has changed, and must be read again").arg(run.profile->fileName());
}

void stack(ChartTimeline &scene, const std::vector<StackedRun> &runs)
{
    for (const StackedRun &run : runs)
        scene.stacked += run.timeline;
    scene.events = stackTimelines(runs);
}

// Its name and its span. Without steps, the whole recording stands in.
std::pair<QString, TimeSpan> stepToAlign(const TimelineSummary &trace, std::optional<qint64> number)
{
    const std::vector<Step> counted = trace.countedSteps();
    if (number > 0 && *number <= std::ssize(trace.steps))
        return {trace.steps[*number - 1].name, trace.steps[*number - 1].span};
    if (counted.empty())
        return {Tr::tr("the recording"), trace.span};
    return {counted[counted.size() / 2].name, counted[counted.size() / 2].span};
}

} // namespace

QString stackRanks(ChartTimeline &scene, const RunViews &job, const QString &names,
                   const std::stop_token &stop)
{
    constexpr size_t mostRanks = 16;
    static const QRegularExpression separators("[, ;]+");
    static const QRegularExpression range(R"(^(\d+)(?:[-–](\d+))?$)");
    QSet<qsizetype> positions;
    for (const QString &name : names.split(separators, Qt::SkipEmptyParts)) {
        const QRegularExpressionMatch match = range.match(name);
        bool isAnyOpen = false;
        for (qsizetype position = 0; position < job.size() && match.hasMatch(); ++position) {
            const int rank = rankOf(job[position]);
            if (rank >= match.captured(1).toInt()
                && rank <= match.captured(match.lastCapturedIndex()).toInt()) {
                positions.insert(position);
                isAnyOpen = true;
            }
        }
        if (!isAnyOpen)
            return Tr::tr("“%1” names no open rank of this run’s job").arg(name);
    }
    if (size_t(positions.size()) > mostRanks)
        return Tr::tr("at most %1 ranks can be stacked").arg(mostRanks);
    if (positions.isEmpty())
        return {};

    const JobWaits waits = waitsOf(job, stop);
    const std::vector<qint64> &shiftsNs = waits.matches.shiftsNs;
    const qsizetype own = findRun(job, scene.run.id) - job.constData();
    const auto stackedAt = [&](qsizetype position, std::shared_ptr<const Timeline> events) {
        const bool isLate = waits.straggler == position;
        const int rank = rankOf(job[position]);
        return StackedRun{(isLate ? Tr::tr("rank %1 (late)") : Tr::tr("rank %1")).arg(rank),
                          std::move(events), shiftsNs[position] - shiftsNs[own],
                          isLate ? -1 : rank};
    };
    std::vector<StackedRun> ranks = {stackedAt(own, scene.events)};
    for (qsizetype position = 0; position < job.size(); ++position) {
        if (position == own || !positions.contains(position))
            continue;
        ranks.push_back(stackedAt(position, job[position].timeline(stop)));
        throwIfStopped(stop);
        if (!ranks.back().timeline)
            return changedFile(job[position]);
    }
    stack(scene, ranks);
    return {};
}

QString markCriticalPath(ChartTimeline &scene, const RunViews &job, const std::stop_token &stop)
{
    const auto graph = scene.run.trace()->leadingStep() ? replayGraphOf(job, stop) : nullptr;
    if (!graph)
        return Tr::tr("A critical path needs a whole step.");
    const auto own = int(findRun(job, scene.run.id) - job.constData());
    auto spans = criticalSpansOf(Replay(*graph, own));
    for (const auto &timeline : scene.stacked.isEmpty() ? QList{scene.events} : scene.stacked) {
        const auto rank = std::ranges::find(graph->ranks, timeline, &ReplayGraph::Rank::timeline);
        if (rank == graph->ranks.end())
            break;
        for (std::vector<TimeSpan> &lane : spans[rank - graph->ranks.begin()]) {
            for (TimeSpan &span : lane)
                span = {span.startNs - graph->ranks[own].shiftNs,
                        span.endNs - graph->ranks[own].shiftNs};
            scene.criticalSpans.push_back(std::move(lane));
        }
    }
    return job.size() > 1 ? Tr::tr("All but the critical path of the counted steps is dimmed. It "
                                   "may run through ranks that are not shown.")
                          : Tr::tr("All but the critical path of the counted steps is dimmed.");
}

QString stackOtherRun(ChartTimeline &scene, const RunView &other, std::optional<qint64> step,
                      QString &notice, const std::stop_token &stop)
{
    const auto events = other.timeline(stop);
    throwIfStopped(stop);
    if (!events)
        return changedFile(other);
    const auto [ownName, own] = stepToAlign(*scene.run.trace(), step);
    const auto [otherName, others] = stepToAlign(*other.trace(), step);
    stack(scene, {{"A", scene.events}, {"B", events, own.startNs - others.startNs, 1}});
    scene.range = {own.startNs, own.startNs + std::max(own.lengthNs(), others.lengthNs())};
    notice = Tr::tr("A is %1, whose %2 takes %3. B is %4, whose %5 starts with it and takes %6.")
                 .arg(shortened(scene.run.label), shortened(ownName), formatTime(own.seconds()),
                      shortened(other.label), shortened(otherName), formatTime(others.seconds()));
    return {};
}

} // namespace Layerscope
