#include "jobs.h"

#include "memoryuse.h"
#include "notices.h"
#include "timelinesummary.h"

#include <QFileInfo>
#include <QSet>

#include <map>

namespace Layerscope {
namespace {

bool isRank(const RunView &run)
{
    return run.run->rank && (run.trace() || run.isSnapshot());
}

double startOf(const RunView &run)
{
    if (run.isSnapshot())
        return double(run.run->memory.front()->startedNs) / 1e9;
    return (double(run.trace()->clockBaseNs) + double(run.trace()->span.startNs)) / 1e9;
}

QString folderOf(const RunView &run)
{
    return QFileInfo(run.profile->path).absolutePath();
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
    return a.run->rank->ranks == b.run->rank->ranks && a.isSnapshot() == b.isSnapshot()
           && (a.isSnapshot() || sharesStep(a, b) || sharesStep(b, a))
           && (std::abs(startOf(a) - startOf(b)) < mostApartS || folderOf(a) == folderOf(b));
}

// Counts how often each recording of a rank has been seen in its folder.
class CopyCounter
{
public:
    int earlierCopiesOf(const RunView &run)
    {
        if (run.isSnapshot()) {
            const Memory::Use &use = *run.run->memory.front();
            return m_counts[{folderOf(run), rankOf(run), use.startedNs, use.lastTick(),
                             qint64(use.peakBytes())}]++;
        }
        const TimelineSummary &trace = *run.trace();
        return m_counts[{folderOf(run), rankOf(run), trace.clockBaseNs, trace.span.startNs,
                         trace.span.endNs}]++;
    }

private:
    std::map<std::tuple<QString, int, qint64, qint64, qint64>, int> m_counts;
};

struct Job
{
    QMap<int, RunView *> ranks;
    QString folder; // That has them all, perhaps in folders below it.
    int copy = 0;

    bool canTake(const Job &other) const
    {
        return copy == other.copy
               && std::none_of(other.ranks.keyBegin(), other.ranks.keyEnd(),
                               [this](int rank) { return ranks.contains(rank); })
               && mayShareJob(*ranks.first(), *other.ranks.first());
    }
};

// A folder may hold several recordings of a job, one after the other, so a part joins the latest
// job that can take it.
std::vector<Job> joinedInFolders(const std::vector<Job> &parts)
{
    std::vector<Job> jobs;
    QHash<QString, std::vector<size_t>> byFolder;
    for (const Job &part : parts) {
        std::vector<size_t> &near = byFolder[part.folder];
        const auto found = std::ranges::find_if(
            near.rbegin(), near.rend(), [&](size_t job) { return jobs[job].canTake(part); });
        if (found != near.rend()) {
            jobs[*found].ranks.insert(part.ranks);
        } else {
            near.push_back(jobs.size());
            jobs.push_back(part);
        }
    }
    return jobs;
}

} // namespace

void assignJobs(RunViews &runs)
{
    std::vector<Job> jobs;
    CopyCounter copies;
    for (RunView &run : runs) {
        run.job = RunId::None;
        if (isRank(run))
            jobs.push_back({{{rankOf(run), &run}}, folderOf(run), copies.earlierCopiesOf(run)});
    }
    std::ranges::stable_sort(jobs, {}, [](const Job &job) { return startOf(*job.ranks.first()); });
    const auto depthOf = [](const Job &job) { return job.folder.count(u'/'); };
    for (qsizetype depth = jobs.empty() ? -1 : depthOf(std::ranges::max(jobs, {}, depthOf));
         depth >= 0; --depth) {
        for (Job &job : jobs)
            job.folder = job.folder.section(u'/', 0, depth);
        jobs = joinedInFolders(jobs);
    }
    for (const Job &job : jobs) {
        for (RunView *run : job.ranks)
            run->job = job.ranks.size() > 1 ? job.ranks.first()->id : RunId::None;
    }
}

RunViews withoutCopies(const RunViews &runs)
{
    CopyCounter copies;
    RunViews kept;
    for (const RunView &run : runs) {
        if (!isRank(run) || copies.earlierCopiesOf(run) == 0)
            kept += run;
    }
    return kept;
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
        const auto usual = std::ranges::min_element(job, [](const RunView &a, const RunView &b) {
            return a.isSnapshot() && mattersMore(*a.run->memory.front(), *b.run->memory.front());
        });
        for (const RunView &run : job) {
            if (run.id != (same == job.end() ? usual : same)->id)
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
