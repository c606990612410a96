#include "jobs.h"

#include "notices.h"
#include "timelinesummary.h"

#include <QFileInfo>
#include <QSet>

namespace Layerscope {
namespace {

bool isRank(const RunView &run)
{
    return run.run->rank && run.trace();
}

double startOf(const RunView &run)
{
    return (double(run.trace()->clockBaseNs) + double(run.trace()->span.startNs)) / 1e9;
}

bool mayShareJob(const RunView &a, const RunView &b)
{
    constexpr double mostApartS = 60;
    const auto firstStep = [](const RunView &run) {
        const std::vector<Step> &steps = run.trace()->steps;
        return steps.empty() || steps.front().kind != StepKind::Plain ? QString()
                                                                      : steps.front().name;
    };
    const auto sharesStep = [&](const RunView &one, const RunView &other) {
        return firstStep(one).isEmpty()
               || std::ranges::count(other.trace()->steps, firstStep(one), &Step::name) > 0;
    };
    return a.run->rank->ranks == b.run->rank->ranks && (sharesStep(a, b) || sharesStep(b, a))
           && (std::abs(startOf(a) - startOf(b)) < mostApartS
               || QFileInfo(a.profile->path).path() == QFileInfo(b.profile->path).path());
}

} // namespace

void assignJobs(RunViews &runs)
{
    std::vector<RunView *> ranks;
    for (RunView &run : runs) {
        run.job = RunId::None;
        if (isRank(run))
            ranks.push_back(&run);
    }
    // A folder may hold several recordings of a job, one after the other.
    std::ranges::stable_sort(ranks, {}, [](const RunView *run) { return startOf(*run); });
    std::vector<QMap<int, RunView *>> jobs;
    for (RunView *run : ranks) {
        const auto job = std::ranges::find_if(
            jobs.rbegin(), jobs.rend(), [&](const QMap<int, RunView *> &members) {
                return !members.contains(rankOf(*run)) && mayShareJob(*members.first(), *run);
            });
        (job == jobs.rend() ? jobs.emplace_back() : *job).insert(rankOf(*run), run);
    }
    for (const QMap<int, RunView *> &members : jobs) {
        for (RunView *run : members)
            run->job = members.size() > 1 ? members.first()->id : RunId::None;
    }
}

QList<RunViews> jobsAmong(const RunViews &runs)
{
    QList<RunViews> jobs;
    QMap<RunId, qsizetype> positions;
    for (const RunView &run : runs) {
        if (!isRank(run))
            continue;
        const RunId key = run.job == RunId::None ? run.id : run.job;
        const qsizetype position = *positions.insert(key, positions.value(key, jobs.size()));
        (position == jobs.size() ? jobs.emplace_back() : jobs[position]) += run;
    }
    for (RunViews &job : jobs)
        std::ranges::sort(job, {}, rankOf);
    return jobs;
}

RunViews jobOf(const RunViews &runs, RunId run)
{
    for (const RunViews &job : jobsAmong(runs)) {
        if (findRun(job, run))
            return job;
    }
    return {};
}

RunViews oneRankPerJob(const RunViews &runs, RunId preferred)
{
    QSet<RunId> others;
    const RunView *model = findRun(runs, preferred);
    for (const RunViews &job : jobsAmong(runs)) {
        // The same rank of each job makes the fairest pair.
        const auto same =
            model && model->run->rank ? std::ranges::find(job, rankOf(*model), rankOf) : job.end();
        for (const RunView &run : job) {
            if (run.id != (same == job.end() ? job.first() : *same).id)
                others.insert(run.id);
        }
    }
    RunViews kept = runs;
    kept.removeIf([&](const RunView &run) { return others.contains(run.id); });
    return kept;
}

QString describeRanks(QList<int> ranks)
{
    std::ranges::sort(ranks);
    QStringList parts;
    for (qsizetype first = 0, last = 0; first < ranks.size(); first = ++last) {
        while (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1)
            ++last;
        parts += first == last ? QString::number(ranks[first])
                               : QString("%1–%2").arg(ranks[first]).arg(ranks[last]);
    }
    return listed(parts);
}

} // namespace Layerscope
