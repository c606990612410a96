#include "colors.h"
#include "tr.h"
#include "tracecolors.h"
#include "whatifcharts.h"
#include "whatifwording.h"

namespace Layerscope {
namespace {

using NodeId = ReplayGraph::NodeId;

QColor colorOf(PathSide side)
{
    switch (side) {
    case PathSide::Gpu: return kernelColor(KernelCategory::Matmul);
    case PathSide::Communication: return kernelColor(KernelCategory::Communication);
    case PathSide::Host: return idleColor(IdleCause::Operators);
    case PathSide::Loader: return categoryColor(0); // Far from the host's, even when pale.
    case PathSide::Gap: break;
    }
    return idleColor(IdleCause::Unrecorded);
}

// Draws one replay's typical step. Pieces too short to see are pooled into blocks as long as they
// are together, so that a stream looks as busy as it is.
class StepDrawing
{
public:
    StepDrawing(ChartSpec &spec, const WhatIf &result, const Replay &replay)
        : m_spec(spec)
        , m_result(result)
        , m_replay(replay)
        , m_graph(replay.graph())
        , m_rank(m_graph.ranks[replay.measuredRank()])
        , m_window(replay.spanOf(replay.typicalStep()))
        , m_grainNs(qint64(result.stepTimeS() * 1e9 / 200))
    {}

    void draw(const QString &title, const std::vector<size_t> &streams)
    {
        beginRow(title);
        for (const PathPiece &piece : m_replay.typicalPath())
            add(piece.span, sideOf(m_graph, piece));
        beginRow(Tr::tr("host"));
        for (NodeId node = m_rank.chains.front().first; node < m_rank.chains.front().end; ++node) {
            for (const ReplayGraph::Link &link : m_graph.linksTo(node)) {
                if (link.kind != ReplayGraph::Link::Kind::Host)
                    continue;
                const TimeSpan span{m_replay.timeOf(link.from), m_replay.arrivalBy(link)};
                if (!span.within(m_window).isEmpty())
                    add(span, sideOf(m_graph, {span, &link}));
            }
        }
        for (const size_t stream : streams) {
            const Lane &lane = m_rank.timeline->lanes[stream];
            beginRow(lane.name);
            for (size_t index = 0; index < lane.events.size(); ++index) {
                const NodeId start = m_rank.firstNodes[stream] + NodeId(2 * index);
                add(m_replay.spanOf({start, start + 1}),
                    m_graph.nodes[start].isCollective ? PathSide::Communication : PathSide::Gpu);
            }
        }
        flush();
    }

    // The few that work longest in this step.
    std::vector<size_t> busiestStreams() const
    {
        constexpr size_t mostStreams = 3;
        std::vector<std::pair<qint64, size_t>> busy;
        for (size_t stream = 0; stream < m_rank.firstNodes.size(); ++stream) {
            const Lane &lane = m_rank.timeline->lanes[stream];
            qint64 busyNs = 0;
            for (size_t index = 0; index < lane.events.size() && lane.kind == Lane::Kind::Stream;
                 ++index) {
                const NodeId start = m_rank.firstNodes[stream] + NodeId(2 * index);
                busyNs += m_replay.spanOf({start, start + 1}).within(m_window).lengthNs();
            }
            if (busyNs > m_grainNs)
                busy.emplace_back(busyNs, stream);
        }
        std::ranges::sort(busy, std::greater());
        std::vector<size_t> streams;
        for (size_t index = 0; index < std::min(busy.size(), mostStreams); ++index)
            streams.push_back(busy[index].second);
        return streams;
    }

private:
    void beginRow(const QString &name)
    {
        flush();
        m_spec.y.categories += name;
    }

    void add(TimeSpan span, PathSide side)
    {
        span = span.within(m_window);
        if (span.isEmpty())
            return;
        if (span.endNs - m_poolStartNs > m_grainNs)
            flush();
        if (std::ranges::max(m_pooledNs) == 0)
            m_poolStartNs = span.startNs;
        m_pooledNs[size_t(side)] += span.lengthNs();
    }

    void flush()
    {
        double startS = double(m_poolStartNs - m_window.startNs) / 1e9;
        const auto row = double(m_spec.y.categories.size() - 1);
        for (size_t side = 0; side < pathSideCount; ++side) {
            const double lengthS = double(std::exchange(m_pooledNs[side], 0)) / 1e9;
            if (lengthS == 0)
                continue;
            QList<ChartPoint> &blocks = m_spec.series[qsizetype(side)].points;
            const bool goesOn =
                !blocks.isEmpty() && blocks.last().y == row
                && startS - blocks.last().start - blocks.last().x < double(m_grainNs) / 1e10;
            if (!goesOn)
                blocks += {.y = row, .layers = {m_result.run.id}, .start = startS};
            ChartPoint &block = blocks.last();
            startS += lengthS;
            block.x = startS - block.start;
            const bool isPredicted = &m_replay != &m_result.recorded->replay;
            block.color = mixed(colorOf(PathSide(side)), Qt::white, isPredicted ? 0.35 : 0);
            block.toolTip = pathSideText(PathSide(side)) + '\n'
                            + (isPredicted ? Tr::tr("about %1").arg(formatPredicted(block.x))
                                           : formatTime(block.x));
        }
    }

    ChartSpec &m_spec;
    const WhatIf &m_result;
    const Replay &m_replay;
    const ReplayGraph &m_graph;
    const ReplayGraph::Rank &m_rank;
    TimeSpan m_window;
    qint64 m_grainNs;
    qint64 m_poolStartNs = 0;
    std::array<qint64, pathSideCount> m_pooledNs{};
};

} // namespace

ChartSpec replayChart(const WhatIf &result, const Caption &caption)
{
    ChartSpec spec{caption, {Tr::tr("Time since the step began"), Unit::Seconds}};
    if (!result.recorded)
        return spec;
    for (size_t side = 0; side < pathSideCount; ++side)
        spec.series += {pathSideText(PathSide(side)), ChartSeries::Blocks, colorOf(PathSide(side))};
    StepDrawing recorded(spec, result, result.recorded->replay);
    recorded.draw(Tr::tr("Recorded: critical path"), recorded.busiestStreams());
    if (!result.changed) {
        spec.conclusion = describeRecordedPath(result);
    } else {
        spec.y.categories += QString();
        const auto row = double(spec.y.categories.size());
        StepDrawing changed(spec, result, *result.changed);
        changed.draw(Tr::tr("Predicted: critical path"), changed.busiestStreams());
        const auto &[stepS, lowS, highS] = *result.prediction;
        spec.series += {.name = Tr::tr("range of the prediction"),
                        .style = ChartSeries::Ranges,
                        .points = {{.x = highS, .y = row, .start = lowS}}};
    }
    spec.series.removeIf([](const ChartSeries &series) { return series.points.isEmpty(); });
    return spec;
}

} // namespace Layerscope
