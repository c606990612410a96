#include "costrules.h"

#include "attention.h"
#include "operators.h"
#include "twins.h"

namespace Layerscope::Onnx {
namespace {

Window windowOf(const Node &node, const Shape &input, const Shape &kernel)
{
    Window window = Window::expanded(kernel, node.integers("strides"), node.integers("pads"),
                                     node.integers("dilations"));
    const onnx::AttributeProto *automatic = node.attribute("auto_pad");
    if (automatic && automatic->s().starts_with("SAME")) {
        window.padToSame(input.mid(2));
        if (automatic->s() == "SAME_LOWER" && !window.padding.isEmpty())
            window.padding =
                window.padding.mid(kernel.size()) + window.padding.first(kernel.size());
    }
    return window;
}

std::optional<Workload> convolution(const Node &node, const Shape &input, const Shape &weights,
                                    const Shape &output)
{
    if (weights.size() < 3)
        return std::nullopt;
    const qint64 groups = node.integer("group", 1);
    const Window window = windowOf(node, input, weights.sliced(2));
    if (!node.is("ConvTranspose"))
        return Workloads::convolution(input, weights[0], window, groups);
    // These two choose the padding by other rules, so only the sizes are taken.
    const onnx::AttributeProto *automatic = node.attribute("auto_pad");
    if (node.attribute("output_shape") || (automatic && automatic->s().starts_with("SAME")))
        return Workloads::windowed(Operator::TransposedConvolution, input, output,
                                   {.kernel = window.kernel}, groups);
    return Workloads::transposedConvolution(
        input, elementCount({weights[1], groups}).value_or(unknownSize), window, groups,
        node.integers("output_padding"));
}

Shape transposedIf(Shape shape, qint64 isTransposed)
{
    if (isTransposed != 0)
        std::ranges::reverse(shape);
    return shape;
}

// A quantised operator has the input's scale and zero point before its weights.
int weightsPosition(const Node &node)
{
    return node.proto.op_type().starts_with("QLinear") ? 3 : 1;
}

std::optional<Workload> pooling(const Node &node, const Shape &input)
{
    using enum Workloads::Rounding;
    const QString type = toText(node.proto.op_type());
    if (type.contains("Roi") || type.startsWith("QLinear") || type.startsWith("Nhwc"))
        return std::nullopt;
    const Operator op = type.endsWith("MaxPool") ? Operator::MaxPool : Operator::AveragePool;
    if (type.startsWith("Global"))
        return Workloads::adaptivePooling(op, input, {1});
    return Workloads::pooling(op, input, windowOf(node, input, node.integers("kernel_shape")),
                              node.integer("ceil_mode", 0) != 0 ? Up : Down);
}

// The input is [steps, batch, features], and the weights are [directions, outputs, inputs].
std::optional<Workload> recurrence(const Node &node)
{
    const Shape input = node.inputSizes(0);
    QList<Shape> weights;
    for (const Shape &shape : {node.inputSizes(1), node.inputSizes(2)}) {
        if (input.size() != 3 || shape.size() != 3 || shape[0] < 1 || shape[0] > 2)
            return std::nullopt;
        weights += QList<Shape>(
            shape[0], transposedIf(shape.last(2), node.is("DynamicQuantizeLSTM") ? 1 : 0));
    }
    auto workload =
        Workloads::recurrent(toText(node.proto.op_type()).toLower().remove("dynamicquantize"),
                             elementCount(input.first(2)).value_or(unknownSize), weights, {});
    if (workload)
        workload->batch = input[node.integer("layout", 0) == 0 ? 1 : 0];
    return workload;
}

// An einsum of two operands is a batched product, with each axis in one of four roles.
std::optional<Workload> contraction(const Node &node)
{
    const QString equation = node.text("equation").remove(u' ');
    QStringList terms = equation.section("->", 0, 0).split(u',');
    if (terms.size() != 2 || !equation.contains("->"))
        return std::nullopt;
    const QString ellipsisLetters = "0123456789";
    const QString result = equation.section("->", 1).replace("...", ellipsisLetters);
    QMap<QChar, qint64> sizes;
    for (int input = 0; input < 2; ++input) {
        const Shape shape = node.inputSizes(input);
        QString &term = terms[input];
        term.replace("...",
                     ellipsisLetters.right(std::max<qsizetype>(shape.size() - term.size() + 3, 0)));
        if (term.size() != shape.size() || !isKnown(shape))
            return std::nullopt;
        for (qsizetype axis = 0; axis < shape.size(); ++axis)
            sizes[term[axis]] = std::max(sizes[term[axis]], shape[axis]);
    }
    Shape stacks;
    Shape rows;
    Shape inner;
    Shape columns;
    for (const auto &[letter, size] : sizes.asKeyValueRange()) {
        const bool isShared = terms[0].contains(letter) && terms[1].contains(letter);
        if (isShared)
            (result.contains(letter) ? stacks : inner) += size;
        else if (result.contains(letter))
            (terms[0].contains(letter) ? rows : columns) += size;
    }
    const auto count = [](const Shape &axes) { return elementCount(axes).value_or(unknownSize); };
    return Workloads::matrixProduct(stacks + Shape{count(rows), count(inner)},
                                    stacks + Shape{count(inner), count(columns)});
}

} // namespace

std::optional<Workload> heavyWorkload(const Node &node, const Shape &output)
{
    const QString type = toText(node.proto.op_type());
    const auto input = node.inputShape(0);
    const auto second = node.inputShape(weightsPosition(node));
    if (!input)
        return std::nullopt;
    if (type.endsWith("Pool"))
        return pooling(node, *input);
    if (const auto attention = AttentionNode::of(node))
        return attention->workload();
    if (type == u"MatMulNBits" || type == u"MatMulBnb4")
        return Workloads::matrixProduct(*input, {node.integer("K", 0), node.integer("N", 0)});
    if (!second)
        return std::nullopt;
    if (QStringList{"Conv", "ConvTranspose", "ConvInteger", "QLinearConv"}.contains(type))
        return convolution(node, *input, *second, output);
    if (type == u"Gemm")
        return Workloads::matrixProduct(transposedIf(*input, node.integer("transA", 0)),
                                        transposedIf(*second, node.integer("transB", 0)));
    if (QStringList{"MatMul", "MatMulInteger", "QLinearMatMul"}.contains(type))
        return Workloads::matrixProduct(*input, *second);
    if (type == u"FusedMatMul")
        return std::apply(Workloads::matrixProduct, fusedOperands(node));
    if (QStringList{"RNN", "GRU", "LSTM", "DynamicQuantizeLSTM"}.contains(type))
        return recurrence(node);
    return type == u"Einsum" ? contraction(node) : std::nullopt;
}

std::optional<Workload> workloadOf(const Node &node, const QList<Tensor> &inputs,
                                   const Tensor &output)
{
    const auto twin = Twin::of(node);
    const Node &plain = twin && !twin->node().is("Identity") ? twin->node() : node;
    const auto heavy = heavyWorkload(plain, output.shape.value_or(Shape()));
    if (!heavy)
        return simpleWorkload(node.is("Sum") ? "Add" : toText(node.proto.op_type()), inputs,
                              output);

    const Value *activation = plain.inputs.first();
    const Value *weights = plain.inputs.value(weightsPosition(plain));
    QString weightType;
    if (node.is("MatMulNBits") || node.is("MatMulBnb4"))
        weightType = "uint" + QString::number(node.integer("bits", 4));
    else if (weights && weights->source == Value::Constant)
        weightType =
            weights->quantizedType.isEmpty() ? weights->dataType() : weights->quantizedType;
    // A runtime folds the dequantisation of both operands into an integer kernel.
    const bool isQuantized =
        weights && !weights->quantizedType.isEmpty() && !activation->quantizedType.isEmpty();
    const QString type = isQuantized ? activation->quantizedType : activation->dataType();
    if (bytesPerElement(weightType) == bytesPerElement(type))
        weightType.clear();
    return typed(heavy, type, output.dataType, weightType);
}

std::pair<Shape, Shape> fusedOperands(const Node &node)
{
    const auto operand = [&](int input, const char *transposes, const char *transposesBatch) {
        Shape shape = node.inputSizes(input);
        if (shape.size() >= 2 && node.integer(transposesBatch, 0) != 0)
            shape.move(0, shape.size() - 2);
        if (shape.size() >= 2 && node.integer(transposes, 0) != 0)
            shape.swapItemsAt(shape.size() - 2, shape.size() - 1);
        return shape;
    };
    return {operand(0, "transA", "transBatchA"), operand(1, "transB", "transBatchB")};
}

} // namespace Layerscope::Onnx
