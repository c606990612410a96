#include "steptimes.h"

#include "quantity.h"

#include <cmath>

namespace Layerscope {

void StepTimes::add(int step, qint64 nanoseconds, int calls)
{
    if (std::exchange(m_step, step) != step)
        m_squaresOfEarlierSteps += std::pow(double(std::exchange(m_stepNs, 0)), 2);
    m_stepNs += nanoseconds;
    m_totalNs += nanoseconds;
    m_calls += calls;
}

void StepTimes::fill(Layer &layer, int steps) const
{
    const double meanNs = double(m_totalNs) / steps;
    layer.timeS = meanNs / 1e9;
    layer.calls = double(m_calls) / steps;
    if (steps < 2)
        return;
    const double squares = m_squaresOfEarlierSteps + std::pow(double(m_stepNs), 2);
    layer.spreadS = spreadOf(squares - steps * meanNs * meanNs, steps, meanNs) / 1e9;
    layer.samples = steps;
}

} // namespace Layerscope
