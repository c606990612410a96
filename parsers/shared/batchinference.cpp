#include "batchinference.h"

#include <QRegularExpression>
#include <QSet>

namespace Layerscope {
namespace {

struct Evidence
{
    void add(const Workload &workload)
    {
        const Geometry &geometry = workload.geometry;
        for (const WorkloadPart &part : geometry.parts)
            add(part.workload);
        // The scores of self-attention are square.
        if (geometry.op == Operator::BatchMatmul && geometry.output[0] == geometry.output[1]) {
            lengths.insert(geometry.output[0]);
            stacks.insert(workload.batch.value_or(unknownSize));
        }
        if (geometry.op == Operator::Dense && workload.batch)
            ++denseRows[*workload.batch];
        // These have the batch on an axis of its own; a composite only if it is recurrent.
        const bool hasBatchAxis = geometry.op == Operator::Convolution
                                  || geometry.op == Operator::Attention
                                  || geometry.op == Operator::Composite;
        if (!sureBatch && hasBatchAxis && workload.batch && fitsActivation(workload))
            sureBatch = workload.batch;
    }

    bool hasLengthFirst() const
    {
        if (!lengths.isEmpty())
            return lengths.contains(activation[0]) && !lengths.contains(activation[1]);
        // A recurrent layer that was unrolled has a product for each step but perhaps the first.
        return activation[0] > 2 && denseRows.value(activation[1]) >= activation[0] - 1
               && !denseRows.contains(activation[0]);
    }

    // A network may fold frames or windows into the batch on its way.
    bool fitsActivation(const Workload &workload) const
    {
        const Shape leading = activation.mid(0, activation.size() == 2 ? 1 : 2);
        if (leading.isEmpty() || leading.contains(*workload.batch))
            return true;
        if (workload.geometry.op != Operator::Attention)
            return false;
        const qint64 queries = workload.geometry.input[1];
        return leading.contains(queries)
               || elementCount({*workload.batch, queries}) == leading.first();
    }

    Shape activation;
    std::optional<qint64> sureBatch;
    QSet<qint64> lengths;
    QSet<qint64> stacks;
    QHash<qint64, qint64> denseRows; // How many dense layers have that many rows.
};

// A dense layer sees the batch and the length as one axis, but the layers around it may not.
Shape unflattened(const Shape &activation, const std::vector<Layer> &layers)
{
    if (activation.size() != 2)
        return activation;
    for (const Layer &layer : layers) {
        const Shape input = layer.inputs.value(0).shape.value_or(Shape());
        if (input.size() == 3 && input[2] == activation[1]
            && elementCount(input.first(2)) == activation[0])
            return input;
    }
    return activation;
}

} // namespace

std::optional<qint64> inferBatch(const std::vector<Layer> &layers, const Shape &activation)
{
    Evidence evidence{.activation = unflattened(activation, layers)};
    QSet<QString> types;
    for (const Layer &layer : layers) {
        types.insert(layer.type);
        if (layer.workload && layer.phase != Phase::Backward)
            evidence.add(*layer.workload);
    }
    const Shape &shape = evidence.activation;
    if (evidence.sureBatch || shape.size() < 2)
        return evidence.sureBatch;
    if (shape.size() > 2)
        return shape[evidence.hasLengthFirst() ? 1 : 0];

    // A transformer's rows are tokens, of any number of sequences.
    static const QRegularExpression attention("attention|attn|rotary",
                                              QRegularExpression::CaseInsensitiveOption);
    const bool hasAttention =
        std::ranges::any_of(types, [](const QString &type) { return type.contains(attention); });
    if (hasAttention || (!evidence.lengths.isEmpty() && !evidence.stacks.contains(shape[0])))
        return std::nullopt;
    return shape[0];
}

Shape asActivation(const Tensor &tensor)
{
    const Shape shape = tensor.shape.value_or(Shape());
    const bool isIds = tensor.dataType == u"int64" || tensor.dataType == u"int32";
    return isIds && shape.size() == 2 ? shape + Shape{1} : shape;
}

} // namespace Layerscope
