#include "serving.h"

#include "figures.h"
#include "throughput.h"
#include "timelinesummary.h"
#include "tr.h"

#include <cmath>
#include <map>

namespace Layerscope {
namespace {

using Count = std::optional<qint64>;

std::vector<double> lengthsOf(const std::vector<Step> &steps)
{
    std::vector<double> lengthsS;
    lengthsS.reserve(steps.size());
    for (const Step &step : steps)
        lengthsS.push_back(step.span.seconds());
    return lengthsS;
}

// A line through steps that hardly differ would be one of their noise.
std::optional<Fit> fitAgainst(const std::vector<Step> &steps, Count StepLoad::*amount)
{
    constexpr qsizetype fewestSteps = 3;
    Curve curve;
    for (const Step &step : steps) {
        if (const Count known = step.load.*amount)
            curve += ScalingPoint{*known, step.span.seconds()};
    }
    if (curve.size() < fewestSteps)
        return std::nullopt;
    const auto [least, most] = std::ranges::minmax(curve, {}, &ScalingPoint::batch);
    const auto fit =
        double(most.batch) >= 1.2 * double(least.batch) ? fitLine(curve) : std::nullopt;
    return fit && fit->perSampleS >= 0 && fit->fixedS >= 0 ? fit : std::nullopt;
}

ServingPhase phaseOf(const RunView &run, StepKind kind)
{
    ServingPhase phase{kind};
    std::ranges::copy_if(
        run.trace()->steps, std::back_inserter(phase.steps),
        [=](const Step &step) { return step.kind == kind && step.mark != Step::Mark::Irregular; });
    phase.recorded = std::ssize(phase.steps);
    if (phase.steps.empty())
        return phase;
    if (std::ranges::any_of(phase.steps, &Step::isCounted))
        std::erase_if(phase.steps, std::not_fn(&Step::isCounted));
    std::vector<double> lengthsS = lengthsOf(phase.steps);
    std::ranges::sort(lengthsS);
    phase.timeS = std::reduce(lengthsS.begin(), lengthsS.end()) / double(lengthsS.size());
    phase.medianS = medianOf(lengthsS);
    phase.tailS = lengthsS[size_t(std::ceil(0.95 * double(lengthsS.size()))) - 1];
    phase.requests = meanLoadOf(phase.steps, &StepLoad::requests);
    phase.tokens = meanLoadOf(phase.steps, &StepLoad::tokens);
    if (const auto own = phase.tokens ? std::nullopt : inPhase(run, kind))
        phase.tokens = itemsOfStep(*own).tokens;
    phase.isSpeculative = std::ranges::any_of(phase.steps, &StepLoad::isSpeculative, &Step::load);
    phase.byTokens = fitAgainst(phase.steps, &StepLoad::tokens);
    phase.byCache =
        kind == StepKind::Decode ? fitAgainst(phase.steps, &StepLoad::cachedTokens) : std::nullopt;
    return phase;
}

// `timeS` is that of all such kernels, of which the layers with shapes must have half.
std::optional<double> bandwidthOf(const RunView &run, Operator op, double timeS)
{
    double bytes = 0;
    double knownS = 0;
    for (const Layer &layer : run.layers()) {
        if (layer.workload && layer.workload->geometry.op == op) {
            const Figures figures = figuresOf(run, layer);
            bytes += figures.ratedBytes;
            knownS += figures.ratedTimeS;
        }
    }
    return 2 * knownS > timeS && bytes > 0 ? std::optional(bytes / knownS) : std::nullopt;
}

std::vector<DecodeCost> costsOf(const ServingPhase &decode, const RunView &run)
{
    const double weight = 1 / double(decode.steps.size());
    Split split;
    StepKernels kernels;
    for (const Step &step : decode.steps) {
        split.add(step.split.value_or(Split()), weight);
        kernels.productsS += weight * step.kernels.productsS;
        kernels.attentionS += weight * step.kernels.attentionS;
        kernels.othersS += weight * step.kernels.othersS;
    }
    // Kernels may overlap, so they share the time in which any of them ran.
    const double allS = kernels.productsS + kernels.attentionS + kernels.othersS;
    const double scale = allS > 0 ? split.computeS / allS : 0;
    const RunView layers = inPhase(run, StepKind::Decode).value_or(run);
    std::vector<DecodeCost> costs = {
        {"weights", Tr::tr("Weights (matrix products)"), Tr::tr("products with the weights"),
         scale * kernels.productsS, bandwidthOf(layers, Operator::Dense, kernels.productsS)},
        {"cache", Tr::tr("Cache (attention)"), Tr::tr("attention over the cache"),
         scale * kernels.attentionS, bandwidthOf(layers, Operator::Attention, kernels.attentionS)},
        {"other", Tr::tr("Other kernels and copies"), Tr::tr("other kernels"),
         scale * kernels.othersS + split.copyS},
        {"communication", Tr::tr("Communication"), Tr::tr("communication"), split.communicationS},
        {"host", Tr::tr("Waiting for the host"), Tr::tr("waiting for the host"),
         split.sum(IdleCause::DataLoading, IdleCause::Python)},
        {"gaps", Tr::tr("Other gaps"), Tr::tr("gaps that are not the host’s doing"),
         split.sum(IdleCause::AfterLaunch, IdleCause::Unrecorded)}};
    std::erase_if(costs, [](const DecodeCost &cost) { return cost.timeS <= 0; });
    std::ranges::stable_sort(costs, std::greater(), &DecodeCost::timeS);
    return costs;
}

// Where the GPU mostly waits, its work is told too, since that is what would be left.
QString describeCosts(const std::vector<DecodeCost> &costs, double stepS, const RunView &run)
{
    const auto peak = run.peaks ? (*run.peaks)[Peak::Bandwidth] : std::nullopt;
    const auto describe = [&](const DecodeCost &cost, double wholeS) {
        const QString text =
            Tr::tr("%1 of that goes to %2").arg(formatShare(cost.timeS / wholeS), cost.inSentence);
        return cost.bytesPerS && peak ? Tr::tr("%1, at %2 of the GPU’s bandwidth.")
                                            .arg(text, formatShare(*cost.bytesPerS / *peak))
                                      : text + '.';
    };
    const auto work = std::ranges::find(costs, false, &DecodeCost::isIdle);
    if (work == costs.begin() || work == costs.end())
        return describe(costs.front(), stepS);
    double workS = 0;
    for (const DecodeCost &cost : costs)
        workS += cost.isIdle() ? 0 : cost.timeS;
    return Tr::tr("%1 The GPU works for %2, and %3")
        .arg(describe(costs.front(), stepS), formatTime(workS), describe(*work, workS));
}

// A mixed step stalls by what it takes longer than decoding. Prefills between two steps that decode
// stall for all their time, unless their own requests are all that decode after them.
PrefillStalls stallsOf(const std::vector<Step> &steps, double decodeS)
{
    PrefillStalls stalls;
    double allS = 0;
    bool isDecoding = false;
    std::optional<TimeSpan> prefills;
    qint64 prefilled = 0;
    for (const Step &step : steps) {
        allS += step.span.seconds();
        if (step.kind == StepKind::Prefill) {
            prefills = prefills.value_or(step.span).united(step.span);
            prefilled += step.load.requests.value_or(0);
        } else {
            const bool othersWaited =
                isDecoding && prefills && step.load.requests.value_or(prefilled + 1) > prefilled;
            const double stallS =
                (othersWaited ? prefills->seconds() : 0)
                + (step.kind == StepKind::Mixed ? std::max(step.span.seconds() - decodeS, 0.0) : 0);
            stalls.count += stallS > 0 ? 1 : 0;
            stalls.timeS += stallS;
            if (stallS > stalls.longestS) {
                stalls.longestS = stallS;
                stalls.longest = othersWaited ? prefills->united(step.span) : step.span;
            }
            prefills.reset();
            prefilled = 0;
            isDecoding = true;
        }
        isDecoding = isDecoding && step.mark != Step::Mark::OpenEnded;
    }
    stalls.share = allS > 0 ? stalls.timeS / allS : 0;
    return stalls;
}

RunView runOfBatch(const RunView &run, qint64 requests, const std::vector<Step> &steps)
{
    const double stepS = medianOf(lengthsOf(steps));
    std::vector<double> busyS;
    busyS.reserve(steps.size());
    for (const Step &step : steps)
        busyS.push_back(step.split ? step.split->busyS() : stepS);
    RunView one = run;
    one.id = one.job = RunId::None;
    one.conditions.setBatch(requests);
    one.run = std::make_shared<const Run>(
        Run{.conditions = one.conditions,
            .variant = QString("decode steps of %1").arg(run.profile->fileName()),
            .layers = {{.name = Tr::tr("GPU work of a decode step"),
                        .type = "decode",
                        .timeS = medianOf(busyS)}},
            .notes = {Tr::tr(
                "Each batch is the median of a trace’s decode steps with that many requests, whose "
                "caches may differ in length. A sample is a request’s token.")},
            .stepTimeS = stepS});
    return one;
}

} // namespace

const ServingPhase *Serving::phase(StepKind kind) const
{
    const auto found = std::ranges::find(phases, kind, &ServingPhase::kind);
    return found == phases.end() ? nullptr : &*found;
}

bool servesText(const RunView &run)
{
    return run.trace() && run.trace()->leadingKind != StepKind::Plain;
}

Serving servingOf(const RunView &run)
{
    Serving serving;
    for (const StepKind kind : {StepKind::Prefill, StepKind::Mixed, StepKind::Decode}) {
        if (ServingPhase phase = phaseOf(run, kind); phase.recorded > 0)
            serving.phases.push_back(std::move(phase));
    }
    if (const ServingPhase *decode = serving.phase(StepKind::Decode)) {
        serving.costs = costsOf(*decode, run);
        // A plain loop finishes one prompt before it reads the next.
        if (!run.trace()->engine.isEmpty())
            serving.stalls = stallsOf(run.trace()->steps, decode->medianS);
    }
    return serving;
}

QString describeServing(const Serving &serving, const RunView &run)
{
    if (serving.phases.empty())
        return Tr::tr("No iteration of the trace has any requests.");
    const ServingPhase &phase = serving.phases.back();
    QString text =
        Tr::tr("A %1 step takes %2").arg(stepKindKey(phase.kind), formatTime(phase.timeS));
    if (phase.requests)
        text += Tr::tr(" for %Ln request(s)", nullptr, qRound(std::min(*phase.requests, 1e9)));
    if (const auto rate = phase.tokensPerS())
        text += (phase.isSpeculative ? Tr::tr(", which is at most %1 tokens a second")
                                     : Tr::tr(", which is %1 tokens a second"))
                    .arg(formatRate(*rate));
    text += '.';
    if (!serving.costs.empty() && phase.timeS > 0)
        text += ' ' + describeCosts(serving.costs, phase.timeS, run);
    if (serving.stalls && serving.stalls->count > 0)
        text +=
            ' '
            + Tr::tr("Prefills stall decoding for up to %1, and for %2 of the time.")
                  .arg(formatTime(serving.stalls->longestS), formatShare(serving.stalls->share));
    return text;
}

std::optional<RunView> inPhase(const RunView &run, StepKind kind)
{
    if (run.trace() && run.trace()->leadingKind == kind)
        return run;
    const auto phase = std::ranges::find(run.run->otherPhases, stepKindKey(kind), &Run::variant);
    if (phase == run.run->otherPhases.end())
        return std::nullopt;
    RunView other = run;
    other.id = other.job = RunId::None;
    other.run = {run.run, &*phase};
    other.conditions.setBatch({});
    other.label = QString("%1, %2").arg(run.deviceLabel(), phase->variant);
    return other;
}

RunViews withDecodeBatches(const RunViews &runs)
{
    RunViews all = runs;
    for (const RunView &run : runs) {
        // One rank stands for its job.
        if (!servesText(run) || (run.job != RunId::None && run.job != run.id))
            continue;
        std::map<qint64, std::vector<Step>> byRequests;
        for (const Step &step : run.trace()->steps) {
            if (step.kind == StepKind::Decode && step.isCounted() && step.load.requests > 0)
                byRequests[*step.load.requests].push_back(step);
        }
        if (byRequests.size() < 2)
            continue;
        for (const auto &[requests, steps] : byRequests)
            all += runOfBatch(run, requests, steps);
    }
    return all;
}

} // namespace Layerscope
