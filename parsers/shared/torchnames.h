#pragma once

#include <QString>

namespace Layerscope {

// What PyTorch's names say, in its traces and its tables alike.

// Of an operator or an autograd node. Inductor names a kernel after what it fuses, so "backward" in
// such a name says nothing about when it runs.
bool namesBackwardWork(const QString &name);
// Of an operator, also one of vLLM or SGLang.
bool namesCollective(const QString &name);

} // namespace Layerscope
