#pragma once

#include "tuninglog.h"

namespace Layerscope::Tvm {

// The fast path for AutoTVM's and Ansor's records, which are mostly a configuration that only the
// best trial needs. It hashes the text of the input's first `taskItems` items, reads the result,
// and steps over the rest. Anything unusual gives nothing, and is then parsed in full.
// The text needs JsonParser::padding readable bytes after it.
std::optional<Measurement> skimRecord(QByteArrayView text, int taskItems);

} // namespace Layerscope::Tvm
