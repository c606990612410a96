#pragma once

#include "eventlabel.h"
#include "workload.h"

namespace Layerscope::Nsys {

// What the text of an NVTX range says.
struct RangeName
{
    RangeName(const QString &text, const QString &domain);

    // For a matrix product whose sizes were recorded. Its kernel may tell the data type.
    std::optional<Workload> workload(const QString &kernel) const;

    EventLabel label;
    QList<Shape> sizes;
    bool isOfEngine = false; // It is a layer of TensorRT.
};

// Copies the text without the numbers that emit_nvtx gives each call. Returns one more than its
// sequence number, or 0.
quint32 stripCallNumbers(QByteArrayView text, std::string &plain);

} // namespace Layerscope::Nsys
