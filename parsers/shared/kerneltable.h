#pragma once

#include "kerneltotals.h"
#include "profile.h"

namespace Layerscope {

// Makes a run of a table that has kernels' totals and no events.
class KernelTable
{
public:
    // Gives the layer the total's time and calls.
    void add(KernelTotal total, Layer layer);
    // `iterations` is the setting, or 0.
    void finish(Run &run, int iterations) &&;

    bool isEmpty() const { return m_layers.empty(); }
    bool hasCopies() const
    {
        return std::ranges::any_of(
            m_totals, [](const KernelTotal &total) { return total.label.kind == EventKind::Copy; });
    }

private:
    std::vector<KernelTotal> m_totals;
    std::vector<Layer> m_layers;
};

} // namespace Layerscope
