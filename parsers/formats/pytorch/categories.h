#pragma once

#include "eventlabel.h"
#include "torchnames.h"
#include "trace.h"

namespace Layerscope::PyTorch {

// Kineto's categories, whose spellings have changed over the years.
enum class Category : quint8 {
    Ignored,
    Python,
    Module, // A call of an nn.Module.
    Annotation,
    Function, // An operator, a backward node or a custom autograd function.
    ApiCall,
    OldHostRange, // Of the older exporter, as is the next.
    OldGpuRange, // An operator's time on the GPU.
    // These are listed under the GPU.
    Kernel,
    Copy,
    Wait,
};

Category categoryOf(const Trace::Signature &signature);
inline bool isUnderGpu(Category category)
{
    return category >= Category::Kernel;
}

// The arguments that the functions below read.
QByteArrayList labelArgumentKeys();
// `functions` says what a range of that category is taken for.
EventLabel labelOnHost(const Trace::Signature &signature, Category category, TorchRange functions);
EventLabel labelOnGpu(const QString &name, Category category, const Json &arguments);

} // namespace Layerscope::PyTorch
