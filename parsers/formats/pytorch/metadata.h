#pragma once

#include <QByteArrayList>
#include <QHash>

#include <optional>

namespace Layerscope::PyTorch {

// What a trace says outside its events. Users put anything there, so only known keys are read.
struct Metadata
{
    explicit Metadata(const QByteArrayList &objects);

    QHash<QString, QString> deviceNames; // By the GPU's number, as is the next.
    QHash<QString, double> capacitiesBytes;
    std::optional<int> rank;
    int ranks = 0;
    qint64 clockBaseNs = 0;
};

} // namespace Layerscope::PyTorch
