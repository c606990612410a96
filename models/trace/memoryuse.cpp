#include "memoryuse.h"

#include <QHash>
#include <map>
#include <set>
#include <span>

namespace Layerscope {
namespace {

// Follows each thread through time, to tell what is open there.
class OwnerFinder
{
public:
    using Key = std::pair<int, qint64>; // A layer, or else -1 and a label.

    explicit OwnerFinder(const Timeline &timeline)
        : m_timeline(timeline)
        , m_threads(timeline.lanes.size())
    {}

    // In the order of time.
    Key ownerOf(const MemoryEvent &event)
    {
        if (event.lane < 0)
            return {-1, -1};
        const std::vector<TimelineEvent> &events = m_timeline.lanes[event.lane].events;
        auto &[next, open] = m_threads[event.lane];
        const auto closeBefore = [&open = open](qint64 timeNs) {
            while (!open.empty() && open.back()->endNs() < timeNs)
                open.pop_back();
        };
        for (; next < events.size() && events[next].startNs <= event.timeNs; ++next) {
            closeBefore(events[next].startNs + 1);
            // Only the outermost operator counts, as for layers.
            const bool isOutermost =
                open.empty()
                || (open.back()->layer < 0
                    && (events[next].layer >= 0
                        || m_timeline.labelOf(*open.back()).kind != EventKind::Operator));
            if (isOutermost)
                open.push_back(&events[next]);
        }
        closeBefore(event.timeNs);
        if (open.empty())
            return {-1, -1};
        return open.back()->layer >= 0 ? Key(open.back()->layer, -1) : Key(-1, open.back()->label);
    }

    MemoryUse::Owner describe(Key key) const
    {
        return {key.first, key.second < 0 ? QString() : m_timeline.labels[key.second].name};
    }

private:
    const Timeline &m_timeline;
    std::vector<std::pair<size_t, std::vector<const TimelineEvent *>>> m_threads;
};

std::vector<MemoryUse::Holding> holdingsAfter(std::span<const MemoryEvent> events,
                                              const std::vector<OwnerFinder::Key> &owners,
                                              const OwnerFinder &finder)
{
    QHash<qint64, size_t> alive; // By address.
    for (size_t index = 0; index < events.size(); ++index) {
        if (events[index].bytes > 0)
            alive.insert(events[index].address, index);
        else
            alive.remove(events[index].address);
    }
    std::map<OwnerFinder::Key, MemoryUse::Holding> byOwner;
    for (const size_t index : std::as_const(alive)) {
        MemoryUse::Holding &holding = byOwner[owners[index]];
        holding.bytes += double(events[index].bytes);
        ++holding.blocks;
    }
    std::vector<MemoryUse::Holding> holdings;
    holdings.reserve(byOwner.size());
    for (const auto &[key, holding] : byOwner)
        holdings.push_back({finder.describe(key), holding.bytes, holding.blocks});
    std::ranges::stable_sort(holdings, std::greater(), &MemoryUse::Holding::bytes);
    return holdings;
}

std::vector<MemoryUse::Sample> thinned(const std::vector<MemoryUse::Sample> &samples)
{
    constexpr size_t mostBuckets = 1000;
    const size_t size = 1 + samples.size() / mostBuckets;
    std::vector<MemoryUse::Sample> kept;
    for (size_t first = 0; first < samples.size(); first += size) {
        const std::span bucket =
            std::span(samples).subspan(first, std::min(size, samples.size() - first));
        // The last one is the level that lasts until the next bucket.
        const std::set chosen = {
            std::ranges::min_element(bucket, {}, &MemoryUse::Sample::allocatedBytes),
            std::ranges::max_element(bucket, {}, &MemoryUse::Sample::allocatedBytes),
            std::ranges::max_element(bucket, {}, &MemoryUse::Sample::reservedBytes),
            bucket.end() - 1};
        for (const auto &sample : chosen)
            kept.push_back(*sample);
    }
    return kept;
}

} // namespace

MemoryUse memoryUseOf(const std::vector<MemoryEvent> &events, const Timeline &timeline,
                      std::vector<LayerMemory> &layers)
{
    const auto lack = [&](qint64 MemoryEvent::*member) {
        return std::ranges::count(events, MemoryEvent::unknown, member) > 0;
    };
    MemoryUse use{.isGrowth = lack(&MemoryEvent::allocatedBytes)};
    OwnerFinder finder(timeline);
    std::vector<OwnerFinder::Key> owners;
    std::vector<MemoryUse::Sample> samples;
    double level = 0;
    for (const MemoryEvent &event : events) {
        const int layer = owners.emplace_back(finder.ownerOf(event)).first;
        level = use.isGrowth ? level + double(event.bytes) : double(event.allocatedBytes);
        samples.push_back(
            {event.timeNs, level, double(std::max<qint64>(event.reservedBytes, 0)), layer});
        if (event.reservedBytes > 0) // The host's allocator reserves nothing.
            use.peakReservedBytes =
                std::max(use.peakReservedBytes, std::optional(double(event.reservedBytes)));
        if (layer >= 0) {
            layers[layer].allocatedBytes += double(std::max<qint64>(event.bytes, 0));
            layers[layer].keptBytes += double(event.bytes);
        }
    }
    // A recording that begins with a release may have its peak before that.
    use.startBytes = std::max(samples.front().allocatedBytes - double(events.front().bytes), 0.0);
    const size_t peak =
        std::ranges::max_element(samples, {}, &MemoryUse::Sample::allocatedBytes) - samples.begin();
    const bool peaksAtStart = use.startBytes > samples[peak].allocatedBytes;
    use.peakBytes = std::max(samples[peak].allocatedBytes, use.startBytes);
    use.peakNs = samples[peaksAtStart ? 0 : peak].timeNs;
    if (!peaksAtStart)
        use.peakOwner = finder.describe(owners[peak]);
    if (!lack(&MemoryEvent::address))
        use.holdings =
            holdingsAfter(std::span(events).first(peaksAtStart ? 0 : peak + 1), owners, finder);
    if (peaksAtStart)
        samples.insert(samples.begin(),
                       {use.peakNs, use.startBytes, samples.front().reservedBytes});
    use.samples = thinned(samples);
    return use;
}

} // namespace Layerscope
