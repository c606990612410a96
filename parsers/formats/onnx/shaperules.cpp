#include "shaperules.h"

#include "attention.h"
#include "costrules.h"
#include "operators.h"

#include <QtEndian>

#include <numeric>

namespace Layerscope::Onnx {
namespace {

using Shapes = QList<Shape>;

// Counted from the front; all of them for an empty list. Nothing if one is out of range.
std::optional<Shape> axesOf(std::optional<Shape> axes, qsizetype rank)
{
    if (!axes)
        return std::nullopt;
    if (axes->isEmpty()) {
        axes->resize(rank);
        std::iota(axes->begin(), axes->end(), 0);
    }
    for (qint64 &axis : *axes) {
        if (axis < -rank || axis >= rank)
            return std::nullopt;
        axis += axis < 0 ? rank : 0;
    }
    return axes;
}

std::optional<Shape> optionalIntegers(const Node &node, int input)
{
    return node.hasInput(input) ? node.inputIntegers(input) : Shape();
}

Shapes reduced(const Node &node, const Shape &input)
{
    const auto given = optionalIntegers(node, 1);
    if (given == Shape() && node.integer("noop_with_empty_axes", 0) != 0)
        return {input};
    const auto axes = axesOf(given, input.size());
    if (!axes)
        return {};
    Shape output;
    for (qsizetype axis = 0; axis < input.size(); ++axis) {
        if (!axes->contains(axis))
            output += input[axis];
        else if (node.integer("keepdims", 1) != 0)
            output += 1;
    }
    return {output};
}

// The last part takes what is left.
Shapes splitEvenly(const Node &node, const Shape &input)
{
    const auto axes = axesOf(Shape{node.integer("axis", 0)}, input.size());
    if (!axes)
        return {};
    const qint64 count = node.proto.output_size();
    qint64 left = input[axes->first()];
    const qint64 each = left / count + (left % count > 0 ? 1 : 0);
    Shapes parts(count, input);
    if (left < 0)
        return parts;
    for (Shape &part : parts) {
        part[axes->first()] = std::min(each, left);
        left -= part[axes->first()];
    }
    return parts;
}

Shapes padded(const Node &node, Shape shape)
{
    const auto pads = node.inputIntegers(1);
    const auto axes = axesOf(optionalIntegers(node, 3), shape.size());
    if (!pads || !axes || pads->size() != 2 * axes->size())
        return {Shape(shape.size(), unknownSize)};
    for (qsizetype index = 0; index < axes->size(); ++index) {
        qint64 &size = shape[axes->at(index)];
        // A negative pad crops.
        if (size < 0 || qAddOverflow(size, pads->at(index), &size)
            || qAddOverflow(size, pads->at(index + axes->size()), &size))
            size = unknownSize;
    }
    return {shape};
}

QList<double> scalesOf(const Value *value)
{
    if (!value || !value->data || value->data->data_type() != onnx::TensorProto::FLOAT)
        return {};
    QList<double> scales(value->data->float_data().begin(), value->data->float_data().end());
    const std::string &raw = value->data->raw_data();
    for (size_t at = 0; at + sizeof(float) <= raw.size(); at += sizeof(float))
        scales += qFromLittleEndian<float>(&raw[at]);
    return scales;
}

Shapes resized(const Node &node, Shape shape)
{
    const auto axes = axesOf(node.integers("axes"), shape.size());
    if (!axes)
        return {};
    const Shape sizes = node.inputIntegers(3).value_or(Shape());
    QList<double> scales = scalesOf(node.inputs.value(2));
    const QString policy = node.text("keep_aspect_ratio_policy");
    const bool keepsAspect =
        policy.startsWith("not_") && sizes.size() == axes->size() && !sizes.isEmpty();
    if (keepsAspect) {
        scales.clear();
        for (qsizetype index = 0; index < sizes.size(); ++index)
            scales += double(sizes[index]) / double(std::max<qint64>(shape[axes->at(index)], 1));
        scales.fill(policy == u"not_larger" ? std::ranges::min(scales) : std::ranges::max(scales));
    }
    const bool isInputKnown = isKnown(shape);
    for (qsizetype index = 0; index < axes->size(); ++index) {
        qint64 &size = shape[axes->at(index)];
        const double scaled = double(size) * scales.value(index, -1) + (keepsAspect ? 0.5 : 0);
        if (!sizes.isEmpty() && !keepsAspect)
            size = sizes.value(index, unknownSize);
        else if (size >= 0 && scaled >= 0 && scaled < 1e15 && (isInputKnown || !keepsAspect))
            size = qint64(scaled);
        else
            size = unknownSize;
    }
    return {shape};
}

Shapes productShape(const Shape &left, const Shape &right)
{
    if (left.size() < 2 || right.size() < 2)
        return {};
    const Shape stacks =
        broadcastShape({{{}, left.first(left.size() - 2)}, {{}, right.first(right.size() - 2)}});
    return {stacks + Shape{left[left.size() - 2], right.last()}};
}

std::optional<Shapes> contribShapes(const Node &node, const Shape &input)
{
    const auto withLast = [&](qint64 size) {
        return input.isEmpty() ? Shapes() : Shapes{input.first(input.size() - 1) << size};
    };
    if (node.is("MatMulNBits") || node.is("MatMulBnb4"))
        return withLast(node.integer("N", unknownSize));
    if (node.is("FusedMatMul"))
        return std::apply(productShape, fusedOperands(node));
    if (node.is("BiasSplitGelu"))
        return withLast(input.isEmpty() || input.last() < 0 ? unknownSize : input.last() / 2);
    // These also give the sum before it is normalised, as their last output.
    if (node.is("SkipLayerNormalization") || node.is("SkipSimplifiedLayerNormalization")) {
        const Shape statistics = withLast(1).value(0);
        return Shapes{input, statistics, statistics, input};
    }
    // Their cost is not worked out, but what follows them can be.
    if (node.is("MoE") || node.is("QMoE"))
        return Shapes{input};
    if (node.is("EmbedLayerNormalization") && node.inputSizes(2).size() == 2 && input.size() == 2)
        return Shapes{input + node.inputSizes(2).last(1), input.first(1),
                      input + node.inputSizes(2).last(1)};
    if (node.is("GatherBlockQuantized") && node.integer("gather_axis", 0) == 0
        && input.size() == 2) {
        // Bytes hold several numbers each, but a 4-bit tensor counts them singly.
        const qint64 bits = std::clamp<qint64>(node.integer("bits", 4), 1, 8);
        const qint64 perElement = node.inputs[0]->dataType() == u"uint8" ? 8 / bits : 1;
        return Shapes{node.inputSizes(1)
                      << elementCount({input[1], perElement}).value_or(unknownSize)};
    }
    if (node.is("DynamicQuantizeLSTM") && input.size() == 3) {
        const Shape state = {node.inputSizes(1).value(0, unknownSize), input[1],
                             node.integer("hidden_size", unknownSize)};
        return Shapes{input.first(1) + state, state, state};
    }
    return std::nullopt;
}

} // namespace

std::optional<QList<Shape>> ownShapes(const Node &node, int opset)
{
    const std::string &type = node.proto.op_type();
    const Shape input = node.inputSizes(0);
    if (const auto attention = AttentionNode::of(node))
        return attention->outputs;
    if (!node.proto.domain().empty() && node.proto.domain() != "ai.onnx")
        return contribShapes(node, input);
    if (type.starts_with("Reduce") && (opset >= 18 || node.hasInput(1)))
        return reduced(node, input);
    if (opset < 18)
        return std::nullopt;
    if (node.is("Split") && !node.hasInput(1))
        return splitEvenly(node, input);
    if (node.is("Pad"))
        return padded(node, input);
    if (node.is("Resize"))
        return resized(node, input);
    if (node.is("MaxPool") || node.is("AveragePool") || node.is("LpPool")) {
        const auto pool = heavyWorkload(node);
        return pool ? Shapes(2, input.first(1) + pool->geometry.output) : Shapes();
    }
    const Shape grid = node.inputSizes(1);
    if (node.is("GridSample") && input.size() > 2 && grid.size() == input.size())
        return Shapes{input.first(2) + grid.sliced(1, grid.size() - 2)};
    return std::nullopt;
}

} // namespace Layerscope::Onnx
