#pragma once

#include "outline.h"
#include "tuninglog.h"

namespace Layerscope::Tvm {

// The fast path for AutoTVM's and Ansor's records, which are mostly a configuration that only the
// best trial needs. It hashes the text of the input's first `taskItems` items, reads the result,
// and steps over the rest. Anything unusual gives nothing, and is then parsed in full.
class Skimmer
{
public:
    explicit Skimmer(int taskItems)
        : m_taskItems(taskItems)
    {}

    // The text needs JsonParser::padding readable bytes after it, and must outlive the skimmer.
    std::optional<Measurement> operator()(QByteArrayView text);

private:
    bool takeTask(QByteArrayView text, std::span<const Mark> input);

    size_t m_taskItems;
    // The last record up to the mark after its task. Tuners try a task many times in a row.
    QByteArrayView m_start;
    size_t m_task = 0;
    Tally m_rest; // Of that record, after its start.
    QByteArrayView m_resultKey;
    std::vector<Mark> m_marks; // Kept for its memory.
};

} // namespace Layerscope::Tvm
