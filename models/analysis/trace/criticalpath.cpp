#include "criticalpath.h"

#include "eventinspection.h"
#include "hostplace.h"
#include "tr.h"

#include <map>

namespace Layerscope {
namespace {

using Link = ReplayGraph::Link;

const ReplayGraph::Chain &chainOf(const ReplayGraph &graph, ReplayGraph::NodeId node)
{
    return *std::ranges::upper_bound(graph.ranks[graph.nodes[node].rank].chains, node, {},
                                     &ReplayGraph::Chain::end);
}

// A change that has removed the loader leaves only a small part of its link.
bool isLoading(const ReplayGraph &graph, const PathPiece &piece)
{
    constexpr qint64 shortestNs = 200'000;
    const Link &link = *piece.link;
    if (link.lengthNs < shortestNs || 2 * piece.span.lengthNs() < link.lengthNs)
        return false;
    const ReplayGraph::Rank &rank = graph.ranks[graph.nodes[link.to].rank];
    const qint64 middleNs = graph.nodes[link.from].timeNs - rank.shiftNs + link.lengthNs / 2;
    return HostPlace(*rank.timeline, chainOf(graph, link.to), {middleNs, middleNs}).loader
           != nullptr;
}

class PathTotals
{
public:
    PathTotals(const ReplayGraph &graph, const RunViews &job, PathBy by)
        : m_graph(graph)
        , m_job(job)
        , m_by(by)
    {}

    void add(const PathPiece &piece)
    {
        const PathSide side = sideOf(m_graph, piece);
        m_rank = piece.link ? m_graph.nodes[piece.link->to].rank : 0;
        const qint64 shiftNs = m_graph.ranks[m_rank].shiftNs;
        const TimeSpan span{piece.span.startNs - shiftNs, piece.span.endNs - shiftNs};
        if (!piece.link || side == PathSide::Gap)
            add(nameOfGap(piece.link), side, span, -1);
        else if (side == PathSide::Host || side == PathSide::Loader)
            addHostTime(chainOf(m_graph, piece.link->to), span);
        else
            addWork(m_graph.nodes[piece.link->to], side, span);
    }

    std::vector<PathEntry> takeEntries()
    {
        std::vector<PathEntry> entries;
        entries.reserve(m_entries.size());
        for (auto &[key, entry] : m_entries) {
            std::ranges::sort(entry.layers);
            entry.layers.erase(std::ranges::unique(entry.layers).begin(), entry.layers.end());
            entries.push_back(std::move(entry));
        }
        std::ranges::stable_sort(entries, std::greater(), &PathEntry::timeS);
        return entries;
    }

private:
    const Timeline &timeline() const { return *m_graph.ranks[m_rank].timeline; }

    const QString &nameOfGap(const Link *link) const
    {
        if (!link)
            return m_unknown;
        if (link->kind == Link::Kind::Launch)
            return m_latency;
        return m_graph.nodes[link->to].isOnGpu ? m_betweenKernels : m_wakingUp;
    }

    QString nameBy(const HostPlace *place, int layer) const
    {
        if (m_by == PathBy::Layer)
            return layer < 0 ? Tr::tr("(outside layers)")
                             : pathOfLayer(m_job[m_rank].layers()[layer]);
        const EventLabel *label = !place                  ? nullptr
                                  : m_by == PathBy::Range ? place->range
                                                          : place->function();
        return label                   ? label->name
               : m_by == PathBy::Range ? Tr::tr("(outside ranges)")
                                       : Tr::tr("(no recorded function)");
    }

    void addWork(const ReplayGraph::Node &node, PathSide side, TimeSpan span)
    {
        const TimelineEvent &work = timeline().event(node.event);
        if (m_by == PathBy::Kernel) {
            const EventLabel &label = timeline().labelOf(work);
            QString &name = m_kernelNames[label.name];
            add(name.isEmpty() ? name = displayName(label) : name, side, span, work.layer);
        } else if (node.launch == ReplayGraph::none) {
            add(nameBy(nullptr, work.layer), side, span, work.layer);
        } else {
            const HostPlace place(timeline(), chainOf(m_graph, node.launch),
                                  timeline().event(work.link).span());
            add(nameBy(&place, work.layer), side, span, work.layer);
        }
    }

    // The place changes wherever an event starts or ends.
    void addHostTime(const ReplayGraph::Chain &chain, TimeSpan span)
    {
        std::vector<qint64> cutsNs = {span.endNs};
        for (const size_t index : chain.lanes) {
            const Lane &lane = timeline().lanes[index];
            for (const EventId open : Timeline::stackAround(lane, {span.startNs, span.startNs}))
                cutsNs.push_back(timeline().event(open).endNs());
            for (auto event = std::ranges::upper_bound(lane.events, span.startNs, {},
                                                       &TimelineEvent::startNs);
                 event != lane.events.end() && event->startNs < span.endNs; ++event)
                cutsNs.insert(cutsNs.end(), {event->startNs, event->endNs()});
        }
        std::ranges::sort(cutsNs);
        for (const qint64 cutNs : cutsNs) {
            const TimeSpan part{span.startNs, std::min(cutNs, span.endNs)};
            if (part.isEmpty())
                continue;
            span.startNs = part.endNs;
            const HostPlace place(timeline(), chain, part);
            add(m_by == PathBy::Kernel ? nameOf(place) : nameBy(&place, place.layer),
                place.loader ? PathSide::Loader : PathSide::Host, part, place.layer);
        }
    }

    const QString &nameOf(const HostPlace &place) const
    {
        for (const EventLabel *label : {place.loader, place.call, place.range}) {
            if (label)
                return label->name;
        }
        const EventLabel *function = place.function();
        return function ? function->name : m_untraced;
    }

    void add(const QString &name, PathSide side, TimeSpan span, int layer)
    {
        PathEntry &entry = m_entries.try_emplace({side, name}, PathEntry{name, side}).first->second;
        // Parts that follow each other are one stretch.
        const bool goesOn = m_last == &entry && m_stretch.endNs == span.startNs;
        m_stretch = goesOn ? m_stretch.united(span) : span;
        m_last = &entry;
        entry.timeS += span.seconds();
        entry.count += goesOn ? 0 : 1;
        if (!entry.ranks.contains(m_rank))
            entry.ranks += m_rank;
        if (m_stretch.lengthNs() > entry.longest.lengthNs()) {
            if (std::exchange(entry.longestRank, m_rank) != m_rank)
                entry.layers.clear();
            entry.longest = m_stretch;
        }
        if (layer >= 0 && entry.longestRank == m_rank && !entry.layers.endsWith(layer))
            entry.layers += layer;
    }

    const ReplayGraph &m_graph;
    const RunViews &m_job;
    PathBy m_by;
    int m_rank = 0;
    std::map<std::pair<PathSide, QString>, PathEntry> m_entries;
    const PathEntry *m_last = nullptr;
    TimeSpan m_stretch;
    QHash<QString, QString> m_kernelNames;
    const QString m_latency = Tr::tr("(from a launch to its kernel)");
    const QString m_betweenKernels = Tr::tr("(between kernels)");
    const QString m_wakingUp = Tr::tr("(returning from a wait for the GPU)");
    const QString m_unknown = Tr::tr("(not recorded)");
    const QString m_untraced = Tr::tr("(Python or untraced code)");
};

} // namespace

QString pathSideKey(PathSide side)
{
    static const QStringList keys = {"gpu", "communication", "host", "data-loading", "gap"};
    return keys[qsizetype(side)];
}

QString pathSideText(PathSide side)
{
    switch (side) {
    case PathSide::Gpu: return Tr::tr("GPU work");
    case PathSide::Communication: return Tr::tr("communication");
    case PathSide::Host: return Tr::tr("host code");
    case PathSide::Loader: return Tr::tr("data loading");
    case PathSide::Gap: break;
    }
    return Tr::tr("latency");
}

PathSide sideOf(const ReplayGraph &graph, const PathPiece &piece)
{
    if (piece.link && piece.link->kind == Link::Kind::Host)
        return isLoading(graph, piece) ? PathSide::Loader : PathSide::Host;
    if (!piece.link
        || (piece.link->kind != Link::Kind::Work && piece.link->kind != Link::Kind::UnseenRanks))
        return PathSide::Gap;
    return graph.nodes[piece.link->to].isCollective ? PathSide::Communication : PathSide::Gpu;
}

std::vector<PathEntry> entriesOf(const Replay &recorded, const std::vector<PathPiece> &path,
                                 const RunViews &job, PathBy by, const std::stop_token &stop)
{
    PathTotals totals(recorded.graph(), job, by);
    for (const PathPiece &piece : path) {
        throwIfStopped(stop);
        totals.add(piece);
    }
    return totals.takeEntries();
}

std::vector<std::vector<std::vector<TimeSpan>>> criticalSpansOf(const Replay &recorded)
{
    const ReplayGraph &graph = recorded.graph();
    std::vector<std::vector<std::vector<TimeSpan>>> spans;
    spans.reserve(graph.ranks.size());
    for (const ReplayGraph::Rank &rank : graph.ranks)
        spans.emplace_back(rank.timeline->lanes.size());
    const auto add = [](std::vector<TimeSpan> &lane, TimeSpan span) {
        if (!lane.empty() && lane.back().endNs >= span.startNs)
            lane.back() = lane.back().united(span);
        else
            lane.push_back(span);
    };
    for (const auto &[from, to] : graph.ranks[recorded.measuredRank()].steps) {
        for (const auto &[span, link] : recorded.pathTo(to, recorded.timeOf(from))) {
            if (!link)
                continue;
            const ReplayGraph::Node &node = graph.nodes[link->to];
            if (node.isOnGpu) {
                add(spans[node.rank][graph.ranks[node.rank].timeline->laneIndexOf(node.event)],
                    span);
                continue;
            }
            for (const size_t lane : chainOf(graph, link->to).lanes)
                add(spans[node.rank][lane], span);
        }
    }
    return spans;
}

QString pathOfLayer(const Layer &layer)
{
    return layer.module.isEmpty() ? layer.name : layer.module + '/' + layer.name;
}

} // namespace Layerscope
