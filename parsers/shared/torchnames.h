#pragma once

#include "eventlabel.h"

namespace Layerscope {

// What PyTorch's names say, in its traces and its tables alike.

// Of an operator or an autograd node. Inductor names a kernel after what it fuses, so "backward" in
// such a name says nothing about when it runs.
bool namesBackwardWork(const QString &name);
// Of an operator, also one of vLLM or SGLang.
bool namesCollective(const QString &name);

// What a trace knows of a range beyond its name.
enum class TorchRange {
    Annotation,
    Function, // It is an operator if its name has a namespace.
    Operator, // Of a program whose operators have none.
};
EventLabel labelOfTorchRange(const QString &name, TorchRange range);

} // namespace Layerscope
