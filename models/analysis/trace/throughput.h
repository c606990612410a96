#pragma once

#include "runview.h"

namespace Layerscope {

// How much a step gets done. Each part is unknown unless the file supports it.
struct StepWork
{
    std::optional<double> samples;
    std::optional<double> tokens;
    // Of the model's whole step, the backward pass included and recomputation not.
    std::optional<double> matrixFlops;
    bool lacksFlops = false; // So that is only a lower bound.
    std::optional<Peak> peak; // That most of those FLOPs could reach.
};

StepWork stepWorkOf(const RunView &run);
// Only its samples and tokens.
StepWork itemsOfStep(const RunView &run);
std::optional<double> perSecond(std::optional<double> amount, std::optional<double> stepTimeS);
// The share of a GPU's time in collectives that compute hides. Nothing without any.
std::optional<double> overlappedShare(const RunViews &job);

} // namespace Layerscope
