#pragma once

#include "columnsmodel.h"
#include "kernelgroups.h"

namespace Layerscope {

struct KernelRow : KernelGroup
{
    RunId run = RunId::None;
    QString runLabel;
    double share = 0; // Of all the run's kernel time.
};

enum class KernelRows { ByName, ByCategory };

std::shared_ptr<ColumnsModel> kernelTable(const Caption &caption, const SharedRows<KernelRow> &rows,
                                          KernelRows kind,
                                          const std::function<Record()> &furtherContent = {});

} // namespace Layerscope
