#pragma once

#include "runview.h"

namespace Layerscope {

// What one or more layers come to in one iteration. A sum leaves out what is unknown, and is
// unknown only if all of it is.
struct Figures
{
    int layers = 0;
    std::optional<double> timeS;
    std::optional<double> calls;
    std::optional<double> parameters;
    std::optional<double> flops; // Nominal and forward.
    std::optional<double> matrixFlops; // The part that isMatrixWork() covers.
    std::optional<double> leastBytes;
    std::optional<double> activationBytes;
    std::optional<double> allocatedBytes;
    std::optional<double> keptBytes;
    std::optional<double> measuredFlops;
    std::optional<double> measuredBytes;
    double forwardS = 0; // The parts of the time that are known to be of one pass.
    double backwardS = 0;
    bool hasDerivedParameters = false; // From the geometry, so without biases.
    bool mayShareWeights = false; // With other layers.
    bool lacksFlops = false; // Of a layer that may have many, so the sum is only a lower bound.
    bool lacksParameters = false; // Likewise.

    // Of the layers that have both a time and FLOPs, with passFactor() applied to nominal ones.
    double ratedFlops = 0;
    double ratedTimeS = 0;
    double ratedBytes = 0;

    // Of those that also have a roof.
    double roofedTimeS = 0;
    double leastTimeS = 0; // At the roof.
    double memoryBoundS = 0; // The part of roofedTimeS whose roof is the bandwidth.
    std::optional<double> savingS;

    bool mayOvercountParameters() const { return mayShareWeights && layers > 1; }
    // A costly layer of unknown shapes, as in a graph's replay, has weights that nothing counts.
    bool mayLackParameters() const { return hasDerivedParameters && lacksParameters; }
    std::optional<double> flopsPerSecond() const;
    // The part of the time that the rates are about, if that is not nearly all of it.
    std::optional<double> partlyRatedShare() const;
    std::optional<double> intensity() const;
    std::optional<double> shareOfRoof() const;
    // "memory" or "compute", for most of the time. Empty without a roof.
    QString bound() const;
    Figures &operator+=(const Figures &other);
};

// How far two times with these spreads can differ by chance: two standard deviations.
double noiseOfDifference(double spreadS, double otherSpreadS);

// How many times its workload a layer's time covers: 3 for a whole training step.
double passFactor(const RunView &run, const Layer &layer);

Figures figuresOf(const RunView &run, const Layer &layer);
// That member of figuresOf(), without the rest.
bool lacksFlops(const RunView &run, const Layer &layer);
// The sum of the listed layers. A catalog has none, and gets only its number of rows.
Figures totalOf(const RunView &run);
// The time of totalOf(), without the rest.
std::optional<double> totalTime(const RunView &run);

} // namespace Layerscope
