#pragma once

#include "chartspec.h"
#include "columnsmodel.h"
#include "memoryuse.h"
#include "textfilter.h"

namespace Layerscope {

// The memory of two runs at their peaks, by owner. Each run stands for its most important device.
class MemoryDiff
{
public:
    // Either run may lack memory, and the headline then says so.
    MemoryDiff(const RunView &oldRun, const RunView &newRun, const TextFilter &filter);

    // Of the peak: 0.1 is 10% more. Nothing unless both are known.
    std::optional<double> growth() const;
    std::shared_ptr<ColumnsModel> table() const;
    ChartSpec chart() const;

private:
    struct Change
    {
        QString name;
        double oldBytes = 0;
        double newBytes = 0;
        LayerSet layers;

        double addedBytes() const { return newBytes - oldBytes; }
    };

    void matchOwners();
    QString headline() const;
    Caption caption() const;

    RunView m_oldRun;
    RunView m_newRun;
    const Memory::Use *m_old;
    const Memory::Use *m_new;
    std::vector<Change> m_changes; // The largest first.
};

} // namespace Layerscope
