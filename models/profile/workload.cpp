#include "workload.h"

#include <QHash>

#include <algorithm>

namespace Layerscope {
namespace {

// Keeps the window arithmetic below within 64 bits.
constexpr qint64 largestSize = qint64(1) << 30;

bool allWithin(const Shape &sizes, qint64 lowest)
{
    return std::ranges::all_of(sizes,
                               [=](qint64 size) { return size >= lowest && size <= largestSize; });
}

Shape perAxis(const Shape &values, qsizetype axes, qint64 fallback)
{
    return values.size() <= 1 ? Shape(axes, values.value(0, fallback)) : values;
}

qint64 extent(const Window &window, qsizetype axis)
{
    return window.dilation[axis] * (window.kernel[axis] - 1) + 1;
}

qint64 bothSides(const Window &window, qsizetype axis)
{
    return window.padding[axis] + window.padding[axis + window.kernel.size()];
}

bool fits(const Window &window, const Shape &input)
{
    return window.isComplete() && input.size() == window.kernel.size() + 2
           && allWithin(input, unknownSize);
}

std::optional<qint64> knownSize(qint64 size)
{
    return size >= 0 ? std::optional(size) : std::nullopt;
}

std::optional<Workload> slide(Operator op, const Shape &input, qint64 outChannels,
                              const Window &window, qint64 groups, Workloads::Rounding rounding)
{
    if (!fits(window, input))
        return std::nullopt;
    Shape output = {input[0], outChannels};
    for (qsizetype axis = 0; axis < window.kernel.size(); ++axis) {
        const qint64 size = input[axis + 2];
        const qint64 stride = window.stride[axis];
        const qint64 room = size + bothSides(window, axis) - extent(window, axis);
        if (size >= 0 && room < 0)
            return std::nullopt;
        qint64 steps = room / stride;
        // A last, partial window counts only if it starts inside the input.
        if (rounding == Workloads::Rounding::Up && room % stride != 0
            && (steps + 1) * stride < size + window.padding[axis])
            ++steps;
        output += size < 0 ? unknownSize : steps + 1;
    }
    return Workloads::windowed(op, input, output, window, groups);
}

} // namespace

Window Window::expanded(const Shape &kernel, const Shape &stride, const Shape &padding,
                        const Shape &dilation)
{
    const qsizetype axes = kernel.size();
    const Shape sides = perAxis(padding, axes, 0);
    return {kernel, perAxis(stride, axes, 1), sides.size() == axes ? sides + sides : sides,
            perAxis(dilation, axes, 1)};
}

bool Window::isComplete() const
{
    const qsizetype axes = kernel.size();
    return axes > 0 && stride.size() == axes && padding.size() == 2 * axes
           && dilation.size() == axes && allWithin(kernel, 1) && allWithin(stride, 1)
           && allWithin(padding, 0) && allWithin(dilation, 1);
}

void Window::padToSame(const Shape &spatialSizes)
{
    const qsizetype axes = kernel.size();
    padding = Shape(2 * axes, 0);
    if (!isComplete() || spatialSizes.size() != axes) {
        padding.clear();
        return;
    }
    for (qsizetype axis = 0; axis < axes; ++axis) {
        const qint64 size = spatialSizes[axis];
        if (size < 0 && stride[axis] > 1) {
            padding.clear();
            return;
        }
        const qint64 covered = size < 0 ? 1 : (size - 1) % stride[axis] + 1;
        const qint64 total = std::max<qint64>(extent(*this, axis) - covered, 0);
        padding[axis] = total / 2;
        padding[axis + axes] = total - total / 2;
    }
}

bool Geometry::hasWindow() const
{
    return op == Operator::Convolution || op == Operator::TransposedConvolution
           || op == Operator::MaxPool || op == Operator::AveragePool;
}

bool Geometry::isComplete() const
{
    return isKnown(input) && isKnown(output) && isKnown(window.kernel)
           && (!hasWindow() || window.isComplete())
           && std::ranges::all_of(parts, [](const WorkloadPart &part) {
                  const Geometry &geometry = part.workload.geometry;
                  return geometry.op != Operator::Opaque && geometry.isComplete();
              });
}

bool Geometry::operator==(const Geometry &) const = default;

size_t qHash(const Workload &workload, size_t seed)
{
    const Geometry &geometry = workload.geometry;
    for (const WorkloadPart &part : geometry.parts)
        seed = qHash(part.workload, seed);
    return qHashMulti(seed, int(geometry.op), geometry.name, geometry.input, geometry.output,
                      geometry.window.kernel, workload.batch.value_or(0));
}

Workload Workloads::opaque(const QString &spelling, std::optional<qint64> batch)
{
    return {.geometry = {.name = spelling}, .batch = batch};
}

std::optional<Workload> Workloads::windowed(Operator op, const Shape &input, const Shape &output,
                                            const Window &window, qint64 groups)
{
    if (input.size() < 3 || input.size() != output.size() || groups < 1)
        return std::nullopt;
    if (!window.kernel.isEmpty() && window.kernel.size() + 2 != input.size())
        return std::nullopt;
    if ((input[1] >= 0 && input[1] % groups != 0) || (output[1] >= 0 && output[1] % groups != 0))
        return std::nullopt;
    return Workload{.geometry = {.op = op,
                                 .input = input.sliced(1),
                                 .output = output.sliced(1),
                                 .window = window,
                                 .groups = groups},
                    .batch = knownSize(input[0])};
}

std::optional<Workload> Workloads::convolution(const Shape &input, qint64 outChannels,
                                               const Window &window, qint64 groups)
{
    return slide(Operator::Convolution, input, outChannels, window, groups, Rounding::Down);
}

std::optional<Workload> Workloads::transposedConvolution(const Shape &input, qint64 outChannels,
                                                         const Window &window, qint64 groups,
                                                         const Shape &outputPadding)
{
    const Shape extra = perAxis(outputPadding, window.kernel.size(), 0);
    if (!fits(window, input) || extra.size() != window.kernel.size() || !allWithin(extra, 0))
        return std::nullopt;
    Shape output = {input[0], outChannels};
    for (qsizetype axis = 0; axis < window.kernel.size(); ++axis) {
        const qint64 size = input[axis + 2];
        const qint64 grown = (size - 1) * window.stride[axis] + extent(window, axis)
                             - bothSides(window, axis) + extra[axis];
        if (size >= 0 && grown < 1)
            return std::nullopt;
        output += size < 0 ? unknownSize : grown;
    }
    return windowed(Operator::TransposedConvolution, input, output, window, groups);
}

std::optional<Workload> Workloads::pooling(Operator op, const Shape &input, const Window &window,
                                           Rounding rounding)
{
    return slide(op, input, input.value(1), window, 1, rounding);
}

std::optional<Workload> Workloads::adaptivePooling(Operator op, const Shape &input,
                                                   const Shape &outputSizes)
{
    if (input.size() < 3)
        return std::nullopt;
    const Shape sizes = perAxis(outputSizes, input.size() - 2, 1);
    Shape kernel;
    Shape stride;
    for (qsizetype axis = 0; axis < sizes.size(); ++axis) {
        const qint64 size = input.value(axis + 2, unknownSize);
        if (size > 0 && sizes[axis] > 0 && size % sizes[axis] == 0) {
            kernel += size / sizes[axis];
            stride += sizes[axis] == 1 ? 1 : kernel.last();
        }
    }
    const Window window =
        kernel.size() == sizes.size() ? Window::expanded(kernel, stride, {}) : Window();
    return windowed(op, input, input.first(2) + sizes, window);
}

std::optional<Workload> Workloads::matrixProduct(const Shape &left, const Shape &right)
{
    if (left.isEmpty() || right.isEmpty())
        return std::nullopt;
    const Shape matrix = right.size() == 1 ? Shape{right[0], 1} : right.last(2);
    if (left.last() >= 0 && matrix[0] >= 0 && left.last() != matrix[0])
        return std::nullopt;
    const qint64 inner = std::max(left.last(), matrix[0]);

    if (right.size() <= 2) {
        // Rows that mix an unknown batch with other sizes must not pass for the run's batch.
        const auto rows = elementCount(left.first(left.size() - 1));
        if (!rows && left.size() > 2)
            return std::nullopt;
        return Workload{
            .geometry = {.op = Operator::Dense, .input = {inner}, .output = {matrix[1]}},
            .batch = rows};
    }

    Shape stacks;
    for (qsizetype back = 3; back <= std::max(left.size(), right.size()); ++back) {
        const qint64 size = left.value(left.size() - back, 1);
        stacks += size == 1 ? right.value(right.size() - back, 1) : size;
    }
    const auto count = elementCount(stacks);
    if (!count)
        return std::nullopt;
    const qint64 rows = left.value(left.size() - 2, 1);
    return Workload{.geometry = {.op = Operator::BatchMatmul,
                                 .input = {rows, inner},
                                 .output = {rows, matrix[1]}},
                    .batch = count};
}

std::optional<Workload> Workloads::attention(const Shape &query, const Shape &key,
                                             const Shape &value)
{
    if (query.size() != 4 || key.size() != 4 || value.size() != 4)
        return std::nullopt;
    const bool sharesKeys = key[1] > 0 && query[1] > key[1] && query[1] % key[1] == 0;
    return Workload{.geometry = {.op = Operator::Attention,
                                 .input = query.sliced(1),
                                 .output = {query[1], query[2], value[3]},
                                 .window = {.kernel = {key[2]}},
                                 .groups = sharesKeys ? query[1] / key[1] : 1},
                    .batch = knownSize(query[0])};
}

std::optional<Workload> Workloads::causalAttention(const Shape &query, const Shape &key,
                                                   const Shape &value)
{
    auto workload = attention(query, key, value);
    // A single query sees every key, so the mask changes nothing.
    if (workload)
        workload->geometry.isCausal = query[2] != 1;
    return workload;
}

std::optional<Workload> Workloads::composite(const QString &name, const QList<Workload> &parts)
{
    const auto known = std::ranges::find_if(
        parts, [](const Workload &part) { return part.geometry.op != Operator::Opaque; });
    if (known == parts.end())
        return std::nullopt;
    if (parts.size() == 1)
        return *known;
    Workload whole{.geometry = {.op = Operator::Composite, .name = name},
                   .dataType = known->dataType,
                   .weightDataType = known->weightDataType};
    std::vector<WorkloadPart> &merged = whole.geometry.parts;
    QHash<Workload, size_t> positions;
    const auto add = [&](Workload part, qint64 calls) {
        // The whole has the data types.
        part = {part.geometry, part.batch};
        const size_t position = *positions.insert(part, positions.value(part, merged.size()));
        (position == merged.size() ? merged.emplace_back(WorkloadPart{part, 0}) : merged[position])
            .calls += calls;
    };
    for (const Workload &part : parts) {
        if (part.geometry.op != Operator::Composite)
            add(part, 1);
        for (const WorkloadPart &inner : part.geometry.parts)
            add(inner.workload, inner.calls);
    }
    return whole;
}

std::optional<Workload> Workloads::recurrent(const QString &name, qint64 tokens,
                                             const QList<Shape> &weights, const QString &dataType)
{
    QList<Workload> products;
    for (const Shape &matrix : weights) {
        const auto product = matrix.size() == 2 && isKnown(matrix) && tokens >= 0
                                 ? matrixProduct({tokens, matrix[1]}, {matrix[1], matrix[0]})
                                 : std::nullopt;
        if (!product)
            return std::nullopt;
        products.emplace_back(*product).dataType = dataType;
    }
    return composite(name, products);
}

Workload Workloads::pointwise(Operator op, const QString &name, const Shape &shape, qint64 operands)
{
    const Shape sample = shape.mid(1);
    return {.geometry =
                {.op = op, .name = name, .input = sample, .output = sample, .operands = operands},
            .batch = knownSize(shape.value(0, 1))};
}

} // namespace Layerscope
