#pragma once

#include "fix.h"
#include "stop.h"

#include <map>

namespace Layerscope {

// Replays suggested fixes, alone and together, to choose those that are worth offering.
class FixRanking
{
public:
    FixRanking(const ReplayGraph &graph, int position, const Findings &suggested,
               std::stop_token stop);

    // The keys of the two or three that gain most together. Empty if no second one adds anything.
    QStringList combined() const { return m_best.size() > 1 ? m_best : QStringList(); }
    std::optional<StepPrediction> together() const;
    // With their predictions, and with their gains after that change unless it is empty.
    Findings offered(const Change &withoutProfiler) const;

private:
    Replay replayWith(const QStringList &keys, Change change = {}) const;
    double stepWith(QStringList keys);
    double gainOf(const QString &key, const QStringList &after);
    bool isWorthIt(double gainS) const;
    void putCausesFirst(const QString &key);
    void combineBest();

    const ReplayGraph &m_graph;
    int m_position;
    std::stop_token m_stop;
    double m_recordedS;
    QMap<QString, Finding> m_suggested; // By key, as is the next.
    QMap<QString, QStringList> m_offered; // With the keys of those that must come first.
    QStringList m_best;
    std::map<QStringList, double> m_stepsS; // By the sorted keys.
};

} // namespace Layerscope
