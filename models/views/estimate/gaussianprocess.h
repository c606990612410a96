#pragma once

#include <array>
#include <vector>

// Regression with a Matérn 3/2 kernel, a linear trend and a constant.
namespace Layerscope::GaussianProcess {

struct Point
{
    std::array<double, 2> trend; // The value may grow in proportion to these.
    std::array<double, 11> place; // In length scales.
};

// Standard deviations, of which only the proportions matter.
struct Prior
{
    double variation = 0;
    double slope = 0;
    double noise = 0;
};

struct Guess
{
    double mean = 0;
    double variance = 0;
};

// A guess for each query. There must be a value for each point, and at least one.
std::vector<Guess> guess(const std::vector<Point> &points, const std::vector<double> &values,
                         const std::vector<Point> &queries, const Prior &prior);

} // namespace Layerscope::GaussianProcess
