#include "timelinesummary.h"

namespace Layerscope {

void TimelineSummary::countIn(Recorded &recorded) const
{
    if (!hasOnlyKernels)
        recorded.steps = std::max(recorded.steps.value_or(0), recordedSteps);
    recorded.kernels = recorded.kernels.value_or(0);
    recorded.kernelTimeS = recorded.kernelTimeS.value_or(0);
    for (const KernelTotal &total : kernels) {
        if (total.label.kind == EventKind::Kernel && !total.label.isWholeGraph) {
            *recorded.kernels += total.calls;
            *recorded.kernelTimeS += total.timeS;
        }
    }
}

} // namespace Layerscope
