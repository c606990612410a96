#include "timelinesummary.h"

namespace Layerscope {

void TimelineSummary::countIn(Recorded &recorded) const
{
    if (!hasOnlyKernels)
        recorded.steps = std::max(recorded.steps.value_or(0), recordedSteps);
    recorded.kernels = recorded.kernels.value_or(0);
    recorded.kernelTimeS = recorded.kernelTimeS.value_or(0);
    for (const KernelTotal &total : kernels) {
        if (total.label.isKernel()) {
            *recorded.kernels += total.calls;
            *recorded.kernelTimeS += total.timeS;
        }
    }
}

std::vector<Step> TimelineSummary::countedSteps() const
{
    std::vector<Step> counted;
    std::ranges::copy_if(steps, std::back_inserter(counted), [this](const Step &step) {
        return step.isCounted() && step.kind == leadingKind;
    });
    return counted;
}

std::shared_ptr<const TimelineSummary> withAStep(std::shared_ptr<const TimelineSummary> summary)
{
    if (summary->leadingStep())
        return summary;
    std::optional<TimeSpan> onGpus;
    for (const TimelineSummary::Gpu &gpu : summary->gpus) {
        if (!gpu.span.isEmpty())
            onGpus = onGpus.value_or(gpu.span).united(gpu.span);
    }
    TimelineSummary whole = *summary;
    whole.steps = {{.kind = whole.leadingKind,
                    .span = onGpus.value_or(whole.span),
                    .onHost = whole.span,
                    .split = whole.wholeSplit}};
    whole.means = meanSteps(whole.steps);
    return std::make_shared<const TimelineSummary>(std::move(whole));
}

} // namespace Layerscope
