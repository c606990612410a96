#pragma once

#include "trace.h"

namespace Layerscope::PyTorch {

enum class Kind : quint8 {
    Ignored,
    Python, // A frame of the interpreter. Only the timeline has use for it.
    Step,
    Iteration, // Of a serving engine.
    Module, // A call of an nn.Module.
    Annotation, // A range that the user or a library named.
    Autograd, // The engine running one backward node.
    Compiled, // Wraps the work of a compiled region.
    Function, // A backward node or a custom autograd function.
    Operator,
    Launch, // A call of the GPU's API.
    Kernel,
    Copy, // Or fill, on the GPU.
    GpuRange, // The older exporter's: an operator's time on the GPU.
};

// What follows from a signature, worked out once for all its events.
struct Traits
{
    Kind kind = Kind::Ignored;
    bool isBackward = false;
    bool isOptimizer = false;
    bool isCollective = false;
    // The one operator that each convolution or matrix product goes through.
    bool isProduct = false;
    bool launchesKernels = false; // Other calls of the GPU's API copy, wait or ask.

    static Traits of(const Trace::Signature &signature);
    bool isOnGpu() const { return kind == Kind::Kernel || kind == Kind::Copy; }
};

} // namespace Layerscope::PyTorch
