#pragma once

#include "gaussianprocess.h"
#include "runview.h"

namespace Layerscope {

// What a workload's time is predicted from.
struct WorkloadSizes
{
    // Nothing for an operator that is not predicted, or for sizes that are not known.
    static std::optional<WorkloadSizes> of(const RunView &run, const Layer &layer);

    QString kind; // Only workloads of one operator and data type tell of each other.
    QString key; // The same for the same workload on any device.
    GaussianProcess::Point point;
    // The shapes of one network share a family: 224, 112 and 56 pixels, or 299, 149 and 35.
    int family = 0;
    int octave = 0; // Of the same size.

    qint64 batch = 1;
    bool isGrouped = false;
    std::array<double, 4> extents; // FLOPs, channels in and out, and the window's area.
};

// The sizes that some measured workloads span.
class SizeRange
{
public:
    void include(const WorkloadSizes &sizes);
    // Whether the workload is enough like them to be predicted.
    bool reaches(const WorkloadSizes &sizes) const;

private:
    std::optional<WorkloadSizes> m_least;
    WorkloadSizes m_most;
};

} // namespace Layerscope
