#include "workloadsizes.h"

#include "cost.h"
#include "workloadtext.h"

namespace Layerscope {
namespace {

double productOf(const Shape &sizes)
{
    return double(elementCount(sizes).value_or(0));
}

// A size with a large prime factor cannot be cut into even tiles.
double largestPrimeFactor(qint64 size)
{
    constexpr qint64 largestTried = 1000;
    for (qint64 factor = 2; factor * factor <= size && factor < largestTried; ++factor) {
        while (size % factor == 0 && size > factor)
            size /= factor;
    }
    return double(size);
}

} // namespace

std::optional<WorkloadSizes> WorkloadSizes::of(const RunView &run, const Layer &layer)
{
    if (!layer.workload || layer.workload->batch < 1)
        return std::nullopt;
    const Geometry &geometry = layer.workload->geometry;
    const bool isProduct = geometry.op == Operator::Dense || geometry.op == Operator::BatchMatmul;
    if ((!isProduct && !geometry.hasWindow()) || !geometry.isComplete())
        return std::nullopt;
    const qint64 batch = *layer.workload->batch;
    const QString stated = run.dataTypesOf(*layer.workload);
    const QString types = stated.isEmpty() ? "float32" : stated;
    const Cost cost = costOf(geometry, batch, types);
    if (cost.flops <= 0 || cost.leastBytes <= 0 || productOf(geometry.input) <= 0
        || productOf(geometry.output) <= 0)
        return std::nullopt;

    const Window &window = geometry.window;
    const double inputs = isProduct ? double(geometry.input.last())
                                    : double(geometry.input.first()) / double(geometry.groups);
    const auto outputs = double(isProduct ? geometry.output.last() : geometry.output.first());
    const double area = productOf(window.kernel);
    const double step = productOf(window.stride);
    const bool isGrouped = geometry.groups > 1;
    const bool suitsWinograd = window.kernel == Shape{3, 3} && step == 1 && !isGrouped;
    const double size = std::log2(double(geometry.input.last()));
    using std::log;
    // The trend is centred on a usual layer. The divisors are the length scales.
    const GaussianProcess::Point point{
        .trend = {log(*cost.flops) - 17.7, log(*cost.leastBytes) - 14.4},
        .place = {log(*cost.flops) / 6, log(*cost.leastBytes) / 5, log(double(batch)) / 4,
                  log(inputs) / 4, log(outputs) / 4, log(productOf(geometry.output) / outputs) / 6,
                  log(area) / 3, log(step) / 3, isGrouped ? 1.0 : 0.0, suitsWinograd ? 1.0 : 0.0,
                  log(largestPrimeFactor(geometry.output.last())) / 2}};
    return WorkloadSizes{
        .kind = QString("%1 %2 %3").arg(int(geometry.op)).arg(geometry.input.size()).arg(types),
        .key = spellGeometry(geometry) + ' ' + QString::number(batch),
        .point = point,
        .family = int(4 * size + 1e-9) % 4,
        .octave = qRound(size),
        .batch = batch,
        .isGrouped = isGrouped,
        .extents = {*cost.flops, inputs, outputs, area}};
}

void SizeRange::include(const WorkloadSizes &sizes)
{
    if (!m_least)
        m_least = m_most = sizes;
    m_least->batch = std::min(m_least->batch, sizes.batch);
    m_most.batch = std::max(m_most.batch, sizes.batch);
    m_least->isGrouped = m_least->isGrouped && sizes.isGrouped;
    m_most.isGrouped = m_most.isGrouped || sizes.isGrouped;
    for (size_t index = 0; index < sizes.extents.size(); ++index) {
        m_least->extents[index] = std::min(m_least->extents[index], sizes.extents[index]);
        m_most.extents[index] = std::max(m_most.extents[index], sizes.extents[index]);
    }
}

bool SizeRange::reaches(const WorkloadSizes &sizes) const
{
    if (!m_least || sizes.batch < m_least->batch || sizes.batch > m_most.batch
        || (sizes.isGrouped != m_least->isGrouped && sizes.isGrouped != m_most.isGrouped))
        return false;
    constexpr double reach = 4;
    for (size_t index = 0; index < sizes.extents.size(); ++index) {
        if (sizes.extents[index] * reach < m_least->extents[index]
            || sizes.extents[index] > m_most.extents[index] * reach)
            return false;
    }
    return true;
}

} // namespace Layerscope
