#include "comparablegroup.h"

#include "benchmarks.h"
#include "matching.h"
#include "notices.h"

#include <set>

namespace Layerscope {
namespace {

// Finds the runs that have something in common with one of them.
class Neighbours
{
public:
    Neighbours(const RunViews &runs, const Keys &keys)
        : m_runs(runs)
        , m_keys(measuredKeys(runs, keys))
    {
        for (qsizetype run = 0; run < runs.size(); ++run) {
            for (const QString &key : std::as_const(m_keys[run]))
                m_holders[key] += run;
        }
    }

    // Runs for which this is equal have the same neighbours.
    QStringList likeness(qsizetype run) const
    {
        QStringList shared = m_keys[run].values();
        shared.removeIf([this](const QString &key) { return m_holders[key].size() < 2; });
        shared.sort();
        return shared << m_runs[run].conditions[Condition::Pass]
                      << m_runs[run].conditions[Condition::Clock]
                      << (isBenchmark(m_runs[run]) ? modelKey(m_runs[run]) : QString());
    }

    RunViews around(qsizetype seed, bool mustRank) const
    {
        std::set<qsizetype> members = {seed};
        for (const QString &key : m_keys[seed]) {
            const QList<qsizetype> holders = m_holders[key];
            members.insert(holders.begin(), holders.end());
        }
        RunViews group;
        RunView known = m_runs[seed]; // With the pass, clock and model that any member has.
        for (const qsizetype member : members) {
            const RunView &run = m_runs[member];
            if (mustRank && (!areComparable(run, known) || areOtherModels(run, known)))
                continue;
            group += run;
            for (const Condition condition :
                 {Condition::Pass, Condition::Clock, Condition::Model}) {
                if (known.conditions[condition].isEmpty())
                    known.conditions.set(condition, run.conditions[condition]);
            }
        }
        return group;
    }

private:
    const RunViews &m_runs;
    QList<QSet<QString>> m_keys;
    QHash<QString, QList<qsizetype>> m_holders;
};

} // namespace

ComparableGroup largestComparableGroup(const RunViews &runs, RunId baseline,
                                       const std::stop_token &stop)
{
    const Neighbours byWorkload(runs, keysByWorkload(runs, WorkloadKeys(runs), stop));
    const Neighbours byName(runs, keysByName(runs));
    const auto size = [](const RunViews &group) {
        QSet<QString> devices;
        for (const RunView &run : group)
            devices.insert(run.deviceLabel());
        return std::pair(devices.size(), group.size());
    };

    ComparableGroup best;
    const bool hasBaseline = findRun(runs, baseline) != nullptr;
    // Runs that cannot be ranked stand side by side only if no two can.
    for (const bool mustRank : {true, false}) {
        QSet<QStringList> tried;
        for (qsizetype seed = 0; seed < runs.size() && best.runs.size() < runs.size(); ++seed) {
            throwIfStopped(stop);
            if (!runs[seed].hasTimes() || (hasBaseline && runs[seed].id != baseline))
                continue;
            const QStringList likeness = byWorkload.likeness(seed) + byName.likeness(seed);
            if (tried.contains(likeness))
                continue;
            tried.insert(likeness);
            RunViews group = byWorkload.around(seed, mustRank);
            if (group.size() < 2)
                group = byName.around(seed, mustRank);
            if (size(group) > size(best.runs))
                best.runs = group;
        }
        if (best.runs.size() > 1)
            break;
    }
    best.notices = leftOutNotices(runs, best.runs);
    return best;
}

} // namespace Layerscope
