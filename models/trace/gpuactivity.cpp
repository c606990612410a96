#include "gpuactivity.h"

namespace Layerscope {
namespace {

enum BusyRank { Computing, Communicating, Copying };

constexpr qint64 earliestNs = std::numeric_limits<qint64>::min();
constexpr qint64 latestNs = std::numeric_limits<qint64>::max();

std::vector<const TimelineEvent *> workInOrder(const Timeline &timeline, const QString &gpu)
{
    std::vector<const TimelineEvent *> work;
    for (const Lane &lane : timeline.lanes) {
        if (lane.kind != Lane::Kind::Stream || !(gpu.isEmpty() || lane.gpu == gpu))
            continue;
        for (const TimelineEvent &event : lane.events) {
            if (event.durationNs > 0)
                work.push_back(&event);
        }
    }
    if (!std::ranges::is_sorted(work, {}, &TimelineEvent::startNs))
        std::ranges::stable_sort(work, {}, &TimelineEvent::startNs);
    return work;
}

BusyRank rankOf(const EventLabel &label)
{
    if (label.kind == EventKind::Copy)
        return Copying;
    return label.category == KernelCategory::Communication ? Communicating : Computing;
}

} // namespace

GpuActivity::GpuActivity(const Timeline &timeline, const HostActivity &host, const QString &gpu)
    : m_timeline(timeline)
    , m_host(host)
{
    EventId lastLaunch = EventId::None;
    qint64 lastLaunchNs = earliestNs;
    for (const TimelineEvent *event : workInOrder(timeline, gpu)) {
        if (m_span.isEmpty()) {
            m_span = event->span();
            if (const TimeSpan before{knownSpan().startNs, m_span.startNs}; !before.isEmpty())
                m_gaps.push_back({before, event->link});
        }
        if (event->startNs > m_span.endNs) {
            m_gaps.push_back({{m_span.endNs, event->startNs}, event->link, lastLaunch});
        } else if (!m_gaps.empty() && m_gaps.back().span.endNs == event->startNs
                   && launchStart(event->link, latestNs)
                          < launchStart(m_gaps.back().launch, latestNs)) {
            m_gaps.back().launch = event->link;
        }
        if (const qint64 launchNs = launchStart(event->link, earliestNs); launchNs > lastLaunchNs) {
            lastLaunchNs = launchNs;
            lastLaunch = event->link;
        }
        m_span = m_span.united(event->span());
        m_busy.add(event->span(), rankOf(timeline.labelOf(*event)));
    }
    m_busy.close();
    if (const TimeSpan after{m_span.endNs, knownSpan().endNs};
        !after.isEmpty() && !m_span.isEmpty())
        m_gaps.push_back({after, EventId::None, lastLaunch});
}

qint64 GpuActivity::launchStart(EventId launch, qint64 otherwise) const
{
    return launch == EventId::None ? otherwise : m_timeline.event(launch).startNs;
}

Split GpuActivity::splitOf(TimeSpan window, Stalls *stalls) const
{
    std::array<qint64, 3> busyNs{};
    for (const Stretches::Stretch &stretch : m_busy.around(window))
        busyNs[stretch.rank] += stretch.span.within(window).lengthNs();
    Split split{double(busyNs[Computing]) / 1e9, double(busyNs[Communicating]) / 1e9,
                double(busyNs[Copying]) / 1e9};

    auto gap = std::ranges::partition_point(
        m_gaps, [=](const Gap &one) { return one.span.endNs <= window.startNs; });
    for (; gap != m_gaps.end() && gap->span.startNs < window.endNs; ++gap) {
        Split ofGap;
        explain(*gap, window, ofGap);
        for (size_t cause = 0; cause < idleCauseCount; ++cause) {
            split.gapsS[cause] += ofGap.gapsS[cause];
            if (stalls && ofGap.gapsS[cause] > (*stalls)[cause].timeS)
                (*stalls)[cause] = {gap->span, ofGap.gapsS[cause]};
        }
    }
    return split;
}

double GpuActivity::computeIn(TimeSpan window) const
{
    qint64 computeNs = 0;
    for (const Stretches::Stretch &stretch : m_busy.around(window))
        computeNs += stretch.rank == Computing ? stretch.span.within(window).lengthNs() : 0;
    return double(computeNs) / 1e9;
}

// Once a lost kernel has been launched, nobody knows what the GPU does.
TimeSpan GpuActivity::withoutLosses(TimeSpan idle, TimeSpan launchedIn, Split &split) const
{
    const auto lost = std::ranges::lower_bound(m_timeline.lostLaunchesNs, launchedIn.startNs);
    if (lost == m_timeline.lostLaunchesNs.end() || *lost >= launchedIn.endNs)
        return idle;
    split[IdleCause::Unrecorded] += idle.within({*lost, latestNs}).seconds();
    return idle.within({earliestNs, *lost});
}

void GpuActivity::explain(const Gap &gap, TimeSpan window, Split &split) const
{
    const TimeSpan idle = withoutLosses(
        gap.span.within(window),
        {launchStart(gap.earlierLaunch, gap.span.startNs), launchStart(gap.launch, gap.span.endNs)},
        split);
    const bool isOutsideWork = gap.span.within(m_span).isEmpty();
    if (isOutsideWork && m_timeline.stepsLane) {
        if (!idle.isEmpty())
            m_host.explain(idle, *m_timeline.stepsLane, *m_timeline.stepsLane, split);
        return;
    }
    if (gap.launch == EventId::None) {
        split[IdleCause::LaunchUnknown] += idle.seconds();
        return;
    }
    // Its start decides, since a blocking copy returns only after its own work.
    const TimelineEvent &launch = m_timeline.event(gap.launch);
    if (launch.startNs <= gap.span.startNs) {
        split[IdleCause::Queued] += idle.seconds();
        return;
    }
    split[IdleCause::AfterLaunch] += idle.within({launch.endNs(), latestNs}).seconds();
    if (const TimeSpan waiting = idle.within({earliestNs, launch.endNs()}); !waiting.isEmpty()) {
        const EventId other = gap.earlierLaunch == EventId::None ? gap.launch : gap.earlierLaunch;
        m_host.explain(waiting, m_timeline.laneIndexOf(gap.launch), m_timeline.laneIndexOf(other),
                       split);
    }
}

} // namespace Layerscope
