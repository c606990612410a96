#include "changes.h"

#include "criticalpath.h"
#include "eventinspection.h"
#include "notices.h"
#include "tr.h"
#include "workloadtext.h"

namespace Layerscope {
namespace {

using Link = ReplayGraph::Link;
using Matcher = std::function<bool(const QString &name)>;

EventPick pickLabels(const Timeline &timeline, const Matcher &matches)
{
    EventPick pick;
    QHash<QString, bool> byName;
    for (const EventLabel &label : timeline.labels) {
        const bool canChange = label.step == StepMarking::None && label.kind != EventKind::Idle
                               && label.kind != EventKind::Sample;
        if (canChange && !byName.contains(label.name))
            byName[label.name] = matches(label.name) || matches(displayName(label));
        pick.labels.push_back(canChange && byName[label.name]);
    }
    return pick;
}

EventPick pickCategory(const Timeline &timeline, KernelCategory category)
{
    EventPick pick;
    for (const EventLabel &label : timeline.labels)
        pick.labels.push_back(label.isGpuWork() && label.category == category);
    return pick;
}

EventPick pickLayers(const RunView &run, const Matcher &matches)
{
    EventPick pick;
    for (const Layer &layer : run.layers())
        pick.layers.push_back(
            matches(layer.name) || matches(pathOfLayer(layer))
            || (layer.workload && matches(describeGeometry(layer.workload->geometry))));
    return pick;
}

bool holdsUpTheHost(const ReplayGraph &graph, const ReplayGraph::Rank &rank)
{
    const qint64 fromNs = graph.nodes[rank.steps.front().from].timeNs;
    const qint64 untilNs = rank.summary->steps.back().onHost.endNs + rank.shiftNs;
    return std::ranges::any_of(graph.links, [&](const Link &link) {
        return link.kind == Link::Kind::Synchronisation && graph.nodes[link.to].timeNs >= fromNs
               && graph.nodes[link.to].timeNs <= untilNs;
    });
}

} // namespace

std::optional<NamedSpeedup> NamedSpeedup::parse(const QString &spelling)
{
    constexpr double largestFactor = 1e6;
    const QString text = spelling.section(u'=', 0, -2).trimmed();
    const double factor =
        spelling.section(u'=', -1).toLower().remove(QChar(u'x')).remove(QChar(u'×')).toDouble();
    if (text.isEmpty() || qIsNaN(factor) || factor < 1 || factor > largestFactor)
        return std::nullopt;
    return NamedSpeedup{text, factor};
}

QString NamedSpeedup::spelling() const
{
    return factor ? text + '=' + QString::number(*factor) : text;
}

QString NamedSpeedup::description() const
{
    return factor ? Tr::tr("“%1” %2× as fast").arg(shortened(text, 50), QString::number(*factor))
                  : Tr::tr("“%1” removed").arg(shortened(text, 50));
}

std::optional<std::vector<EventPick>> picksOf(const QString &text, const ReplayGraph &graph,
                                              const RunViews &job)
{
    const Matcher equals = [&](const QString &name) {
        return name.compare(text, Qt::CaseInsensitive) == 0;
    };
    const Matcher contains = [&](const QString &name) {
        return name.contains(text, Qt::CaseInsensitive);
    };
    const auto timelineOf = [&](int rank) -> const Timeline & {
        return *graph.ranks[rank].timeline;
    };
    const auto category = categoryFromKey(text.toLower());
    const QList<std::function<EventPick(int rank)>> ways = {
        [&](int rank) {
            return category ? pickCategory(timelineOf(rank), *category) : EventPick();
        },
        [&](int rank) { return pickLabels(timelineOf(rank), equals); },
        [&](int rank) { return pickLayers(job[rank], equals); },
        [&](int rank) { return pickLabels(timelineOf(rank), contains); },
        [&](int rank) { return pickLayers(job[rank], contains); }};
    for (const auto &way : ways) {
        std::vector<EventPick> picks;
        bool hasAny = false;
        for (int rank = 0; rank < job.size() && !text.isEmpty(); ++rank) {
            const EventPick &pick = picks.emplace_back(way(rank));
            hasAny = hasAny || std::ranges::count(pick.labels, true) > 0
                     || std::ranges::count(pick.layers, true) > 0;
        }
        if (hasAny)
            return picks;
    }
    return std::nullopt;
}

QList<Option::Choice> assumptionChoices()
{
    return {{"fast-loader", Tr::tr("A loader that keeps up")},
            {"graphs", Tr::tr("CUDA graphs")},
            {"no-sync", Tr::tr("No synchronisations")},
            {"overlap", Tr::tr("Communication overlapped")},
            {"no-straggler", Tr::tr("No straggler")}};
}

QString describe(Assumption assumption)
{
    switch (assumption) {
    case Assumption::FastLoader: return Tr::tr("a loader that keeps up");
    case Assumption::Graphs: return Tr::tr("CUDA graphs");
    case Assumption::NoSync: return Tr::tr("no synchronisations");
    case Assumption::Overlap: return Tr::tr("communication overlapped");
    case Assumption::NoStraggler: break;
    }
    return Tr::tr("no straggler");
}

QString noticeOf(Assumption assumption)
{
    switch (assumption) {
    case Assumption::FastLoader:
        return Tr::tr(
            "This assumes that the loader costs nothing, and does not slow the rest of the host.");
    case Assumption::Graphs:
        return Tr::tr("This assumes that the launches between two synchronisations become one "
                      "graph, with no host code between them. Pauses of over 1 ms stay.");
    case Assumption::NoSync:
        return Tr::tr("This assumes that the host needs no result from the GPU, and copies from "
                      "pinned memory.");
    case Assumption::Overlap:
        return Tr::tr("This assumes that no kernel waits for a collective. At the top of the "
                      "range, the last collective of a step stays exposed.");
    case Assumption::NoStraggler: break;
    }
    return Tr::tr("This assumes that each collective starts when half the ranks have arrived.");
}

QString objectionTo(Assumption assumption, const ReplayGraph &graph, int position)
{
    const ReplayGraph::Rank &rank = graph.ranks[position];
    const auto unless = [](bool isSupported, const QString &why) {
        return isSupported ? QString() : why;
    };
    switch (assumption) {
    case Assumption::FastLoader:
        return unless(
            std::ranges::count(rank.timeline->labels, EventKind::DataLoading, &EventLabel::kind)
                > 0,
            Tr::tr("the trace marks no data loading"));
    case Assumption::Graphs:
        return unless(std::ranges::any_of(graph.nodes, &ReplayGraph::Node::isCapturable),
                      Tr::tr("the trace has no launches that a graph could replace"));
    case Assumption::NoSync:
        return unless(holdsUpTheHost(graph, rank),
                      Tr::tr("the host does not wait for the GPU in these steps"));
    case Assumption::Overlap:
        return unless(std::ranges::any_of(graph.nodes, &ReplayGraph::Node::isCollective),
                      Tr::tr("the trace has no collectives on the GPU"));
    case Assumption::NoStraggler: break;
    }
    return unless(graph.has(Link::Kind::Arrival),
                  Tr::tr("that takes the traces of several ranks, with collectives on the GPU"));
}

} // namespace Layerscope
