#pragma once

#include "fix.h"

#include <QSet>

namespace Layerscope {

// What the rules of fixes read of one rank. Times are per step, and a recording without steps is
// one. Without a graph it has only the trace's summary, on which some rules cannot judge.
class Evidence
{
public:
    struct Work
    {
        EventId id = EventId::None;
        const TimelineEvent *event = nullptr;
        const EventLabel *label = nullptr;
        float share = 0; // Its weight in a step; 0 outside the counted ones.

        double timeS() const { return share * event->span().seconds(); }
    };

    // Some GPU work, which a fix would replace.
    struct Selection
    {
        void add(const Work &work);
        // Their launches too, and the host's time between those that follow each other closely.
        void addWithHostTime(std::span<const Work> works, const Timeline &timeline);
        // No kernel takes under about 2 µs, however little it does.
        double leastShare() const { return 2e-6 * calls / timeS; }

        double timeS = 0;
        double calls = 0;
        QSet<int> layers;
        QString longestName;
        TimeSpan longest;
        std::vector<const Work *> works; // Of the counted steps. Empty without events.
        EventPick pick;
    };

    explicit Evidence(const RunView &run, const ReplayGraph *graph = nullptr, int position = 0);

    bool hasEvents() const { return graph != nullptr; }
    // These need events.
    const ReplayGraph::Rank &rank() const { return graph->ranks[position]; }
    const Timeline &timeline() const { return *rank().timeline; }
    // The nodes of the calls that the steps' own threads make, each with its start first.
    std::span<const ReplayGraph::Node> calls() const;
    TimeSpan spanOf(const ReplayGraph::Node &start) const;
    // The weight in a step of what the host begins then; 0 outside the counted ones.
    double shareOnHost(qint64 timeNs) const;
    // The same by the steps' time on the GPU, which the host runs ahead of.
    double shareInSteps(qint64 timeNs) const;
    double idleIn(TimeSpan span) const;
    // Where most of those spans of the host lie, by their weights. Empty if they are scattered.
    QString placeOf(const std::vector<std::pair<TimeSpan, double>> &spans) const;

    Selection kernels(const std::function<bool(const KernelTotal &)> &isWanted) const;
    // A finding about the selection, with its layers, its longest kernel and its place.
    Finding findingOn(const Selection &selection, const QString &text, Fix fix) const;
    Finding findingAt(std::optional<TimeSpan> moment, double stakeS, const QString &text,
                      Fix fix) const;
    std::optional<TimeSpan> longestStall(IdleCause cause) const;

    // "69.00 ms of each 175.8 ms step (39.2%)"
    QString describe(double partS) const;
    // "104 kernels a step"
    QString perStep(const QString &count) const;
    // The sentence, and then PyTorch's line for it unless the trace is of another framework.
    QString remedy(const QString &sentence, const QString &inPyTorch) const;
    bool isTraining() const { return run.conditions[Condition::Pass] == trainingPass; }

    const RunView run;
    const ReplayGraph *const graph;
    const int position;
    const std::shared_ptr<const TimelineSummary> summary;
    const MeanStep &step;
    const Split split; // Without a GPU, only the loader's time is in it.
    const bool hasSteps;
    std::vector<std::vector<Work>> streams; // Empty without events.

private:
    const std::vector<Step> m_steps;
};

// For new kernels. They leave `roofShare` of the time if they reach their roof, which few do.
Speedup towardsRoof(EventPick pick, double roofShare);
// Counts that are means over steps.
QString formatMeanCount(double count);

} // namespace Layerscope
