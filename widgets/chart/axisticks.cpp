#include "axisticks.h"

#include <cmath>

namespace Layerscope {
namespace {

QList<double> multiples(double step, Range range)
{
    constexpr double slack = 1e-9;
    constexpr int mostTicks = 200;
    QList<double> values;
    const double first = std::ceil(range.lower / step - slack);
    for (int i = 0; i < mostTicks && first + i <= range.upper / step + slack; ++i)
        values += (first + i) * step + 0.0; // Adding zero turns -0 into 0.
    return values;
}

// The first of 1, 2, 5, 10, 20... that is at least `least`.
double roundStep(double least)
{
    const double decade = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (decade * factor >= least)
            return decade * factor;
    }
    return decade * 10;
}

QList<double> logarithmicValues(const ChartAxis &axis, Range range, double share)
{
    const double base = axis.scale == ChartAxis::Log2 ? 2 : 10;
    const Range powers{std::log(range.lower) / std::log(base),
                       std::log(range.upper) / std::log(base)};
    const double leastPowers = (powers.upper - powers.lower) * share;

    const auto roundValues = [&](double powerStep, const QList<double> &factors) {
        QList<double> values;
        for (const double power : multiples(powerStep, {powers.lower - 1, powers.upper})) {
            for (const double factor : factors) {
                const double value = factor * std::pow(base, power);
                if (value >= range.lower && value <= range.upper
                    && (values.isEmpty() || value >= values.last() * std::pow(base, leastPowers)))
                    values += value;
            }
        }
        return values;
    };

    const QList<double> between = base == 10 ? QList<double>{1, 2, 5} : QList<double>{1};
    QList<double> values = roundValues(std::ceil(leastPowers), {1});
    // One tick alone gives no scale.
    if (leastPowers < std::log10(2.0) || values.size() < 2)
        values = roundValues(1, between);
    // Zoomed in between two round values, even steps serve; they crowd most at the upper end.
    const double leastStep = range.upper * (1 - std::pow(base, -leastPowers));
    return values.size() >= 2 ? values : multiples(roundStep(leastStep), range);
}

} // namespace

QList<Tick> axisTicks(const ChartAxis &axis, Range range, double length, double spacing)
{
    if (length <= 0 || range.upper <= range.lower)
        return {};
    const double share = spacing / length;
    const double leastStep = (range.upper - range.lower) * share;

    QList<Tick> ticks;
    if (!axis.categories.isEmpty()) {
        const Range listed{std::max(range.lower, 0.0),
                           std::min(range.upper, axis.categories.size() - 1.0)};
        for (const double position : multiples(std::ceil(leastStep), listed))
            ticks += Tick{position, axis.categories[qsizetype(position)]};
        return ticks;
    }
    const QList<double> values = axis.isLogarithmic() ? logarithmicValues(axis, range, share)
                                                      : multiples(roundStep(leastStep), range);
    for (const double value : values) {
        // A linear axis has one unit.
        const double reference = axis.isLogarithmic() ? value
                                 : axis.unitReference > 0
                                     ? axis.unitReference
                                     : std::max(-values.first(), values.last());
        if (axis.unit != Unit::Count || value == std::round(value))
            ticks += Tick{value, value == 0 ? "0"
                                            : withoutTrailingZeros(
                                                  formatInUnitOf(value, reference, axis.unit, 4))};
    }
    return ticks;
}

} // namespace Layerscope
