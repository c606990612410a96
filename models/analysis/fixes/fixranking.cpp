#include "fixranking.h"

#include "fixrules.h"

#include <future>

namespace Layerscope {

FixRanking::FixRanking(const ReplayGraph &graph, int position, const Findings &suggested,
                       std::stop_token stop)
    : m_graph(graph)
    , m_position(position)
    , m_stop(std::move(stop))
    , m_recordedS(graph.ranks[position].summary->leadingStep()->timeS)
    , m_stepsS{{{}, m_recordedS}}
{
    for (const Finding &finding : suggested) {
        const QString &key = finding.fix->key;
        m_suggested[key] = finding;
        if (isWorthIt(gainOf(key, {})))
            m_offered[key] = {};
    }
    for (const QString &key : m_offered.keys())
        putCausesFirst(key);
    combineBest();
}

Replay FixRanking::replayWith(const QStringList &keys, Change change) const
{
    throwIfStopped(m_stop);
    for (const QString &key : keys)
        change.add(m_suggested.find(key)->fix->change);
    return {m_graph, m_position, std::move(change)};
}

double FixRanking::stepWith(QStringList keys)
{
    keys.sort();
    const auto [known, isNew] = m_stepsS.try_emplace(keys);
    if (isNew)
        known->second = replayWith(keys).stepTimeS();
    return known->second;
}

double FixRanking::gainOf(const QString &key, const QStringList &after)
{
    return stepWith(after) - stepWith(after + QStringList{key});
}

bool FixRanking::isWorthIt(double gainS) const
{
    return gainS >= leastGain * m_recordedS;
}

// A host that runs further ahead hides a slow loader, but an engineer would mend the loader. So
// such a fix is credited only with what it gains after that.
void FixRanking::putCausesFirst(const QString &key)
{
    for (const QString &cause : m_suggested[key].fix->hides) {
        const double ownS = gainOf(key, {});
        if (!m_offered.contains(cause) || !m_offered[cause].isEmpty()
            || 2 * gainOf(cause, {}) < ownS)
            continue;
        const double leftS = gainOf(key, {cause});
        if (isWorthIt(leftS) && 2 * leftS >= ownS)
            continue;
        if (isWorthIt(leftS))
            m_offered[key] = {cause};
        else
            m_offered.remove(key);
        return;
    }
}

// Each next one is the one that adds most. So faster kernels, which gain nothing while the host is
// the limit, are offered once the fixes before them have lifted it.
void FixRanking::combineBest()
{
    constexpr qsizetype mostCombined = 3;
    const QStringList ofKernels = {"tensor-cores", "fused-attention", "align-shapes"};
    while (m_best.size() < mostCombined) {
        QString next;
        double mostS = 0;
        for (const QString &key : m_suggested.keys()) {
            const auto isTaken = [this](const QString &other) { return m_best.contains(other); };
            const bool mayFollow = m_offered.contains(key)
                                       ? std::ranges::all_of(m_offered[key], isTaken)
                                       : ofKernels.contains(key) && !m_best.isEmpty();
            if (const double gainS = mayFollow && !isTaken(key) ? gainOf(key, m_best) : 0;
                gainS > mostS) {
                mostS = gainS;
                next = key;
            }
        }
        if (!isWorthIt(mostS))
            return;
        if (!m_offered.contains(next))
            m_offered[next] = m_best;
        m_best += next;
    }
}

std::optional<StepPrediction> FixRanking::together() const
{
    return m_best.size() > 1 ? std::optional(predict(replayWith(m_best))) : std::nullopt;
}

Findings FixRanking::offered(const Change &withoutProfiler) const
{
    std::map<QStringList, double> unprofiledS;
    const auto unprofiledWith = [&](const QStringList &keys) {
        if (!unprofiledS.contains(keys))
            unprofiledS[keys] = replayWith(keys, withoutProfiler).stepTimeS();
        return unprofiledS[keys];
    };
    Findings left;
    for (const auto &[key, after] : m_offered.asKeyValueRange()) {
        const QStringList all = after + QStringList{key};
        QStringList sorted = after;
        sorted.sort();
        Finding &finding = left.emplace_back(m_suggested[key]);
        Fix fix = *finding.fix;
        fix.after = after;
        auto prediction = std::async(std::launch::async, [&] { return predict(replayWith(all)); });
        if (!withoutProfiler.isEmpty())
            fix.unprofiledGainS = std::max(unprofiledWith(after) - unprofiledWith(all), 0.0);
        fix.prediction = prediction.get();
        finding.stakeS = fix.gainS = m_stepsS.at(sorted) - fix.prediction.stepTimeS;
        finding.fix = std::make_shared<const Fix>(std::move(fix));
    }
    sortFindings(left);

    Findings ordered;
    QStringList listed;
    while (!left.isEmpty()) {
        const auto next = std::ranges::find_if(left, [&](const Finding &finding) {
            return std::ranges::all_of(finding.fix->after,
                                       [&](const QString &key) { return listed.contains(key); });
        });
        listed += next->fix->key;
        ordered += left.takeAt(next - left.begin());
    }
    return ordered;
}

} // namespace Layerscope
