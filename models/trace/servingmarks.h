#pragma once

#include "steps.h"

namespace Layerscope {

// What a serving engine's name for a range says.
struct ServingMark
{
    // A speculative iteration has several ranges.
    enum class Part : quint8 { Whole, Draft, Verify, AfterVerify, Idle };

    QString engine;
    StepKind kind = StepKind::Decode;
    Part part = Part::Whole;
    StepLoad load;
};

// Nothing unless vLLM, SGLang or TensorRT-LLM gives that name to an iteration or a part of one.
std::optional<ServingMark> servingMarkOf(const QString &name);
// The tokens of the graphs that an engine captures in a range of that name, if it is one.
std::optional<qint64> capturedSizeOf(const QString &name);

} // namespace Layerscope
