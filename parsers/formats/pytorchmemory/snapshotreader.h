#pragma once

#include "devicehistory.h"
#include "input.h"
#include "stackreader.h"
#include "tr.h"

namespace Layerscope::Snapshot {

// Reads the segments and events of a snapshot. `Node` is a Json or a Pickle::Node.
template<typename Node>
class Reader
{
public:
    // A pickle can refer to one list a million times, so its size limits how much is looked at.
    Reader(Input &input, qint64 mostRecords)
        : m_input(input)
        , m_recordsLeft(mostRecords)
    {}

    // The devices that hold or held anything. They are not yet analysed.
    std::vector<Memory::Use> read(const Node &root, bool isWhole)
    {
        m_isWhole = isWhole;
        // torch.cuda.memory_snapshot() returns only the segments.
        const Node segments = root.isArray() ? root : root["segments"];
        for (const Node &segment : segments.elements())
            readSegment(segment);
        qint64 device = 0;
        for (const Node &events : root["device_traces"].elements())
            readEvents(events, device++);

        std::vector<Memory::Use> uses;
        for (auto &[number, history] : m_devices) {
            Memory::Use use = std::move(history).finish(m_isWhole && segments.isArray());
            use.stacks = m_stacks.stacks();
            if (!use.allocations.empty() || !use.failures.empty() || !use.lastSegments.empty())
                uses.push_back(std::move(use));
        }
        m_stacks.stacks()->takeOwnersAsLayers();
        return uses;
    }

private:
    static constexpr qint64 largestBytes = qint64(1) << 46;
    static constexpr qint64 mostDevices = 1024;

    static std::optional<qint64> sizeIn(const Node &node)
    {
        const auto bytes = node.integer();
        return bytes >= 0 && bytes <= largestBytes ? bytes : std::nullopt;
    }

    static bool isOfPrivatePool(const Node &id)
    {
        return id.size() == 2 && std::ranges::any_of(id.elements(), [](const Node &part) {
                   return part.integer().value_or(0) != 0;
               });
    }

    // Whether to read it.
    bool take(const Node &record)
    {
        if (--m_recordsLeft < 0)
            throw ParseError(Tr::tr("the pickle repeats its parts more often than a snapshot can"));
        if (m_recordsLeft % 65'536 == 0)
            m_input.checkCancelled();
        return m_isWhole || !record.isCutOff();
    }

    void skip(const QString &cause)
    {
        m_input.reportLoss(cause);
        m_isWhole = false;
    }

    DeviceHistory &device(qint64 number)
    {
        return m_devices.try_emplace(number, number).first->second;
    }

    void readSegment(const Node &segment)
    {
        if (!take(segment))
            return;
        const auto number = segment["device"].integer();
        const auto address = segment["address"].integer();
        const auto bytes = sizeIn(segment["total_size"]);
        if (!address || !bytes || number.value_or(0) < 0 || number >= mostDevices)
            return skip(Tr::tr("a segment has no valid device, address or size, and was skipped"));
        DeviceHistory &history = device(number.value_or(0));
        history.addLastSegment(
            {quint64(*address), *bytes, quint64(segment["stream"].integer().value_or(0)),
             segment["segment_type"].utf8() == "small", segment["is_expandable"].integer() == 1,
             isOfPrivatePool(segment["segment_pool_id"])});
        // Blocks have had addresses only since late 2023. Older ones lie end to end.
        auto blockAddress = quint64(*address);
        for (const Node &block : segment["blocks"].elements()) {
            if (!take(block))
                return;
            const auto size = sizeIn(block["size"]);
            const std::string_view state = block["state"].utf8();
            if (!size || (state != "inactive" && !state.starts_with("active_")))
                return skip(Tr::tr("a block has no valid size or state, and was skipped"));
            blockAddress = quint64(sizeIn(block["address"]).value_or(qint64(blockAddress)));
            if (state != "inactive")
                history.addLastBlock(lastBlockOf(block, blockAddress, *size));
            blockAddress += quint64(*size);
        }
    }

    LastBlock lastBlockOf(const Node &block, quint64 address, qint64 size)
    {
        const Node history = block["history"];
        if (history.size() == 0)
            return {address, sizeIn(block["requested_size"]).value_or(size),
                    m_stacks.read(block["frames"])};
        const Node latest = history.elements().front();
        return {address, sizeIn(latest["real_size"]).value_or(size),
                m_stacks.read(latest["frames"])};
    }

    void readEvents(const Node &list, qint64 number)
    {
        if (take(list); list.size() == 0 || number >= mostDevices)
            return;
        const auto events = list.elements();
        const auto isAny = [&](const auto &test) { return std::ranges::any_of(events, test); };
        // A block is free for others only once that is completed, but either event may be left out.
        const std::string_view release =
            isAny([](const Node &event) { return event["action"].utf8() == "free_completed"; })
                ? "free_completed"
                : "free_requested";
        const bool hasStacks = isAny([](const Node &event) { return event["frames"].size() > 0; });
        std::optional<Memory::StackId> withoutFrames;

        DeviceHistory &history = device(number);
        history.reserve(list.size());
        for (const Node &record : events) {
            auto event = take(record) ? eventOf(record, release) : std::nullopt;
            if (!event)
                continue;
            if (event->action == Event::Action::Allocate || event->action == Event::Action::Fail) {
                const auto stack = m_stacks.read(record["frames"]);
                if (!stack && !withoutFrames)
                    withoutFrames = m_stacks.withoutFrames(hasStacks);
                event->stack = stack ? *stack : *withoutFrames;
            } else if (event->action == Event::Action::Release && hasStacks) {
                event->stage = m_stacks.stageOf(record["frames"]);
            }
            history.add(*event);
        }
    }

    // Nothing for one that changes no level.
    std::optional<Event> eventOf(const Node &record, std::string_view release)
    {
        using enum Event::Action;
        const std::string_view action = record["action"].utf8();
        Event event;
        if (action == release)
            event.action = Release;
        else if (action == "segment_alloc" || action == "segment_map")
            event.action = Reserve;
        else if (action == "segment_free" || action == "segment_unmap")
            event.action = Unreserve;
        else if (action == "oom")
            event.action = Fail;
        else if (action != "alloc" && !action.empty())
            return std::nullopt;

        const auto address = record[event.action == Fail ? "size" : "addr"].integer();
        const auto bytes = sizeIn(record["size"]);
        if (action.empty() || !address || !bytes) {
            skip(Tr::tr("an event has no valid action, address or size, and was skipped"));
            return std::nullopt;
        }
        event.timeUs = record["time_us"].integer();
        event.range = {quint64(*address), *bytes};
        if (event.action == Allocate || event.action == Release)
            return event;
        constexpr qint64 smallSegmentBytes = 2 << 20;
        event.range.stream = quint64(record["stream"].integer().value_or(0));
        event.range.isExpandable = action.ends_with("map");
        // The small pool grows by 2 MiB, and the large one by at least 10 MiB, in pages of 20.
        event.range.isSmall = event.range.isExpandable ? *bytes % (10 * smallSegmentBytes) != 0
                                                       : *bytes <= smallSegmentBytes;
        event.range.isPrivate = isOfPrivatePool(record["pool_id"]);
        event.deviceFreeBytes = sizeIn(record["device_free"]);
        return event;
    }

    Input &m_input;
    qint64 m_recordsLeft;
    bool m_isWhole = true;
    StackReader m_stacks;
    std::map<qint64, DeviceHistory> m_devices;
};

} // namespace Layerscope::Snapshot
