#pragma once

#include "parsecontext.h"
#include "timelinebuilder.h"

#include <QHash>

namespace Layerscope {

// Makes a run of a trace in which each piece of work names its layer: the timeline, and layers with
// their mean and spread over the steps.
class TracedRun
{
public:
    // It takes the setting "iterations" if there are no marks, and "step-kind" if they differ.
    TracedRun(std::vector<StepMark> marks, ParseContext &context);

    TimelineBuilder &timeline() { return m_timeline; }
    // What the work of one layer has in common. It becomes a layer once some of that counts, and a
    // measured cost is that of one call.
    int addPattern(Layer layer);
    // Counts work in the step that is at `whenNs`. Work of the same `call` as the last is one call.
    // Returns the layer, or -1 outside the steps.
    int count(int pattern, qint64 whenNs, qint64 durationNs, const QString &kernel = {},
              qint64 call = -1);
    // The steps are drawn in `stepLane`.
    void finish(Run &run, size_t stepLane) &&;

private:
    struct Row
    {
        Layer layer;
        int position = -1;

        qint64 calls = 0;
        qint64 lastCall = -1;
        std::vector<std::pair<int, qint64>> stepsNs; // A step may recur.
        QHash<QString, qint64> kernelsNs;
    };

    Layer layerOf(Row &row, int steps) const;

    std::vector<StepMark> m_marks;
    StepKind m_kind = StepKind::Plain;
    int m_steps = 0; // Of that kind.
    int m_iterations = 0;
    bool m_keepsEvents;
    QStringList m_notes;
    TimelineBuilder m_timeline;
    std::vector<Row> m_rows;
    std::vector<int> m_counted;
    qint64 m_outsideNs = 0;
};

// Those of one lane, in order, less any that begins within another.
std::vector<StepMark> withoutOverlaps(std::vector<StepMark> marks);
// Makes runs of one file that communicate the ranks of a job, in their order.
void numberAsRanks(const QList<Run *> &runs);

} // namespace Layerscope
