#pragma once

#include "pendinglaunch.h"

namespace Layerscope::Ncu {

bool isHeader(QByteArrayView line);

// Reads the details page and summaries, which have a row for each metric, or the raw page, which
// has a column. Text without a header is read as the console's.
void readLaunches(Input &input, const LaunchSink &sink);

} // namespace Layerscope::Ncu
