#include "cost.h"

#include "quantity.h"
#include "tr.h"
#include "workloadtext.h"

#include <QVarLengthArray>

namespace Layerscope {
namespace {

using Size = std::optional<double>;

Size product(const Shape &shape, qsizetype from = 0)
{
    const auto count = elementCount(from == 0 ? shape : shape.mid(from));
    return count ? Size(*count) : std::nullopt;
}

Size known(qint64 size)
{
    return size >= 0 ? Size(size) : std::nullopt;
}

Size kernelArea(const Geometry &geometry)
{
    return geometry.window.kernel.isEmpty() ? std::nullopt : product(geometry.window.kernel);
}

Size perGroup(qint64 channels, const Geometry &geometry)
{
    return channels >= 0 ? known(channels / geometry.groups) : std::nullopt;
}

// One list serves both the count and the formula shown for it, so they cannot disagree.
struct Factor
{
    const char *name; // Null for a constant.
    Size value;
};
using Factors = QVarLengthArray<Factor, 5>;

// Under a causal mask, the mean over the queries.
Factor keysSeen(const Geometry &geometry)
{
    const Size keys = kernelArea(geometry);
    if (!geometry.isCausal)
        return {QT_TRANSLATE_NOOP("Layerscope", "keys"), keys};
    const auto queries = double(geometry.input[1]);
    Size seen;
    if (keys && queries > 0)
        seen = queries <= *keys ? *keys - queries / 2 : *keys * *keys / (2 * queries);
    return {QT_TRANSLATE_NOOP("Layerscope", "keys that the mask leaves"), seen};
}

Factors flopFactors(const Geometry &g, std::optional<qint64> batchSize)
{
    const Factor two{nullptr, 2};
    const Factor batch{QT_TRANSLATE_NOOP("Layerscope", "batch"),
                       known(batchSize.value_or(unknownSize))};
    const Factor outputs{QT_TRANSLATE_NOOP("Layerscope", "outputs"), product(g.output)};
    const Factor inputs{QT_TRANSLATE_NOOP("Layerscope", "inputs"), product(g.input)};
    const Factor kernel{QT_TRANSLATE_NOOP("Layerscope", "kernel"), kernelArea(g)};

    switch (g.op) {
    case Operator::Convolution:
        return {
            two,
            batch,
            outputs,
            {QT_TRANSLATE_NOOP("Layerscope", "input channels per group"), perGroup(g.input[0], g)},
            kernel};
    case Operator::TransposedConvolution:
        return {two,
                batch,
                inputs,
                {QT_TRANSLATE_NOOP("Layerscope", "output channels per group"),
                 perGroup(g.output[0], g)},
                kernel};
    case Operator::Dense:
    case Operator::BatchMatmul:
        return {two,
                batch,
                outputs,
                {QT_TRANSLATE_NOOP("Layerscope", "inner size"), known(g.input.last())}};
    case Operator::Attention:
        return {
            two,
            batch,
            {QT_TRANSLATE_NOOP("Layerscope", "queries of all heads"), product(g.input.first(2))},
            keysSeen(g),
            {QT_TRANSLATE_NOOP("Layerscope", "(key depth + value depth)"),
             g.isComplete() ? Size(double(g.input[2]) + g.output[2]) : std::nullopt}};
    case Operator::MaxPool:
    case Operator::AveragePool:
        return kernel.value ? Factors{batch, outputs, kernel} : Factors{batch, inputs};
    // With stored statistics, a batch norm is one multiply-add.
    case Operator::Normalization:
        return {{nullptr, g.name == u"batch_norm" ? 2 : 5}, batch, outputs};
    case Operator::Softmax: return {{nullptr, 5}, batch, outputs};
    case Operator::Elementwise: return {batch, outputs};
    case Operator::Movement: return {{nullptr, 0}, batch, outputs};
    case Operator::Composite:
    case Operator::Opaque: break;
    }
    return {{nullptr, std::nullopt}};
}

Size multiplied(const Factors &factors)
{
    double result = 1;
    for (const Factor &factor : factors) {
        if (!factor.value)
            return std::nullopt;
        result *= *factor.value;
    }
    return result;
}

Size operator*(Size a, Size b)
{
    return a && b ? Size(*a * *b) : std::nullopt;
}

Size operator+(Size a, Size b)
{
    return a && b ? Size(*a + *b) : std::nullopt;
}

Size weightsOf(const Geometry &g)
{
    if (g.op == Operator::Convolution || g.op == Operator::TransposedConvolution)
        return known(g.output[0]) * perGroup(g.input[0], g) * kernelArea(g);
    return g.op == Operator::Dense ? product(g.input) * product(g.output) * known(g.groups)
                                   : std::nullopt;
}

// Elements read for each sample, weights aside.
Size inputsOf(const Geometry &g)
{
    if (g.op == Operator::BatchMatmul)
        return product(g.input) + known(g.input[1]) * known(g.output[1]);
    if (g.op == Operator::Attention)
        return product(g.input)
               + perGroup(g.input[0], g) * kernelArea(g) * (known(g.input[2]) + known(g.output[2]));
    return product(g.input) * known(g.operands);
}

// A row of a grouped product meets only one expert, so few rows cannot read them all.
Size weightsRead(const Geometry &g, Size samples)
{
    if (g.op == Operator::Dense && g.groups > 1 && samples)
        return weightsOf(g) * Size(std::min(*samples / g.groups, 1.0));
    const bool hasWeights = g.op == Operator::Convolution || g.op == Operator::Dense
                            || g.op == Operator::TransposedConvolution;
    return hasWeights ? weightsOf(g) : Size(0);
}

Cost costOfParts(const Geometry &geometry, const QString &dataTypes)
{
    Cost sum;
    for (const WorkloadPart &part : geometry.parts) {
        const Cost cost = costOf(part.workload.geometry, part.workload.batch, dataTypes);
        sum.isPartial = sum.isPartial || !cost.flops;
        for (const auto member : {&Cost::flops, &Cost::weights, &Cost::leastBytes})
            addKnown(sum.*member, cost.*member * known(part.calls));
    }
    return sum;
}

} // namespace

Cost costOf(const Geometry &geometry, std::optional<qint64> batch, const QString &dataTypes)
{
    if (geometry.op == Operator::Opaque || geometry.op == Operator::Composite)
        return costOfParts(geometry, dataTypes);
    const DataTypes types(dataTypes);
    const auto width = [](const QString &type) { return Size(bytesPerElement(type).value_or(4)); };
    const Size samples = known(batch.value_or(unknownSize));

    Cost cost{.flops = multiplied(flopFactors(geometry, batch)),
              .weights = weightsOf(geometry),
              .outputBytes = samples * product(geometry.output) * width(types.output)};
    cost.leastBytes = samples * inputsOf(geometry) * width(types.input)
                      + weightsRead(geometry, samples) * width(types.weights) + cost.outputBytes;
    return cost;
}

QString flopsFormula(const Geometry &geometry, std::optional<qint64> batch)
{
    const Factors factors = flopFactors(geometry, batch);
    if (geometry.op == Operator::Opaque || geometry.op == Operator::Movement
        || geometry.op == Operator::Composite)
        return {};
    QStringList names;
    QStringList values;
    for (const Factor &factor : factors) {
        values += factor.value ? formatQuantity(*factor.value, Unit::Count) : "?";
        names += factor.name ? Tr::tr(factor.name) : values.last();
    }
    return names.join(" × ") + " = " + values.join(" × ");
}

} // namespace Layerscope
