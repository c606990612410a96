#pragma once

#include <QtGlobal>

#include <span>
#include <vector>

namespace Layerscope {

// A stretch of a sequence, cut into pieces that hold about the same items.
struct Period
{
    std::vector<size_t> borders; // Where each piece begins, and where the last one ends.
    std::vector<double> differences; // Of each piece from the typical one: 0 if equal, 1 at most.
    size_t typical = 0;

    size_t pieces() const { return differences.size(); }
    // How many more of the pieces are like the typical one than are not. The first may warm up.
    qint64 agreement() const;
    size_t length() const { return borders[typical + 1] - borders[typical]; }
};

// Finds periods by what occurs once in each, the longest periods first. Items are small numbers.
// `weightsBefore` has the sum of the weights before each position and before the end; a period
// must hold `leastShare` of them. With `pieces`, it finds only those that have so many.
std::vector<Period> periodsOf(std::span<const quint32> items, std::span<const qint64> weightsBefore,
                              double leastShare, size_t pieces = 0);

} // namespace Layerscope
