#pragma once

#include "gpuactivity.h"
#include "steps.h"

namespace Layerscope {

// One rank's part in one collective. Its span includes the wait for the others.
struct Collective
{
    CollectiveShape shape;
    TimeSpan span;
    QString step; // The name of the step that launched it; empty outside any.
    std::optional<double> overlappedS; // With compute. Nothing for one on the host.
};

// In the order of their launches. Those on the host count only where the GPU has none.
std::vector<Collective> findCollectives(const Timeline &timeline, const std::vector<Step> &steps,
                                        const GpuActivity &gpu);

// "all_reduce" from "allreduce", "nccl:all_reduce" or "ncclKernel_AllReduce_RING_LL".
QString collectiveName(const QString &spelling);
// Whether it is a send or a receive, in which only two ranks take part.
bool isPointToPoint(const QString &name);
// Whether each rank's tensor is the whole message.
bool hasOneSize(const QString &name);
// What each link carries for each byte of the message. Nothing where that is not known.
std::optional<double> busFactor(const QString &name, qint64 ranks);

} // namespace Layerscope
