#include "hostchains.h"

namespace Layerscope {
namespace {

qint64 startOf(const HostCall &call)
{
    return call.span.startNs;
}

std::vector<HostChain> launchingThreads(const Timeline &timeline)
{
    std::vector<bool> waits;
    waits.reserve(timeline.labels.size());
    for (const EventLabel &label : timeline.labels)
        waits.push_back(label.kind == EventKind::Synchronising || waitsForWholeGpu(label));
    std::vector<HostChain> threads;
    for (size_t index = 0; index < timeline.lanes.size(); ++index) {
        const Lane &lane = timeline.lanes[index];
        if (lane.kind != Lane::Kind::Thread)
            continue;
        HostChain thread{{index}};
        bool launches = false;
        for (size_t position = 0; position < lane.events.size(); ++position) {
            const TimelineEvent &event = lane.events[position];
            const bool isLaunch = event.link != EventId::None
                                  && timeline.event(event.link).link == lane.idAt(position);
            const bool isInner =
                !thread.calls.empty() && event.startNs < thread.calls.back().span.endNs;
            if (isLaunch || (waits[event.label] && !isInner))
                thread.calls.push_back({event.span(), lane.idAt(position)});
            launches = launches || isLaunch;
        }
        if (launches || index == timeline.stepsLane)
            threads.push_back(std::move(thread));
    }
    std::ranges::stable_sort(threads, std::greater(), [&](const HostChain &thread) {
        return std::pair(thread.lanes.front() == timeline.stepsLane, thread.calls.size());
    });
    return threads;
}

// Threads that run side by side interrupt each other's calls all the time.
bool takesTurns(const HostChain &thread, const HostChain &chain, size_t stepCount)
{
    size_t turns = 0;
    size_t overlaps = 0;
    auto last = chain.calls.end();
    for (const HostCall &call : thread.calls) {
        const auto next = std::ranges::lower_bound(chain.calls, call.span.startNs, {}, startOf);
        turns += std::exchange(last, next) != next;
        overlaps += (next != chain.calls.end() && next->span.startNs < call.span.endNs)
                    || (next != chain.calls.begin() && (next - 1)->span.endNs > call.span.startNs);
    }
    const size_t calls = thread.calls.size();
    return 20 * overlaps <= calls && (turns <= stepCount + 1 || 4 * turns <= calls);
}

void addCalls(HostChain &chain, const std::vector<HostCall> &calls)
{
    const auto added = chain.calls.insert(chain.calls.end(), calls.begin(), calls.end());
    std::ranges::inplace_merge(chain.calls, added, {}, startOf);
}

} // namespace

bool waitsForWholeGpu(const EventLabel &label)
{
    return label.isApiCall
           && (label.name.contains(u"DeviceSynchronize") || label.name.contains(u"CtxSynchronize")
               || label.name.endsWith(u"Free"));
}

std::vector<HostChain> hostChainsOf(const Timeline &timeline, const std::vector<qint64> &bordersNs,
                                    size_t stepCount)
{
    // Each merge takes as long as the chain is, so their number is bounded.
    constexpr size_t mostTakingTurns = 16;
    std::vector<HostChain> chains(1);
    for (HostChain &thread : launchingThreads(timeline)) {
        if (HostChain &main = chains.front();
            main.lanes.size() < mostTakingTurns
            && (main.lanes.empty() || takesTurns(thread, main, stepCount))) {
            main.lanes.push_back(thread.lanes.front());
            addCalls(main, thread.calls);
        } else {
            chains.push_back(std::move(thread));
        }
    }
    std::vector<HostCall> borders;
    borders.reserve(bordersNs.size());
    for (const qint64 timeNs : bordersNs)
        borders.push_back({{timeNs, timeNs}});
    std::ranges::sort(borders, {}, startOf);
    addCalls(chains.front(), borders);

    QHash<QString, size_t> frames;
    for (size_t index = 0; index < timeline.lanes.size(); ++index) {
        if (timeline.lanes[index].kind == Lane::Kind::Python)
            frames[timeline.lanes[index].name] = index;
    }
    for (HostChain &chain : chains) {
        for (size_t index = 1; index < chain.calls.size(); ++index) {
            qint64 &endNs = chain.calls[index - 1].span.endNs;
            endNs = std::min(endNs, chain.calls[index].span.startNs);
        }
        for (const size_t lane : std::vector(chain.lanes)) {
            if (const auto found = frames.constFind(timeline.lanes[lane].name);
                found != frames.cend())
                chain.lanes.push_back(*found);
        }
    }
    return chains;
}

} // namespace Layerscope
