#pragma once

#include "counters.h"
#include "input.h"

namespace Layerscope::OpenVino {

bool isConsoleLog(QByteArrayView head);
// What "benchmark_app -pc" prints. Sets the conditions that the log names.
QList<Block> readConsoleLog(Input &input, Conditions &conditions);

} // namespace Layerscope::OpenVino
