#include "segmentlayout.h"

#include <map>
#include <ranges>

namespace Layerscope::Memory {
namespace {

// Expandable segments are mapped and unmapped in parts, so ranges merge and split.
class ReservedRanges
{
public:
    const std::map<quint64, Segment> &byAddress() const { return m_segments; }

    void add(Segment added)
    {
        remove(added);
        const auto joins = [&](const Segment &other) {
            return added.isExpandable && other.isExpandable && other.stream == added.stream
                   && other.bytes < mostBytes;
        };
        // A neighbour knows the pool better than an event does.
        if (const auto next = m_segments.find(added.endAddress());
            next != m_segments.end() && joins(next->second)) {
            added = withRange(next->second, added.address, next->second.endAddress());
            m_segments.erase(next);
        }
        if (const auto next = m_segments.lower_bound(added.address); next != m_segments.begin()) {
            const Segment &previous = std::prev(next)->second;
            if (previous.endAddress() == added.address && joins(previous))
                added = withRange(previous, previous.address, added.endAddress());
        }
        if (added.endAddress() > added.address)
            m_segments[added.address] = added;
    }

    void remove(const Segment &gone)
    {
        auto next = m_segments.upper_bound(gone.address);
        if (next != m_segments.begin() && std::prev(next)->second.endAddress() > gone.address)
            --next;
        while (next != m_segments.end() && next->first < gone.endAddress()) {
            const Segment cut = next->second;
            next = m_segments.erase(next);
            if (cut.address < gone.address)
                m_segments[cut.address] = withRange(cut, cut.address, gone.address);
            if (cut.endAddress() > gone.endAddress())
                m_segments[gone.endAddress()] = withRange(cut, gone.endAddress(), cut.endAddress());
        }
    }

private:
    static constexpr qint64 mostBytes = qint64(1) << 50; // So that no sum overflows.

    static Segment withRange(Segment segment, quint64 address, quint64 endAddress)
    {
        segment.address = address;
        segment.bytes = qint64(endAddress - address);
        return segment;
    }

    std::map<quint64, Segment> m_segments;
};

// The allocator rounds a request up to 512 bytes. In a large segment that cannot expand, it splits
// off no remainder of 1 MiB or less.
void addFreePiece(SegmentLayout &layout, qint64 endOffset)
{
    const qint64 offset =
        layout.pieces.empty() ? 0 : layout.pieces.back().offset + layout.pieces.back().bytes;
    const qint64 bytes = endOffset - offset;
    const bool isPadding =
        bytes < 512
        || (!layout.segment.isSmall && !layout.segment.isExpandable && bytes <= 1 << 20);
    if (isPadding && !layout.pieces.empty()) {
        layout.pieces.back().bytes += bytes;
    } else if (bytes > 0) {
        layout.pieces.push_back({offset, bytes});
        layout.freeBytes += bytes;
        layout.largestFreeBytes = std::max(layout.largestFreeBytes, bytes);
    }
}

} // namespace

std::vector<SegmentLayout> segmentsAt(const Use &use, Tick tick)
{
    ReservedRanges ranges;
    for (const Segment &segment : use.lastSegments)
        ranges.add(segment);
    for (const SegmentChange &change : std::views::reverse(use.segmentChanges)) {
        if (change.tick <= tick)
            break;
        if (change.isRelease)
            ranges.add(change.segment);
        else
            ranges.remove(change.segment);
    }

    std::vector<const Allocation *> blocks;
    for (const Allocation &block : use.allocations) {
        if (block.isAliveAt(tick))
            blocks.push_back(&block);
    }
    std::ranges::sort(blocks, {}, &Allocation::address);
    std::vector<SegmentLayout> layouts;
    for (const Segment &segment : ranges.byAddress() | std::views::values) {
        SegmentLayout &layout = layouts.emplace_back(SegmentLayout{segment});
        for (auto block =
                 std::ranges::lower_bound(blocks, segment.address, {}, &Allocation::address);
             block != blocks.end() && (*block)->address < segment.endAddress(); ++block) {
            const auto offset = qint64((*block)->address - segment.address);
            addFreePiece(layout, offset);
            layout.pieces.push_back(
                {offset, std::min(((*block)->bytes + 511) / 512 * 512, segment.bytes - offset),
                 (*block)->stack});
        }
        addFreePiece(layout, segment.bytes);
    }
    return layouts;
}

} // namespace Layerscope::Memory
