#pragma once

#include "input.h"
#include "profile.h"

namespace Layerscope::TensorRt {

bool isConsoleLog(QByteArrayView head);
// A run for each table that --dumpProfile printed, and for each call without one. Throws ParseError
// if there is none.
std::vector<Run> readConsoleLog(Input &input);

} // namespace Layerscope::TensorRt
