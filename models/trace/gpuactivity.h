#pragma once

#include "hostactivity.h"

namespace Layerscope {

// The gap of which most is due to one cause.
struct Stall
{
    TimeSpan gap;
    double timeS = 0;
};
using Stalls = std::array<Stall, idleCauseCount>; // By cause.

// When a GPU was busy with what, and why it was not. docs/formulas.md has the definitions.
class GpuActivity
{
public:
    // While nothing ran on any stream.
    struct Gap
    {
        TimeSpan span;
        EventId launch = EventId::None; // Of the work that ends it.
        EventId earlierLaunch = EventId::None; // The latest of the work before it.
    };

    // Of all the timeline's GPUs together, unless one is named.
    GpuActivity(const Timeline &timeline, const HostActivity &host, const QString &gpu = {});

    // From the first start to the last end. Empty if no work took any time.
    TimeSpan span() const { return m_span; }
    // The span and the steps: all the time in which the GPU is known to be busy or idle.
    TimeSpan knownSpan() const { return m_span.united(m_timeline.stepsSpan.value_or(m_span)); }
    const std::vector<Gap> &gaps() const { return m_gaps; }
    // It replaces the stalls that the window has longer ones for.
    Split splitOf(TimeSpan window, Stalls *stalls = nullptr) const;
    double computeIn(TimeSpan window) const;
    void explain(const Gap &gap, TimeSpan window, Split &split) const;

private:
    qint64 launchStart(EventId launch, qint64 otherwise) const;
    TimeSpan withoutLosses(TimeSpan idle, TimeSpan launchedIn, Split &split) const;

    const Timeline &m_timeline;
    const HostActivity &m_host;
    Stretches m_busy;
    std::vector<Gap> m_gaps;
    TimeSpan m_span;
};

} // namespace Layerscope
