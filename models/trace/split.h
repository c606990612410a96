#pragma once

#include "eventlabel.h"

#include <array>
#include <numeric>

namespace Layerscope {

// What a GPU did in some time. Each instant is in exactly one part.
struct Split
{
    double computeS = 0;
    double communicationS = 0; // While nothing computed.
    double copyS = 0; // While nothing computed or communicated.
    std::array<double, idleCauseCount> gapsS{}; // By cause.

    double &operator[](IdleCause cause) { return gapsS[size_t(cause)]; }
    double operator[](IdleCause cause) const { return gapsS[size_t(cause)]; }
    // The causes from `first` to `last`, both included.
    double sum(IdleCause first, IdleCause last) const
    {
        return std::reduce(gapsS.begin() + int(first), gapsS.begin() + int(last) + 1);
    }
    double idleS() const { return sum(IdleCause::DataLoading, IdleCause::LaunchUnknown); }
    double unknownS() const { return (*this)[IdleCause::Unrecorded]; }
    double busyS() const { return computeS + communicationS + copyS; }
    double lengthS() const { return busyS() + idleS() + unknownS(); }
    // The cause of most of the idle time.
    IdleCause mainCause() const
    {
        return IdleCause(std::max_element(gapsS.begin(), gapsS.end() - 1) - gapsS.begin());
    }

    void add(const Split &other, double weight)
    {
        computeS += weight * other.computeS;
        communicationS += weight * other.communicationS;
        copyS += weight * other.copyS;
        for (size_t cause = 0; cause < idleCauseCount; ++cause)
            gapsS[cause] += weight * other.gapsS[cause];
    }
};

} // namespace Layerscope
