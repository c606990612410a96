#include "gaussianprocess.h"

#include <Eigen/Cholesky>

namespace Layerscope::GaussianProcess {
namespace {

double covariance(const Point &a, const Point &b, const Prior &prior)
{
    constexpr double ofConstant = 4;
    double squares = 0;
    for (size_t axis = 0; axis < a.place.size(); ++axis)
        squares += (a.place[axis] - b.place[axis]) * (a.place[axis] - b.place[axis]);
    const double distance = std::sqrt(3 * squares);
    return prior.variation * prior.variation * (1 + distance) * std::exp(-distance)
           + prior.slope * prior.slope * (a.trend[0] * b.trend[0] + a.trend[1] * b.trend[1])
           + ofConstant;
}

Eigen::VectorXd covariances(const std::vector<Point> &points, const Point &other,
                            const Prior &prior)
{
    Eigen::VectorXd column(points.size());
    std::ranges::transform(points, column.data(),
                           [&](const Point &point) { return covariance(point, other, prior); });
    return column;
}

} // namespace

std::vector<Guess> guess(const std::vector<Point> &points, const std::vector<double> &values,
                         const std::vector<Point> &queries, const Prior &prior)
{
    const Eigen::Index count = std::ssize(points);
    const double noise = prior.noise * prior.noise;
    Eigen::MatrixXd kernel(count, count);
    for (Eigen::Index index = 0; index < count; ++index) {
        kernel.col(index) = covariances(points, points[index], prior);
        kernel(index, index) += noise;
    }
    const Eigen::LLT<Eigen::MatrixXd> factors(kernel);
    const auto whitened = [&](Eigen::VectorXd vector) {
        factors.matrixL().solveInPlace(vector);
        return vector;
    };

    const Eigen::Map<const Eigen::VectorXd> measured(values.data(), count);
    const double mean = measured.mean();
    const Eigen::VectorXd residuals = whitened(measured.array() - mean);
    // How far the values really scatter, against the prior, which weighs as much as two of them.
    const double scale = (residuals.squaredNorm() + 2) / double(count + 2);
    std::vector<Guess> guesses;
    guesses.reserve(queries.size());
    for (const Point &query : queries) {
        const Eigen::VectorXd likeness = whitened(covariances(points, query, prior));
        guesses.push_back(
            {mean + likeness.dot(residuals),
             scale * (covariance(query, query, prior) + noise - likeness.squaredNorm())});
    }
    return guesses;
}

} // namespace Layerscope::GaussianProcess
