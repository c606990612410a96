#pragma once

#include "evidence.h"

namespace Layerscope {

// Each rule says what it found, and what to change. docs/overview.md describes them.
using MaybeFinding = std::optional<Finding>;

// hostfixes.cpp
MaybeFinding findSlowLoader(const Evidence &evidence);
MaybeFinding findLaunchOverhead(const Evidence &evidence);
MaybeFinding findAllocatorChurn(const Evidence &evidence);
MaybeFinding findWaitForHost(const Evidence &evidence);
// hostcodefix.cpp
MaybeFinding findSlowHostCode(const Evidence &evidence);
// waitfixes.cpp
MaybeFinding findSynchronisations(const Evidence &evidence);
MaybeFinding findBlockingCopies(const Evidence &evidence);
MaybeFinding findExposedCommunication(const Evidence &evidence);
// kernelfixes.cpp
MaybeFinding findUnusedTensorCores(const Evidence &evidence);
MaybeFinding findMisalignedShapes(const Evidence &evidence);
MaybeFinding findLayoutConversions(const Evidence &evidence);
// fusionfixes.cpp
MaybeFinding findUnfusedAttention(const Evidence &evidence);
MaybeFinding findElementwiseChains(const Evidence &evidence);
MaybeFinding findUnfusedOptimizer(const Evidence &evidence);

// All that the rules find on one rank and that may be worth a replay. Without events, only what is
// large enough to be told without one.
Findings candidateFixes(const Evidence &evidence);

// Of every fix, in the order of the rules.
QStringList fixKeys();

// A smaller gain than this share of the step is not offered.
constexpr double leastGain = 0.02;

} // namespace Layerscope
