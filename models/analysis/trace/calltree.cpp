#include "calltree.h"

#include "hostchains.h"
#include "hostplace.h"
#include "tr.h"

#include <QVarLengthArray>

#include <ranges>

namespace Layerscope {
namespace {

// Spans in order, of which none overlaps the next.
class Windows
{
public:
    Windows(const std::vector<Step> &steps, TimeSpan Step::*member)
    {
        for (const Step &step : steps)
            m_spans.push_back(step.*member);
    }

    template<typename Take>
    void forPartsOf(TimeSpan span, const Take &take) const
    {
        auto window = std::ranges::upper_bound(m_spans, span.startNs, {}, &TimeSpan::endNs);
        for (; window != m_spans.end() && window->startNs < span.endNs; ++window)
            take(span.within(*window));
    }
    double secondsOf(TimeSpan span) const
    {
        double sumS = 0;
        forPartsOf(span, [&](TimeSpan part) { sumS += part.seconds(); });
        return sumS;
    }

private:
    std::vector<TimeSpan> m_spans;
};

class TreeMaker
{
public:
    TreeMaker(const Timeline &timeline, const std::vector<Step> &steps, CallTree::Frames frames)
        : m_timeline(timeline)
        , m_host(timeline)
        , m_gpu(timeline, m_host)
        , m_onGpu(steps, &Step::span)
        , m_onHost(steps, &Step::onHost)
        , m_weight(1 / double(steps.size()))
    {
        m_tree.nodes.emplace_back().name = Tr::tr("(all)");
        m_tree.hasFunctions =
            std::ranges::count(timeline.labels, EventKind::Python, &EventLabel::kind) > 0;
        QHash<QString, int> known;
        for (const EventLabel &label : timeline.labels) {
            // Modules are the Layers view's, and each instance would split its function.
            const bool isHidden =
                label.step != StepMarking::None
                || (m_tree.hasFunctions && label.nesting == Nesting::Module)
                || (label.kind == EventKind::Python && frames == CallTree::Frames::Own
                    && isLibraryFrame(label.name));
            if (!isHidden && !known.contains(label.nameInPath())) {
                known[label.nameInPath()] = int(m_names.size());
                m_names += label.nameInPath();
            }
            m_nameOfLabel.push_back(isHidden ? -1 : known[label.nameInPath()]);
        }
    }

    void addChain(const HostChain &chain, bool isMain, const std::stop_token &stop)
    {
        m_gaps.clear();
        for (const GpuActivity::Gap &gap : m_gpu.gaps()) {
            if (gap.launch == EventId::None
                    ? isMain
                    : std::ranges::count(chain.lanes, m_timeline.laneIndexOf(gap.launch)) > 0)
                m_gaps.push_back(&gap);
        }
        m_nextGap = 0;
        m_nowNs = m_timeline.span.startNs;
        for (const TimelineEvent *event : eventsInOrder(chain)) {
            throwIfStopped(stop);
            advanceTo(event->startNs);
            open(*event);
            if (event->link != EventId::None)
                m_nodeOfLaunch[event] = innermost();
        }
        advanceTo(m_timeline.span.endNs);
        m_open.clear();
    }

    CallTree finish() &&
    {
        const int unlaunched = int(m_names.size());
        m_names += Tr::tr("(launch not recorded)");
        for (const Lane &lane : m_timeline.lanes) {
            if (lane.kind != Lane::Kind::Stream)
                continue;
            for (const TimelineEvent &work : lane.events) {
                const double timeS = m_weight * m_onGpu.secondsOf(work.span());
                if (timeS == 0)
                    continue;
                const int node = work.link == EventId::None
                                     ? childOf(0, unlaunched)
                                     : m_nodeOfLaunch.value(&m_timeline.event(work.link));
                m_tree.nodes[node].own.gpuS += timeS;
            }
        }
        for (auto &node : std::views::reverse(m_tree.nodes)) {
            node.total += node.own;
            if (node.parent >= 0)
                m_tree.nodes[node.parent].total += node.total;
        }
        return std::move(m_tree);
    }

private:
    struct Open
    {
        const TimelineEvent *event = nullptr;
        int node = 0;
        qint64 earliestEndNs = 0; // Of it and those around it.
    };

    std::vector<const TimelineEvent *> eventsInOrder(const HostChain &chain) const
    {
        std::vector<const TimelineEvent *> events;
        // Frames come last among the lanes, and first among events of the same span.
        for (const size_t lane : std::views::reverse(chain.lanes)) {
            const auto earlier = std::ssize(events);
            for (const TimelineEvent &event : m_timeline.lanes[lane].events) {
                if (m_nameOfLabel[event.label] >= 0)
                    events.push_back(&event);
            }
            std::ranges::inplace_merge(events, events.begin() + earlier, {},
                                       [](const TimelineEvent *event) {
                                           return std::pair(event->startNs, -event->durationNs);
                                       });
        }
        return events;
    }

    int innermost() const { return m_open.empty() ? 0 : m_open.back().node; }

    int childOf(int parent, int name)
    {
        int &child = m_children[{parent, name}];
        if (child == 0) {
            child = int(m_tree.nodes.size());
            m_tree.nodes.push_back({m_names[name], parent, m_tree.nodes[parent].depth + 1});
        }
        return child;
    }

    bool isCall(const TimelineEvent &event) const
    {
        const EventLabel &label = m_timeline.labelOf(event);
        return label.isApiCall || label.nesting == Nesting::Operator;
    }

    bool push(const TimelineEvent &event)
    {
        constexpr size_t deepest = 200;
        const int name = m_nameOfLabel[event.label];
        const TimelineEvent *outer = m_open.empty() ? nullptr : m_open.back().event;
        if (m_open.size() == deepest
            || (outer
                && (m_nameOfLabel[outer->label] == name || (isCall(*outer) && isCall(event)))))
            return false;
        m_open.push_back(
            {&event, childOf(innermost(), name),
             outer ? std::min(event.endNs(), m_open.back().earliestEndNs) : event.endNs()});
        return true;
    }

    void open(const TimelineEvent &event)
    {
        if (!push(event) || m_onHost.secondsOf({event.startNs, event.endNs() + 1}) == 0)
            return;
        CallTree::Node &node = m_tree.nodes[innermost()];
        node.calls += m_weight;
        if (event.durationNs >= node.longest.lengthNs())
            node.longest = event.span();
    }

    // A range may cross a frame, so the event that ends need not be the innermost.
    void advanceTo(qint64 timeNs)
    {
        while (!m_open.empty() && m_open.back().earliestEndNs <= timeNs) {
            const qint64 endNs = m_open.back().earliestEndNs;
            chargeUntil(endNs);
            QVarLengthArray<const TimelineEvent *> crossing;
            for (; !m_open.empty() && m_open.back().earliestEndNs == endNs; m_open.pop_back()) {
                if (m_open.back().event->endNs() > endNs)
                    crossing.push_back(m_open.back().event);
            }
            for (const TimelineEvent *event : std::views::reverse(crossing))
                push(*event);
        }
        chargeUntil(timeNs);
    }

    void chargeUntil(qint64 timeNs)
    {
        const TimeSpan span{m_nowNs, timeNs};
        if (span.isEmpty())
            return;
        m_nowNs = timeNs;
        CallCosts &own = m_tree.nodes[innermost()].own;
        own.hostS += m_weight * m_onHost.secondsOf(span);
        while (m_nextGap < m_gaps.size() && m_gaps[m_nextGap]->span.endNs <= span.startNs)
            ++m_nextGap;
        Split split;
        for (size_t gap = m_nextGap; gap < m_gaps.size() && m_gaps[gap]->span.startNs < timeNs;
             ++gap)
            m_onGpu.forPartsOf(span.within(m_gaps[gap]->span),
                               [&](TimeSpan part) { m_gpu.explain(*m_gaps[gap], part, split); });
        // The other causes are not the host's doing.
        for (size_t cause = 0; cause <= size_t(IdleCause::Python); ++cause)
            own.waits.gapsS[cause] += m_weight * split.gapsS[cause];
    }

    const Timeline &m_timeline;
    HostActivity m_host;
    GpuActivity m_gpu;
    Windows m_onGpu;
    Windows m_onHost;
    double m_weight;
    CallTree m_tree;
    QStringList m_names;
    std::vector<int> m_nameOfLabel; // -1 for one that is folded away.
    QHash<std::pair<int, int>, int> m_children; // By parent and name.
    QHash<const TimelineEvent *, int> m_nodeOfLaunch;

    // These are of the chain that is being added.
    std::vector<Open> m_open;
    std::vector<const GpuActivity::Gap *> m_gaps;
    size_t m_nextGap = 0;
    qint64 m_nowNs = 0;
};

} // namespace

CallCosts &CallCosts::operator+=(const CallCosts &other)
{
    gpuS += other.gpuS;
    hostS += other.hostS;
    waits.add(other.waits, 1);
    return *this;
}

const CallTree::Node *
CallTree::holderOfMost(const std::function<double(const CallCosts &)> &measure) const
{
    if (nodes.size() < 2)
        return nullptr;
    const double allS = measure(nodes.front().total);
    const Node &holder =
        *std::ranges::max_element(nodes.begin() + 1, nodes.end(), {}, [&](const Node &node) {
            const double timeS = measure(node.total);
            return std::pair(timeS >= 0.85 * allS ? node.depth : 0, timeS);
        });
    return measure(holder.total) > 0.1 * allS ? &holder : nullptr;
}

std::vector<CallTree::Node> CallTree::byName() const
{
    std::vector<Node> merged;
    QHash<QString, size_t> positions;
    for (size_t index = 1; index < nodes.size(); ++index) {
        const Node &node = nodes[index];
        if (!positions.contains(node.name)) {
            positions[node.name] = merged.size();
            merged.push_back({node.name});
        }
        Node &sum = merged[positions[node.name]];
        int outer = node.parent;
        while (outer > 0 && nodes[outer].name != node.name)
            outer = nodes[outer].parent;
        if (outer == 0)
            sum.total += node.total;
        sum.own += node.own;
        sum.calls += node.calls;
        sum.depth = std::max(sum.depth, node.depth);
        sum.longest = std::ranges::max(sum.longest, node.longest, {}, &TimeSpan::lengthNs);
    }
    return merged;
}

CallTree callTreeOf(const RunView &run, CallTree::Frames frames, const std::stop_token &stop)
{
    const auto timeline = run.timeline(stop);
    throwIfStopped(stop);
    if (!timeline)
        return {};
    const auto summary = withAStep(run.run->timelineSummary);
    TreeMaker maker(*timeline, summary->countedSteps(), frames);
    const std::vector<HostChain> chains = hostChainsOf(*timeline, {}, summary->steps.size());
    for (const HostChain &chain : chains)
        maker.addChain(chain, &chain == &chains.front(), stop);
    return std::move(maker).finish();
}

} // namespace Layerscope
