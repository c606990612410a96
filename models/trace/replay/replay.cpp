#include "replay.h"

namespace Layerscope {
namespace {

using Link = ReplayGraph::Link;

// Of those that waited for others at collectives, the rank in the middle.
int usualRank(const ReplayGraph &graph)
{
    std::vector<std::pair<double, int>> waits;
    waits.reserve(graph.ranks.size());
    for (int position = 0; position < std::ssize(graph.ranks); ++position)
        waits.emplace_back(0, position);
    for (const Link &link : graph.links) {
        if (const ReplayGraph::Node &start = graph.nodes[link.from];
            link.kind == Link::Kind::Arrival)
            waits[start.rank].first += double(graph.nodes[link.to].timeNs - start.timeNs);
    }
    std::erase_if(waits, [&](const auto &wait) { return graph.ranks[wait.second].steps.empty(); });
    std::ranges::sort(waits);
    return waits[waits.size() / 2].second;
}

} // namespace

Replay::Replay(const ReplayGraph &graph, int position, Change change)
    : m_graph(graph)
    , m_position(position)
    , m_measured(change.assumes(Assumption::NoStraggler) ? usualRank(graph) : position)
    , m_change(std::move(change))
    , m_shares(graph.nodes.size(), 1)
{
    if (m_change.isEmpty()) {
        run({});
        return;
    }
    // The recording had settled if its steps take as long when they start as they ended.
    m_timesNs.reserve(graph.nodes.size());
    for (const ReplayGraph::Node &node : graph.nodes)
        m_timesNs.push_back(node.timeNs);
    startAsItEnded();
    const ReplayGraph::Intervals &steps = graph.ranks[m_measured].steps;
    m_wasSettled = std::abs(meanNs(steps) - recordedMeanNs(steps)) <= 0.002 * recordedMeanNs(steps);

    m_hasGraphs = m_change.assumes(Assumption::Graphs);
    m_hasNoSync = m_change.assumes(Assumption::NoSync);
    m_hasOverlap = m_change.assumes(Assumption::Overlap);
    m_hasNoStraggler = m_change.assumes(Assumption::NoStraggler);
    m_shares = sharesLeft(graph, m_change, Outlook::Likely);
    take(Outlook::Likely);
}

qint64 Replay::arrivalBy(const Link &link) const
{
    // A graph's kernels follow each other within a microsecond.
    const qint64 gapInGraphNs = 500 * qint64(m_outlook);
    const auto scaled = [&](float share) {
        return share == 1 ? link.lengthNs : qint64(double(link.lengthNs) * share);
    };
    const auto isCaptured = [&] {
        return m_hasGraphs && m_graph.nodes[link.to].isCapturable
               && link.lengthNs < Change::longestCapturedNs;
    };
    const auto isOverlapped = [&] {
        const ReplayGraph::Node &from = m_graph.nodes[link.from];
        return m_hasOverlap && from.isCollective && !m_graph.nodes[link.to].isCollective
               && (m_outlook != Outlook::Worst || !from.isLastCollective);
    };
    const qint64 fromNs = m_timesNs[link.from];
    qint64 lengthNs = link.lengthNs;
    switch (link.kind) {
    case Link::Kind::Host:
    case Link::Kind::Work: return fromNs + scaled(m_shares[link.to]);
    case Link::Kind::Launch:
        if (isCaptured())
            lengthNs =
                std::min(link.lengthNs, m_graph.ranks[m_graph.nodes[link.to].rank].usualLatencyNs);
        break;
    case Link::Kind::StreamOrder:
        // Work that overlaps the work before it does so by less once that is shorter.
        if (link.lengthNs < 0)
            lengthNs = scaled(m_shares[link.from]);
        else if (isCaptured() || m_shares[link.to + 1] == 0)
            lengthNs = std::min(link.lengthNs, m_shares[link.to + 1] == 0 ? 0 : gapInGraphNs);
        [[fallthrough]];
    case Link::Kind::StreamWait:
    case Link::Kind::GuessedWait:
        if (isOverlapped() || (link.kind == Link::Kind::GuessedWait && m_outlook == Outlook::Best))
            return never;
        break;
    case Link::Kind::BesideCollective:
        if (!m_hasOverlap)
            return never;
        break;
    case Link::Kind::Synchronisation:
    case Link::Kind::FullQueue:
        if (m_shares[link.to] == 0 || (m_hasNoSync && link.kind == Link::Kind::Synchronisation))
            return never;
        break;
    case Link::Kind::UnseenRanks:
        // The ranks that were waited for may gain as this one does.
        if (const float share = m_shares[link.from + 1]; share == 0 || m_outlook == Outlook::Best)
            lengthNs = scaled(share);
        break;
    case Link::Kind::Arrival: break;
    }
    return fromNs + lengthNs;
}

// At worst only the last rank stops being late.
qint64 Replay::usualArrival(NodeId node) const
{
    std::vector<qint64> timesNs;
    for (const Link &link : m_graph.linksTo(node))
        timesNs.push_back(m_timesNs[link.from]);
    std::ranges::sort(timesNs);
    const size_t middle = (timesNs.size() - 1) / 2;
    return timesNs[m_outlook == Outlook::Worst ? std::max(middle + 2, timesNs.size()) - 2 : middle];
}

void Replay::run(const std::vector<std::pair<NodeId, qint64>> &earliest)
{
    m_timesNs.resize(m_graph.nodes.size());
    for (size_t node = 0; node < m_timesNs.size(); ++node)
        m_timesNs[node] = m_graph.linkCounts[node] == 0 ? m_graph.nodes[node].timeNs : never;
    for (const auto &[node, timeNs] : earliest)
        m_timesNs[node] = timeNs;
    m_longestQueueWaitNs = 0;
    const std::vector<Link> &links = m_graph.links;
    bool mayWaitForRoom = false;
    for (size_t index = 0; index < links.size(); ++index) {
        const Link &link = links[index];
        qint64 &timeNs = m_timesNs[link.to];
        timeNs = std::max(timeNs, arrivalBy(link));
        mayWaitForRoom = mayWaitForRoom || link.kind == Link::Kind::FullQueue;
        if (index + 1 < links.size() && links[index + 1].to == link.to)
            continue;
        if (std::exchange(mayWaitForRoom, false))
            m_longestQueueWaitNs = std::max(m_longestQueueWaitNs, timeNs - m_timesNs[link.to - 1]);
        if (m_hasNoStraggler && link.kind == Link::Kind::Arrival)
            timeNs = usualArrival(link.to);
        else if (timeNs == never)
            timeNs = m_graph.nodes[link.to].timeNs;
    }
}

void Replay::take(Outlook outlook)
{
    if (std::exchange(m_outlook, outlook) != outlook && m_change.hasRanges())
        m_shares = sharesLeft(m_graph, m_change, outlook);
    run({});
    startAsItEnded();
}

// A change moves hosts, streams and ranks against each other, which takes some steps to settle. So
// a second run starts with them as far apart as the first one ended. What the recording itself had
// left to settle is part of its step time, and stays so.
void Replay::startAsItEnded()
{
    std::vector<std::pair<NodeId, qint64>> starts;
    const auto addStart = [&](const ReplayGraph::Intervals &pace) {
        const NodeId first = pace.front().from;
        const NodeId last = pace.back().to;
        const qint64 recordedNs = m_graph.nodes[last].timeNs - m_graph.nodes[first].timeNs;
        starts.emplace_back(first, timeOf(last) - (m_wasSettled ? 0 : recordedNs));
    };
    for (const ReplayGraph::Rank &rank : m_graph.ranks) {
        if (rank.hostPace.size() != m_graph.ranks[m_measured].steps.size() || rank.hostPace.empty())
            return;
        addStart(rank.hostPace);
        std::ranges::for_each(rank.streamPaces, addStart);
    }
    // They all start late enough that nothing before the steps holds them up.
    const auto leadOf = [this](const auto &start) { return timeOf(start.first) - start.second; };
    const auto [least, most] = std::ranges::minmax(starts, {}, leadOf);
    const qint64 delayNs = leadOf(most);
    if (delayNs == leadOf(least))
        return;
    for (auto &start : starts)
        start.second += delayNs;
    run(starts);
}

double Replay::meanNs(const ReplayGraph::Intervals &intervals) const
{
    double sumNs = 0;
    for (const auto &[from, to] : intervals)
        sumNs += double(timeOf(to) - timeOf(from));
    return sumNs / double(std::max<size_t>(m_graph.ranks[m_measured].steps.size(), 1));
}

double Replay::recordedMeanNs(const ReplayGraph::Intervals &intervals) const
{
    double sumNs = 0;
    for (const auto &[from, to] : intervals)
        sumNs += double(m_graph.nodes[to].timeNs - m_graph.nodes[from].timeNs);
    return sumNs / double(std::max<size_t>(m_graph.ranks[m_measured].steps.size(), 1));
}

// What was slower than the steps in the recording only looks so for where the recording ends.
double Replay::paceNs(const ReplayGraph::Intervals &intervals) const
{
    const double stepNs = recordedMeanNs(m_graph.ranks[m_measured].steps);
    return meanNs(intervals) - std::max(recordedMeanNs(intervals) - stepNs, 0.0);
}

// Collectives tie a rank to the slowest host of its job. A host that waits on a full queue for
// over a step sets no pace, and that wait would be for steps that do not count too.
double Replay::hostPaceNs() const
{
    if (double(m_longestQueueWaitNs) > recordedMeanNs(m_graph.ranks[m_measured].steps))
        return 0;
    const ReplayGraph::Intervals &own = m_graph.ranks[m_measured].hostPace;
    const bool isTied = m_graph.has(Link::Kind::Arrival) && !m_hasNoStraggler;
    double slowestNs = paceNs(own);
    for (const ReplayGraph::Rank &rank : m_graph.ranks) {
        if (isTied && rank.hostPace.size() == own.size())
            slowestNs = std::max(slowestNs, paceNs(rank.hostPace));
    }
    return slowestNs;
}

// Queued work hides a slow host or stream for a while, but in the end the slowest sets the pace.
double Replay::stepTimeS() const
{
    const ReplayGraph::Rank &rank = m_graph.ranks[m_measured];
    double slowestNs = std::max({meanNs(rank.steps), hostPaceNs(), 0.0});
    for (const auto *ofStreams : {&rank.streamPaces, &rank.streamSpans}) {
        for (const ReplayGraph::Intervals &intervals : *ofStreams)
            slowestNs = std::max(slowestNs, paceNs(intervals));
    }
    return slowestNs / 1e9;
}

double Replay::recordedStepS() const
{
    return m_graph.ranks[m_position].summary->leadingStep()->timeS;
}

bool Replay::isHostBehind() const
{
    return hostPaceNs() > 1.05 * meanNs(m_graph.ranks[m_measured].steps);
}

ReplayGraph::Interval Replay::typicalStep() const
{
    return std::ranges::min(m_graph.ranks[m_measured].steps, {},
                            [this, timeS = stepTimeS()](ReplayGraph::Interval step) {
                                return std::abs(spanOf(step).seconds() - timeS);
                            });
}

std::vector<PathPiece> Replay::typicalPath() const
{
    const ReplayGraph::Interval step = typicalStep();
    return pathTo(step.to, timeOf(step.from));
}

std::vector<PathPiece> Replay::pathTo(NodeId node, qint64 fromNs) const
{
    std::vector<PathPiece> path;
    for (qint64 untilNs = timeOf(node); untilNs > fromNs;) {
        const std::span<const Link> links = m_graph.linksTo(node);
        const auto last = std::ranges::find(links, timeOf(node),
                                            [this](const Link &link) { return arrivalBy(link); });
        const Link *link = last == links.end() ? nullptr : &*last;
        const qint64 startNs = link ? std::clamp(timeOf(link->from), fromNs, untilNs) : fromNs;
        if (startNs < untilNs)
            path.push_back({{startNs, untilNs}, link});
        untilNs = startNs;
        node = link ? link->from : node;
    }
    std::ranges::reverse(path);
    return path;
}

StepPrediction predict(const Replay &replay)
{
    // No replay knows how a change moves clocks, caches and contention, and a larger one moves them
    // more. Published replays of this kind are off by up to about a tenth.
    const double likelyS = replay.stepTimeS();
    const double gainS = std::max(replay.recordedStepS() - likelyS, 0.0);
    const double marginS = std::min(0.02 * likelyS + 0.15 * gainS, 0.1 * likelyS);
    StepPrediction prediction{likelyS, likelyS - marginS, likelyS + marginS};
    if (!replay.hasOpenQuestions())
        return prediction;
    Replay other = replay;
    for (const Outlook outlook : {Outlook::Best, Outlook::Worst}) {
        other.take(outlook);
        prediction.lowS = std::min(prediction.lowS, other.stepTimeS());
        prediction.highS = std::max(prediction.highS, other.stepTimeS());
    }
    return prediction;
}

bool Replay::hasOpenQuestions() const
{
    return m_change.hasRanges() || m_hasGraphs || m_hasOverlap || m_hasNoStraggler
           || m_graph.has(Link::Kind::GuessedWait) || m_graph.has(Link::Kind::UnseenRanks);
}

} // namespace Layerscope
