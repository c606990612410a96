#include "kerneltable.h"

#include "homefolders.h"
#include "quantity.h"
#include "stepchoice.h"
#include "timelinesummary.h"

namespace Layerscope {

void KernelTable::add(KernelTotal total, Layer layer)
{
    total.layers = {int(m_layers.size())};
    total.label.name = withoutHomeFolders(total.label.name);
    total.label.launchedBy = withoutHomeFolders(total.label.launchedBy);
    layer.calls = double(total.calls);
    layer.timeS = total.timeS;
    m_layers.push_back(std::move(layer));
    m_totals.push_back(std::move(total));
}

void KernelTable::finish(Run &run, int iterations) &&
{
    const double divisor = std::max(iterations, 1);
    for (size_t index = 0; index < m_layers.size(); ++index) {
        Layer &layer = m_layers[index];
        layer.timeS = m_totals[index].perIterationS = m_totals[index].timeS / divisor;
        *layer.calls /= divisor;
        if (layer.measured)
            layer.measured = layer.measured->times(1 / divisor);
    }
    run.layers = std::move(m_layers);
    run.timelineSummary = std::make_shared<const TimelineSummary>(
        TimelineSummary{.kernels = std::move(m_totals), .hasOnlyKernels = true});
    run.notes += wholeRecordingNote(iterations);
}

} // namespace Layerscope
