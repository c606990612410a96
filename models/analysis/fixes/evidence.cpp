#include "evidence.h"

#include "hostplace.h"
#include "notices.h"
#include "tr.h"

#include <cmath>

namespace Layerscope {
namespace {

Split splitOrLoading(const MeanStep &step)
{
    Split split;
    split[IdleCause::DataLoading] = step.dataLoadingS;
    return step.split.value_or(split);
}

double shareAt(const std::vector<Step> &steps, TimeSpan Step::*member, qint64 timeNs)
{
    const auto step = std::ranges::upper_bound(
        steps, timeNs, {}, [=](const Step &one) { return (one.*member).endNs; });
    return step != steps.end() && ((*step).*member).startNs <= timeNs ? 1 / double(steps.size())
                                                                      : 0;
}

auto keyOfKernel(const EventLabel &label)
{
    return std::pair(label.name, std::pair(label.launchedBy, label.shape.grid));
}

} // namespace

void Evidence::Selection::add(const Work &work)
{
    pick.work.resize(std::max(pick.work.size(), size_t(work.id) + 1));
    pick.work[size_t(work.id)] = true;
    if (work.share == 0)
        return;
    works.push_back(&work);
    timeS += work.timeS();
    calls += work.share;
    if (work.event->layer >= 0)
        layers.insert(work.event->layer);
    if (work.event->durationNs > longest.lengthNs()) {
        longest = work.event->span();
        longestName = work.label->name;
    }
}

void Evidence::Selection::addWithHostTime(std::span<const Work> works, const Timeline &timeline)
{
    const size_t earlierSpans = pick.hostSpans.size();
    for (const Work &work : works) {
        add(work);
        if (work.event->link == EventId::None)
            continue;
        const TimelineEvent &launch = timeline.event(work.event->link);
        if (timeline.labelOf(launch).launchesGraph())
            continue;
        if (pick.hostSpans.size() > earlierSpans
            && std::abs(launch.startNs - pick.hostSpans.back().endNs) < Change::longestCapturedNs)
            pick.hostSpans.back() = pick.hostSpans.back().united(launch.span());
        else
            pick.hostSpans.push_back(launch.span());
    }
}

Evidence::Evidence(const RunView &run, const ReplayGraph *graph, int position)
    : run(run)
    , graph(graph)
    , position(position)
    , summary(graph ? rank().summary : withAStep(run.run->timelineSummary))
    , step(*summary->leadingStep())
    , split(splitOrLoading(step))
    , hasSteps(run.trace()->leadingStep() != nullptr)
    , m_steps(summary->countedSteps())
{
    if (!graph)
        return;
    for (const Lane &lane : timeline().lanes) {
        if (lane.kind != Lane::Kind::Stream)
            continue;
        std::vector<Work> &stream = streams.emplace_back();
        stream.reserve(lane.events.size());
        for (const TimelineEvent &event : lane.events)
            stream.push_back({lane.idAt(stream.size()), &event, &timeline().labelOf(event),
                              float(shareInSteps(event.startNs))});
    }
}

std::span<const ReplayGraph::Node> Evidence::calls() const
{
    if (rank().chains.empty())
        return {};
    const ReplayGraph::Chain &chain = rank().chains.front();
    return std::span(graph->nodes).subspan(chain.first, chain.end - chain.first);
}

TimeSpan Evidence::spanOf(const ReplayGraph::Node &start) const
{
    return {start.timeNs - rank().shiftNs, std::next(&start)->timeNs - rank().shiftNs};
}

double Evidence::shareOnHost(qint64 timeNs) const
{
    return shareAt(m_steps, &Step::onHost, timeNs);
}

double Evidence::shareInSteps(qint64 timeNs) const
{
    return shareAt(m_steps, &Step::span, timeNs);
}

double Evidence::idleIn(TimeSpan span) const
{
    const auto lane = std::ranges::find(timeline().lanes, Lane::Kind::Idle, &Lane::kind);
    if (lane == timeline().lanes.end())
        return 0;
    double idleS = 0;
    for (auto gap = std::ranges::upper_bound(lane->events, span.startNs, {}, &TimelineEvent::endNs);
         gap != lane->events.end() && gap->startNs < span.endNs; ++gap)
        idleS += gap->span().within(span).seconds() * shareInSteps(gap->startNs);
    return idleS;
}

QString Evidence::placeOf(const std::vector<std::pair<TimeSpan, double>> &spans) const
{
    constexpr size_t mostLookedUp = 300;
    // An odd stride keeps a sample from falling into step with the program.
    const size_t stride = spans.size() / mostLookedUp | 1;
    QMap<QString, double> weights;
    double all = 0;
    for (size_t index = 0; index < spans.size(); index += stride) {
        const auto &[span, weight] = spans[index];
        weights[HostPlace(timeline(), rank().chains.front(), span).inProgram()] += weight;
        all += weight;
    }
    weights.remove({});
    QStringList places = weights.keys();
    std::ranges::stable_sort(places, std::greater(),
                             [&](const QString &one) { return weights[one]; });
    places = places.mid(0, weights.value(places.value(1)) < 0.15 * all ? 1 : 2);
    double named = 0;
    for (QString &place : places) {
        named += weights[place];
        place = shortened(place);
    }
    return 3 * named > all ? listed(places) : QString();
}

Evidence::Selection
Evidence::kernels(const std::function<bool(const KernelTotal &)> &isWanted) const
{
    Selection selection;
    QSet<decltype(keyOfKernel({}))> wanted;
    for (const KernelTotal &kernel : summary->kernels) {
        if (kernel.perIterationS == 0 || !isWanted(kernel))
            continue;
        wanted.insert(keyOfKernel(kernel.label));
        if (hasEvents())
            continue;
        selection.timeS += kernel.perIterationS;
        selection.calls += double(kernel.calls) * kernel.perIterationS / kernel.timeS;
        selection.layers += QSet<int>(kernel.layers.begin(), kernel.layers.end());
        if (kernel.longest.lengthNs() > selection.longest.lengthNs()) {
            selection.longest = kernel.longest;
            selection.longestName = kernel.label.name;
        }
    }
    if (!hasEvents() || wanted.isEmpty())
        return selection;
    std::vector<bool> isPicked;
    for (const EventLabel &label : timeline().labels)
        isPicked.push_back(label.isGpuWork() && wanted.contains(keyOfKernel(label)));
    for (const std::vector<Work> &stream : streams) {
        for (const Work &work : stream) {
            if (isPicked[work.event->label])
                selection.add(work);
        }
    }
    return selection;
}

Finding Evidence::findingOn(const Selection &selection, const QString &text, Fix fix) const
{
    // The backward pass is launched from one line, which says nothing about its kernels.
    std::vector<std::pair<TimeSpan, double>> launches;
    for (const Work *work : selection.works) {
        const int layer = work->event->layer;
        if (work->event->link != EventId::None
            && (layer < 0 || run.layers()[layer].phase != Phase::Backward))
            launches.emplace_back(timeline().event(work->event->link).span(), work->timeS());
    }
    QList<int> layers = selection.layers.values();
    std::ranges::sort(layers);
    if (fix.place.isEmpty() && !launches.empty())
        fix.place = placeOf(launches);
    if (fix.place.isEmpty() && !layers.isEmpty()) {
        const Layer &top = run.layers()[std::ranges::max(
            layers, {}, [this](int layer) { return run.layers()[layer].timeS; })];
        if (top.role != Role::Generated && top.role != Role::Unattributed)
            fix.place = layers.size() == 1
                            ? shortened(top.name)
                            : Tr::tr("%1 and %Ln more layer(s)", nullptr, layers.size() - 1)
                                  .arg(shortened(top.name));
    }
    const double timeLeft = fix.change.speedups.empty() ? 0 : fix.change.speedups.front().timeLeft;
    Finding finding =
        findingAt(selection.longest, (1 - timeLeft) * selection.timeS, text, std::move(fix));
    finding.layers.layers = layers;
    return finding;
}

Finding Evidence::findingAt(std::optional<TimeSpan> moment, double stakeS, const QString &text,
                            Fix fix) const
{
    return {.rule = fix.key,
            .text = text,
            .stakeS = stakeS,
            .layers = {run.id, {}, moment},
            .fix = std::make_shared<const Fix>(std::move(fix))};
}

std::optional<TimeSpan> Evidence::longestStall(IdleCause cause) const
{
    const Stall &stall = summary->stalls[size_t(cause)];
    return stall.timeS > 0 ? std::optional(stall.gap) : std::nullopt;
}

QString Evidence::describe(double partS) const
{
    return (hasSteps ? Tr::tr("%1 of each %2 step (%3)") : Tr::tr("%1 of the %2 recorded (%3)"))
        .arg(formatTime(partS), formatTime(step.timeS), formatShare(partS / step.timeS));
}

QString Evidence::perStep(const QString &count) const
{
    return hasSteps ? Tr::tr("%1 a step").arg(count) : count;
}

QString Evidence::remedy(const QString &sentence, const QString &inPyTorch) const
{
    const QString &runtime = run.conditions[Condition::Runtime];
    if (runtime == u"PyTorch")
        return QString("%1: %2").arg(sentence, inPyTorch);
    const bool mayBePyTorch = runtime.isEmpty() && run.profile->format == u"nsys";
    return mayBePyTorch ? Tr::tr("%1. In PyTorch: %2").arg(sentence, inPyTorch) : sentence + '.';
}

Speedup towardsRoof(EventPick pick, double roofShare)
{
    const double cubeRoot = std::cbrt(std::min(roofShare, 1.0));
    return {
        {std::move(pick)}, cubeRoot * cubeRoot, Speedup::Range{std::pow(cubeRoot, 3), cubeRoot}};
}

QString formatMeanCount(double count)
{
    return count < 0.95 ? QString::number(count, 'g', 1) : formatCount(qRound64(count));
}

} // namespace Layerscope
