#include "fixrules.h"
#include "hostplace.h"
#include "notices.h"
#include "tr.h"

#include <map>

namespace Layerscope {
namespace {

// Code that keeps the host from launching.
struct HostCode
{
    const EventLabel *label = nullptr; // Null for untraced code.
    std::vector<TimeSpan> spans;
    double idleS = 0;
    TimeSpan longest;
};

qint64 lengthOf(const std::vector<TimeSpan> &spans)
{
    return std::transform_reduce(spans.begin(), spans.end(), qint64(0), std::plus(),
                                 std::mem_fn(&TimeSpan::lengthNs));
}

class PauseNamer
{
public:
    explicit PauseNamer(const Evidence &evidence)
        : m_timeline(evidence.timeline())
        , m_chain(evidence.rank().chains.front())
        , m_isOwn(m_timeline.labels.size())
    {}

    // What fills most of the pause, with its spans. It has none if another rule is about that.
    std::pair<QString, HostCode> codeIn(TimeSpan pause)
    {
        std::map<QString, HostCode> inside;
        qint64 ofOthersNs = 0;
        for (const size_t lane : m_chain.lanes) {
            const std::vector<TimelineEvent> &events = m_timeline.lanes[lane].events;
            qint64 coveredUntilNs = pause.startNs;
            for (auto event =
                     std::ranges::lower_bound(events, pause.startNs, {}, &TimelineEvent::startNs);
                 event != events.end() && event->startNs < pause.endNs; ++event) {
                const EventLabel &label = m_timeline.labelOf(*event);
                if (label.kind == EventKind::DataLoading || label.kind == EventKind::Allocating)
                    ofOthersNs += event->span().within(pause).lengthNs();
                if (event->startNs < coveredUntilNs || event->endNs() > pause.endNs
                    || !isOwn(event->label))
                    continue;
                coveredUntilNs = event->endNs();
                HostCode &code = inside[label.nameInPath()];
                code.label = &label;
                code.spans.push_back(event->span());
            }
        }
        if (2 * ofOthersNs > pause.lengthNs())
            return {};
        const auto top = std::ranges::max_element(
            inside, {}, [](const auto &entry) { return lengthOf(entry.second.spans); });
        if (top != inside.end() && 3 * lengthOf(top->second.spans) > pause.lengthNs())
            return *top;

        // A short pause that nothing fills is a part of launching.
        if (pause.lengthNs() < Change::longestCapturedNs)
            return {};
        const qint64 middleNs = std::midpoint(pause.startNs, pause.endNs);
        const HostPlace middle(m_timeline, m_chain, {middleNs, middleNs});
        const auto isProfiler = [](const EventLabel *frame) {
            return frame->name.contains(u"torch/profiler/");
        };
        if (middle.loader || std::ranges::any_of(middle.frames, isProfiler))
            return {};
        const HostPlace around(m_timeline, m_chain, pause);
        for (const EventLabel *label : {around.call, around.ownFunction(), around.range}) {
            if (label)
                return {label->nameInPath(), {label, {pause}}};
        }
        return {{}, {nullptr, {pause}}};
    }

private:
    bool isOwn(quint32 index)
    {
        const EventLabel &label = m_timeline.labels[index];
        if (!m_isOwn[index])
            m_isOwn[index] = label.step == StepMarking::None
                             && (label.kind != EventKind::Python || !isLibraryFrame(label.name));
        return *m_isOwn[index];
    }

    const Timeline &m_timeline;
    const ReplayGraph::Chain &m_chain;
    std::vector<std::optional<bool>> m_isOwn; // By label.
};

// Between two calls that launch or wait, and of a millisecond or a tenth of the step.
std::vector<TimeSpan> pausesOf(const Evidence &evidence)
{
    const auto shortestNs = std::min(Change::longestCapturedNs, qint64(evidence.step.timeS * 1e8));
    std::vector<TimeSpan> pauses;
    qint64 lastNs = evidence.timeline().span.startNs;
    const auto addUntil = [&](TimeSpan call) {
        if (call.startNs - lastNs >= shortestNs)
            pauses.push_back({lastNs, call.startNs});
        lastNs = call.endNs;
    };
    for (size_t call = 0; call < evidence.calls().size(); call += 2) {
        if (const ReplayGraph::Node &start = evidence.calls()[call]; start.event != EventId::None)
            addUntil(evidence.spanOf(start));
    }
    addUntil({evidence.timeline().span.endNs, evidence.timeline().span.endNs});
    return pauses;
}

QString remedyFor(const HostCode &code, const Evidence &evidence)
{
    if (!code.label)
        return evidence.remedy(Tr::tr("Record the stacks to see what it is"),
                               "torch.profiler.profile(with_stack=True)");
    if (code.label->kind == EventKind::Compiling)
        return evidence.remedy(
            Tr::tr("Warm up before recording, or find the shapes that force recompiling"),
            "TORCH_LOGS=recompiles");
    if (code.label->nesting == Nesting::Operator)
        return Tr::tr("It runs on the CPU. Give it tensors on the GPU, or run it in another thread "
                      "or process while the GPU goes on.");
    return Tr::tr("Run it in loader workers or a background thread while the GPU goes on, or move "
                  "its work to the GPU.");
}

} // namespace

MaybeFinding findSlowHostCode(const Evidence &evidence)
{
    if (!evidence.step.split || evidence.calls().empty())
        return std::nullopt;
    PauseNamer namer(evidence);
    std::map<QString, HostCode> codes;
    for (const TimeSpan pause : pausesOf(evidence)) {
        const auto &[name, found] = namer.codeIn(pause);
        for (const TimeSpan span : found.spans) {
            HostCode &code = codes[name];
            const double idleS = evidence.idleIn(span);
            code.label = found.label;
            code.spans.push_back(span);
            code.idleS += idleS;
            if (idleS > 0 && span.lengthNs() > code.longest.lengthNs())
                code.longest = span;
        }
    }
    if (codes.empty())
        return std::nullopt;
    const auto &[name, code] =
        *std::ranges::max_element(codes, {}, [](const auto &entry) { return entry.second.idleS; });
    const QString what = code.label ? shortened(describeFrame(name)) : Tr::tr("untraced code");
    const bool isFunction = code.label && code.label->kind == EventKind::Python;
    Finding finding = evidence.findingAt(
        code.longest, code.idleS,
        Tr::tr("The GPU waits for %1 while the host runs %2.")
            .arg(evidence.describe(code.idleS), what),
        {"host-code",
         Tr::tr("Take %1 out of the step").arg(what),
         isFunction ? shortened(name, 100) : evidence.placeOf({{code.longest, 1}}),
         {.speedups = {{{{.hostSpans = code.spans}}, 0, Speedup::Range{0, 0.5}}}}});
    finding.remedy = remedyFor(code, evidence);
    return finding;
}

} // namespace Layerscope
