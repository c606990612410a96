#pragma once

#include "steps.h"
#include "workload.h"

namespace Layerscope::Nsys {

// What the text of an NVTX range says.
struct RangeName
{
    enum class Kind { Mark, Operator, EngineLayer, EngineCall };

    // Without the numbers that emit_nvtx gives each call.
    static QByteArray withoutCallNumbers(QByteArrayView text);

    RangeName(const QString &text, const QString &domain);

    // The same for all steps of one loop; empty unless the name looks like a step's.
    QString stepGroup() const;
    EventKind eventKind() const;
    // For a matrix product whose sizes were recorded. Its kernel may tell the data type.
    std::optional<Workload> workload(const QString &kernel) const;

    QString name;
    QList<Shape> sizes;
    Kind kind = Kind::Mark;
    bool isBackward = false;
};

// "batch 17" gives "batch".
QString withoutNumbers(QString name);

} // namespace Layerscope::Nsys
