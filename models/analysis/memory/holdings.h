#pragma once

#include "memoryuse.h"

#include <array>
#include <functional>

namespace Layerscope::Memory {

using BytesByPurpose = std::array<double, purposeCount>;

// Blocks that are alive at one tick.
struct Holding
{
    StackId stack = StackId::BeforeRecording; // Of several, the one that holds most.
    double bytes = 0;
    std::optional<qint64> blocks; // Unknown for what a trace has only in its totals.
    BytesByPurpose byPurpose{};
    QList<int> layers;

    void add(const Holding &other);
    void dropRepeatedLayers();
    // The one that has most of the bytes.
    Purpose purpose() const;
};

// One for each stack, most first. They add up to the level, and are empty without lifetimes.
std::vector<Holding> holdingsAt(const Use &use, Tick tick);
// Merges those with equal keys, and keeps the most first.
std::vector<Holding> merged(const std::vector<Holding> &holdings,
                            const std::function<qint64(StackId)> &keyOf);
std::vector<Holding> byOwner(const Use &use, const std::vector<Holding> &holdings);
Holding sumOf(const std::vector<Holding> &holdings);
// Whether or not they hold anything.
QList<int> layersOfOwner(const Use &use, int owner);

// Its spelling in CSV and JSON.
QString purposeKey(Purpose purpose);
// "Optimizer state"
QString purposeTitle(Purpose purpose);

} // namespace Layerscope::Memory
