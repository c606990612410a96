#pragma once

#include "profile.h"

namespace Layerscope {

// Sums a row's time step by step, for its mean and spread. Steps come in order, and one in which
// the row does not occur counts as zero.
class StepTimes
{
public:
    void add(int step, qint64 nanoseconds, int calls = 1);
    void fill(Layer &layer, int steps) const;

private:
    int m_step = -1;
    qint64 m_stepNs = 0;
    qint64 m_totalNs = 0;
    qint64 m_calls = 0;
    double m_squaresOfEarlierSteps = 0;
};

} // namespace Layerscope
