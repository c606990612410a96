#include "memorycharts.h"

#include "bandlevels.h"
#include "colors.h"
#include "memorywording.h"
#include "notices.h"
#include "pythonframes.h"
#include "segmentlayout.h"
#include "tr.h"

#include <numeric>

namespace Layerscope::Memory {
namespace {

const QColor freeColor(128, 128, 128, 55);
const QColor otherColor(0x999999);

QColor purposeColor(Purpose purpose)
{
    constexpr std::array colors = {0, 5, 1, 2, 3};
    return purpose == Purpose::Unclassified ? otherColor : categoryColor(colors[size_t(purpose)]);
}

// The few owners that get a colour of their own, in the order of their bands.
class LeadingOwners
{
public:
    explicit LeadingOwners(const Use &use)
        : m_stacks(*use.stacks)
    {
        constexpr size_t most = 7;
        const std::vector<History> histories = historiesOf(use);
        m_owners.resize(histories.size());
        std::iota(m_owners.begin(), m_owners.end(), 0);
        const Leak *leak = notableLeak(use);
        std::ranges::stable_sort(m_owners, std::greater(), [&](int owner) {
            return std::pair(leak && leak->owner == owner, histories[owner].highestBytes);
        });
        m_owners.resize(std::min(m_owners.size(), most));
        std::erase_if(m_owners, [&](int owner) {
            return histories[owner].highestBytes
                   <= (leak && leak->owner == owner ? 0 : 0.005 * use.peakBytes());
        });
        // What lives longest lies lowest, where it does not ride on the others' waves.
        std::ranges::stable_sort(m_owners, std::greater(), [&](int owner) {
            return histories[owner].byteTicks / histories[owner].allocatedBytes;
        });
        m_bands.assign(histories.size(), count());
        for (int band = 0; band < count(); ++band)
            m_bands[m_owners[band]] = band;
    }

    int count() const { return int(m_owners.size()); }
    // The others share the band `count()`.
    int bandOf(StackId stack) const { return m_bands[m_stacks[stack].owner]; }

    // One for each band.
    QList<ChartSeries> series(ChartSeries::Style style) const
    {
        QList<ChartSeries> all;
        for (const int owner : m_owners)
            all += {shortened(m_stacks.owners()[owner].name, 56), style,
                    categoryColor(int(all.size()))};
        return all << ChartSeries{all.isEmpty() ? Tr::tr("Allocated") : Tr::tr("Other owners"),
                                  style, otherColor};
    }

private:
    struct History
    {
        double bytes = 0;
        double highestBytes = 0;
        double allocatedBytes = 0;
        double byteTicks = 0;
    };

    static std::vector<History> historiesOf(const Use &use)
    {
        std::vector<History> histories(use.stacks->owners().size());
        if (!use.hasLifetimes)
            return histories;
        double olderBytes = use.levels.front().allocatedBytes;
        for (const Allocation &block : use.allocations) {
            History &history = histories[use.stackOf(block).owner];
            history.allocatedBytes += double(block.bytes);
            history.byteTicks +=
                double(block.bytes) * (std::min(block.end, use.lastTick() + 1) - block.begin);
            if (block.begin == 0) {
                history.highestBytes = history.bytes += double(block.bytes);
                olderBytes -= double(block.bytes);
            }
        }
        History &older = histories[(*use.stacks)[StackId::BeforeRecording].owner];
        older.highestBytes += olderBytes;
        older.allocatedBytes += olderBytes;
        older.byteTicks += olderBytes * (use.lastTick() + 1);
        for (Tick tick = 1; tick <= use.lastTick(); ++tick) {
            if (use.levels[tick].allocation == Use::Level::noAllocation)
                continue;
            const Allocation &block = use.allocations[use.levels[tick].allocation];
            History &history = histories[use.stackOf(block).owner];
            history.bytes += double(block.begin == tick ? block.bytes : -block.bytes);
            history.highestBytes = std::max(history.highestBytes, history.bytes);
        }
        return histories;
    }

    const CallStacks &m_stacks;
    std::vector<int> m_owners;
    std::vector<int> m_bands; // By owner.
};

ChartSeries marksOf(const State &state, const BandLevels &levels)
{
    const Use &use = *state.use;
    ChartSeries marks{.style = ChartSeries::Points};
    const auto mark = [&](Tick tick, double bytes, const QString &text, bool isChosen) {
        marks.points +=
            ChartPoint{.x = levels.xOf(tick),
                       .y = bytes,
                       .label = text,
                       .accent = isChosen ? ChartPoint::Accent::Best : ChartPoint::Accent::None};
    };
    const std::optional<OutOfMemory> &oom = state.outOfMemory;
    if (oom)
        mark(oom->failure.tick, oom->allocatedBytes + oom->failure.requestedBytes,
             Tr::tr("No room for %1").arg(formatBytes(oom->failure.requestedBytes)), false);
    mark(use.peak, use.peakBytes(), Tr::tr("Peak, %1").arg(formatBytes(use.peakBytes())),
         state.tick == use.peak);
    if (state.tick != use.peak)
        mark(state.tick, state.bytes(), formatBytes(state.bytes()), true);
    return marks;
}

ChartSpec bandsChart(const State &state, const Caption &caption, QList<ChartSeries> bands,
                     int older, const std::function<int(const Allocation &)> &bandOf)
{
    const Use &use = *state.use;
    const auto levels = std::make_shared<const BandLevels>(state.use, bands.size(), older, bandOf);
    std::vector<bool> isUsed(bands.size());
    isUsed[older] =
        !use.hasLifetimes || (use.levels.front().allocatedBytes > 0 && state.run.trace());
    for (const Allocation &block : use.allocations)
        isUsed[bandOf(block)] = true;
    bands += {use.peakReservedBytes ? Tr::tr("Reserved, but free") : QString(), ChartSeries::Band,
              freeColor};

    ChartSpec spec{
        caption,
        use.hasTimes ? ChartAxis{Tr::tr("Time since the recording began"), Unit::Seconds}
                     : ChartAxis{Tr::tr("Event of the allocator"), Unit::Count},
        {use.extent == Use::Extent::Growth ? Tr::tr("Growth of memory") : Tr::tr("Memory"),
         Unit::Bytes},
        bands + QList{marksOf(state, *levels)}};
    for (size_t band = 0; band < isUsed.size(); ++band) {
        if (!isUsed[band])
            spec.series[qsizetype(band)].name.clear();
    }
    spec.inView = {{levels->endX(), use.peakReservedBytes.value_or(0)}};
    spec.bands.slices = std::bind_front(&BandLevels::slices, levels);
    spec.bands.toolTip = [levels, bands](qint64 tick, qsizetype band) {
        const ChartBands::Tops tops = levels->topsAt(Tick(tick));
        return Tr::tr("%1: %2\nAllocated in all: %3")
            .arg(bands[band].name, formatBytes(tops[band] - (band > 0 ? tops[band - 1] : 0)),
                 formatBytes(tops[tops.size() - 2]));
    };
    return spec;
}

QString describeSegment(const Segment &segment, bool namesStream)
{
    QString text = formatBytes(double(segment.bytes));
    if (namesStream)
        text = Tr::tr("%1, stream %2").arg(text, QString::number(segment.stream));
    return segment.isPrivate ? Tr::tr("%1, private pool").arg(text) : text;
}

} // namespace

ChartSpec ownersChart(const State &state, const Caption &caption)
{
    const LeadingOwners owners(*state.use);
    return bandsChart(state, caption, owners.series(ChartSeries::Band),
                      owners.bandOf(StackId::BeforeRecording),
                      [&](const Allocation &block) { return owners.bandOf(block.stack); });
}

ChartSpec purposesChart(const State &state, const Caption &caption)
{
    // What is unclassified is mostly older than the recording, and so lies lowest.
    const auto bandOf = [](Purpose purpose) { return int((size_t(purpose) + 1) % purposeCount); };
    QList<ChartSeries> bands(purposeCount);
    for (size_t index = 0; index < purposeCount; ++index)
        bands[bandOf(Purpose(index))] = {purposeTitle(Purpose(index)), ChartSeries::Band,
                                         purposeColor(Purpose(index))};
    ChartSpec spec = bandsChart(state, caption, bands, bandOf(Purpose::Unclassified),
                                [=](const Allocation &block) { return bandOf(block.purpose); });
    spec.caption.title = Tr::tr("Memory by purpose: %1").arg(state.run.label);
    spec.caption.notices += Tr::tr("Purposes are inferred from stacks and lifetimes.");
    return spec;
}

ChartSpec flameChart(const State &state, const StackTree &tree, const Caption &caption)
{
    ChartSpec spec{caption, {Tr::tr("Memory that is alive"), Unit::Bytes}};
    spec.caption.title = Tr::tr("Memory by stack: %1").arg(state.run.label);
    if (tree.nodes.size() < 2)
        return spec;
    spec.caption.notices += Tr::tr("A colour is the inferred purpose of most of a frame’s memory.");
    for (size_t index = 0; index < purposeCount; ++index)
        spec.series +=
            {purposeTitle(Purpose(index)), ChartSeries::Blocks, purposeColor(Purpose(index))};
    for (const FlameBox &box : drawnFlameBoxes(tree.nodes)) {
        const Holding &holding = tree.holdings[box.node];
        ChartSeries &series = spec.series[qsizetype(holding.purpose())];
        series.points +=
            ChartPoint{.x = holding.bytes,
                       .y = double(box.depth),
                       .toolTip = QString("%1\n%2 · %3")
                                      .arg(tree.names[box.node], formatBytes(holding.bytes),
                                           formatShare(holding.bytes / tree.nodes.front().size)),
                       .label = describeFrame(tree.names[box.node]),
                       .layers = {state.run.id, holding.layers},
                       .start = box.start,
                       .color = series.color};
        spec.y.categories.resize(std::max<qsizetype>(spec.y.categories.size(), box.depth + 1));
    }
    spec.series.removeIf([](const ChartSeries &series) { return series.points.isEmpty(); });
    return spec;
}

ChartSpec segmentsChart(const State &state, Tick tick, const Caption &caption)
{
    const Use &use = *state.use;
    ChartSpec spec{caption, {Tr::tr("Place in the segment"), Unit::Bytes}};
    spec.caption.title = Tr::tr("Memory segments: %1").arg(state.run.label);
    std::vector<SegmentLayout> layouts = segmentsAt(use, tick);
    if (layouts.empty()) {
        spec.caption.notices += Tr::tr("Only a whole memory snapshot has segments to draw.");
        return spec;
    }
    std::ranges::stable_sort(layouts, std::greater(), [](const SegmentLayout &layout) {
        return std::pair(layout.freeBytes, layout.segment.bytes);
    });
    const LeadingOwners owners(use);
    spec.series = owners.series(ChartSeries::Blocks);
    spec.series += {Tr::tr("Free"), ChartSeries::Blocks, freeColor};
    const bool isOfFailure = state.outOfMemory && state.outOfMemory->failure.tick == tick;
    if (isOfFailure) {
        const Failure &failure = state.outOfMemory->failure;
        const QString text =
            formatBytes(failure.requestedBytes) + " · " + use.stacks->ownerOf(failure.stack).name;
        spec.series +=
            {{},
             ChartSeries::Blocks,
             {},
             {{.x = failure.requestedBytes,
               .toolTip = text,
               .label = text,
               .layers = {state.run.id, layersOfOwner(use, (*use.stacks)[failure.stack].owner)},
               .color = QColor(0xEE3311)}}};
        spec.y.categories += Tr::tr("Wanted");
    }
    spec.caption.notices +=
        (isOfFailure ? Tr::tr("The rows are the segments when the allocation failed, with the most "
                              "free memory first.")
         : tick == use.peak
             ? Tr::tr("The rows are the segments at the peak, with the most free memory first.")
             : Tr::tr("The rows are the segments at the chosen moment, with the most free memory "
                      "first."));
    const bool hasStreams = std::ranges::any_of(layouts, [&](const SegmentLayout &layout) {
        return layout.segment.stream != layouts.front().segment.stream;
    });
    spec.y.allCategories = spec.y.categories.size() + std::ssize(layouts);
    layouts.resize(std::min<size_t>(layouts.size(), mostCategories));
    for (const SegmentLayout &layout : layouts) {
        for (const auto &[offset, bytes, stack] : layout.pieces) {
            ChartSeries &series = spec.series[stack ? owners.bandOf(*stack) : owners.count() + 1];
            const int layer = stack ? (*use.stacks)[*stack].layer : -1;
            const QString text = stack ? use.stacks->ownerOf(*stack).name
                                       : Tr::tr("%1 free").arg(formatBytes(double(bytes)));
            series.points +=
                ChartPoint{.x = double(bytes),
                           .y = double(spec.y.categories.size()),
                           .toolTip = stack ? text + '\n' + formatBytes(double(bytes)) : text,
                           .label = stack ? QString() : text,
                           .layers = {state.run.id, layer < 0 ? QList<int>() : QList{layer}},
                           .start = double(offset),
                           .color = series.color};
        }
        spec.y.categories += describeSegment(layout.segment, hasStreams);
    }
    spec.series.removeIf([](const ChartSeries &series) { return series.points.isEmpty(); });
    return spec;
}

} // namespace Layerscope::Memory
