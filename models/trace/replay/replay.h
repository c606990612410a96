#pragma once

#include "change.h"

#include <limits>

namespace Layerscope {

// A part of a critical path, on the job's clock. Time that nothing explains has no link.
struct PathPiece
{
    TimeSpan span;
    const ReplayGraph::Link *link = nullptr;
};

// A recording, run again with a change. The graph must outlive it.
class Replay
{
public:
    using NodeId = ReplayGraph::NodeId;
    static constexpr qint64 never = std::numeric_limits<qint64>::min();

    // The steps are those of the rank at that position, and a step time needs some. Without a
    // change, the nodes get their recorded times.
    Replay(const ReplayGraph &graph, int position, Change change = {});

    // Runs it again. It starts out as likely.
    void take(Outlook outlook);
    // Whether the outlook makes any difference.
    bool hasOpenQuestions() const;

    const ReplayGraph &graph() const { return m_graph; }
    // The rank's position. Without a straggler, it is one that was not late.
    int measuredRank() const { return m_measured; }
    qint64 timeOf(NodeId node) const { return m_timesNs[node]; }
    // The time that the link gives its node. It is `never` where the change does away with it.
    qint64 arrivalBy(const ReplayGraph::Link &link) const;
    TimeSpan spanOf(ReplayGraph::Interval step) const
    {
        return {timeOf(step.from), timeOf(step.to)};
    }
    // Once the program has settled, with the host as far ahead as it can get.
    double stepTimeS() const;
    double recordedStepS() const;
    // Whether the host cannot keep up, though the recording may be too short to show it.
    bool isHostBehind() const;
    // The one that is nearest to that time.
    ReplayGraph::Interval typicalStep() const;
    std::vector<PathPiece> typicalPath() const;
    // In order. The pieces fill the span, which the node ends.
    std::vector<PathPiece> pathTo(NodeId node, qint64 fromNs) const;

private:
    qint64 usualArrival(NodeId node) const;
    void run(const std::vector<std::pair<NodeId, qint64>> &earliest);
    void startAsItEnded();
    double meanNs(const ReplayGraph::Intervals &intervals) const;
    double recordedMeanNs(const ReplayGraph::Intervals &intervals) const;
    double paceNs(const ReplayGraph::Intervals &intervals) const;
    double hostPaceNs() const;

    const ReplayGraph &m_graph;
    int m_position;
    int m_measured;
    Change m_change;
    bool m_hasGraphs = false;
    bool m_hasNoSync = false;
    bool m_hasOverlap = false;
    bool m_hasNoStraggler = false;
    bool m_wasSettled = true;
    Outlook m_outlook = Outlook::Likely;
    std::vector<float> m_shares;
    std::vector<qint64> m_timesNs;
    qint64 m_longestQueueWaitNs = 0;
};

struct StepPrediction
{
    double stepTimeS = 0;
    double lowS = 0;
    double highS = 0;
};

StepPrediction predict(const Replay &replay);

} // namespace Layerscope
