#include "operatorrules.h"

#include "attentionrules.h"
#include "batchinference.h"
#include "operators.h"

#include <QRegularExpression>

namespace Layerscope::PyTorch {
namespace {

std::optional<Workload> convolution(const QString &op, const Arguments &call)
{
    // Positions of the input and of the stride; padding and dilation follow it, but for two.
    const bool isBackward = op == u"convolution_backward";
    const qsizetype first = isBackward ? 1 : 0;
    const Shape input = call.shape(first);
    const Shape weights = call.shape(first + 1);
    if (weights.size() < 3 || input.size() != weights.size() || weights[1] < 1)
        return std::nullopt;
    // It counts as twice the forward work, which holds only if it computes both gradients.
    if (isBackward && call.values(10).value_or(Shape()).mid(0, 2) != Shape{1, 1})
        return std::nullopt;

    const bool isGeneral = isBackward || op == u"convolution" || op == u"_convolution";
    const bool isTransposed =
        op.contains("transpose") || (isGeneral && call.values(first + 6) == Shape{1});
    if (isTransposed && !isGeneral)
        return std::nullopt; // The aten::convolution inside it says it all.
    const bool hasPaddingFirst = op.endsWith("_convolution") && !isGeneral;
    const qsizetype position = first + (op == u"cudnn_convolution" ? 2 : 3);
    const auto stride = call.values(position + (hasPaddingFirst ? 1 : 0));
    const auto padding = call.values(position + (hasPaddingFirst ? 0 : 1));
    const auto dilation = call.values(position + 2);
    if (!stride || !padding || !dilation) {
        const Shape output = Shape{input[0], weights[0]} + Shape(input.size() - 2, unknownSize);
        return Workloads::windowed(Operator::Convolution, input, output,
                                   {.kernel = weights.sliced(2)}, input[1] / weights[1]);
    }
    const Window window = Window::expanded(weights.sliced(2), *stride, *padding, *dilation);
    if (!isTransposed)
        return Workloads::convolution(input, weights[0], window, input[1] / weights[1]);
    const qint64 groups = call.values(first + 8).value_or(Shape()).value(0, 1);
    return Workloads::transposedConvolution(
        input, elementCount({weights[1], groups}).value_or(unknownSize), window, groups,
        call.values(first + 7).value_or(Shape()));
}

std::optional<Workload> pooling(const QString &op, const Arguments &call)
{
    const Operator kind = op.contains("max") ? Operator::MaxPool : Operator::AveragePool;
    const Shape input = call.shape(0);
    Shape kernel = call.values(1).value_or(Shape());
    if (kernel.isEmpty() || input.size() < 3)
        return std::nullopt;
    if (op.contains("adaptive"))
        return Workloads::adaptivePooling(kind, input, kernel);
    if (kernel.size() == 1)
        kernel.fill(kernel.first(), input.size() - 2);
    const Shape stride = call.values(2).value_or(Shape());
    const bool isMax = kind == Operator::MaxPool;
    const Window window = Window::expanded(kernel, stride.isEmpty() ? kernel : stride,
                                           call.values(3).value_or(Shape()),
                                           isMax ? call.values(4).value_or(Shape()) : Shape());
    using enum Workloads::Rounding;
    return Workloads::pooling(kind, input, window,
                              call.values(isMax ? 5 : 4) == Shape{1} ? Up : Down);
}

// Of the argument at `left` and the next.
std::optional<Workload> product(const Arguments &call, qsizetype left)
{
    const QString dataType = call.tensor(left).dataType;
    Shape first = call.shape(left);
    Shape second = call.shape(left + 1);
    // An element of these types holds two numbers along the inner axis.
    if (dataType.endsWith("_x2") && !first.isEmpty() && second.size() >= 2) {
        for (qint64 *inner : {&first.last(), &second[second.size() - 2]})
            *inner = elementCount({*inner, 2}).value_or(unknownSize);
    }
    return typed(Workloads::matrixProduct(first, second), dataType);
}

// A two-dimensional operand is split among the groups, so each of its rows meets one group.
std::optional<Workload> groupedProduct(const Arguments &call)
{
    const Shape left = call.shape(0);
    const Shape right = call.shape(1);
    if (left.size() < 2 || right.size() < 2 || left.size() == right.size())
        return product(call, 0);
    auto workload = Workloads::matrixProduct(left.last(2), right.last(2));
    if (workload && right.size() == 3)
        workload->geometry.groups = std::max<qint64>(right[0], 1);
    return typed(workload, call.tensor(0).dataType);
}

std::optional<Workload> matrixWork(const QString &op, const Arguments &call)
{
    static const QRegularExpression plain("^(b?mm|matmul|mv|_int_mm|_scaled_mm(_v2)?)$");
    static const QRegularExpression biased("^(b?addb?mm|addmv|_addmm_activation)$");
    const auto withWeights = [&](qint64 outputs, const QString &type) {
        const Shape input = call.shape(0);
        return typed(Workloads::matrixProduct(input, {input.value(input.size() - 1), outputs}),
                     call.tensor(0).dataType, {}, type);
    };
    if (op.contains(plain))
        return product(call, 0);
    if (op.contains(biased))
        return product(call, 1);
    if (op.startsWith("_grouped_mm") || op.startsWith("_scaled_grouped_mm"))
        return groupedProduct(call);
    if (op == u"_weight_int8pack_mm" && call.shape(1).size() == 2)
        return withWeights(call.shape(1)[0], "int8");
    // The packing depends on the back end, but the scales are [groups, outputs, 2].
    if (op.startsWith("_weight_int4pack_mm") && call.shape(3).size() >= 2)
        return withWeights(call.shape(3)[1], "int4");
    if (op != u"linear")
        return std::nullopt;
    Shape weights = call.shape(1);
    std::ranges::reverse(weights);
    return typed(Workloads::matrixProduct(call.shape(0), weights), call.tensor(0).dataType);
}

// The list of weights has every layer, direction and projection.
std::optional<Workload> recurrence(const QString &op, const Arguments &call)
{
    static const QRegularExpression whole("^(lstm|gru|rnn_tanh|rnn_relu|_cudnn_rnn|miopen_rnn)$");
    const Shape input = call.shape(0);
    QList<Shape> weights;
    Shape state; // [layers, batch, size]
    if (op == u"mkldnn_rnn_layer") {
        weights = {call.shape(1), call.shape(2)};
    } else if (op.contains(whole)) {
        // A packed sequence puts its batch sizes before the others.
        for (qsizetype position = 1; position <= 4; ++position) {
            const QList<Shape> shapes = call.shapes(position) + QList<Shape>{call.shape(position)};
            for (const Shape &shape : shapes) {
                if (shape.size() == 2)
                    weights += shape;
                else if (shape.size() == 3)
                    state = shape;
            }
        }
    }
    if (weights.isEmpty() || input.size() < 2)
        return std::nullopt;
    auto workload =
        Workloads::recurrent(op, elementCount(input.first(input.size() - 1)).value_or(unknownSize),
                             weights, call.tensor(0).dataType);
    if (workload && !state.isEmpty())
        workload->batch = state[1];
    return workload;
}

} // namespace

std::optional<Workload> workloadOf(const QString &name, const Arguments &call)
{
    static const QRegularExpression convolutions(
        "^(conv(_transpose)?[123]d|(|_|cudnn_|miopen_|mkldnn_)convolution|convolution_backward)$");
    static const QRegularExpression pools("^_?(adaptive_)?(max|avg)_pool[123]d(_with_indices)?$");
    const QString op = name.section("::", -1);
    const QList<Tensor> inputs = call.tensors();
    if (inputs.isEmpty())
        return std::nullopt;
    const QString &dataType = inputs.first().dataType;
    if (const auto workload = attentionOf(name, call))
        return typed(workload, dataType);
    if (name == u"_C::cutlass_scaled_mm") // vLLM's, which takes its output first.
        return product(call, 1);
    if (op != name && !name.startsWith("aten::"))
        return std::nullopt;
    if (op.contains(convolutions))
        return typed(convolution(op, call), dataType);
    if (op.contains(pools))
        return typed(pooling(op, call), dataType);
    if (auto workload = matrixWork(op, call))
        return workload;
    if (auto workload = recurrence(op, call))
        return workload;
    // Outputs are not recorded, so only operators that keep their input's shape are left.
    if (!keepsShape(op))
        return std::nullopt;
    return simpleWorkload(
        op, inputs, {{}, op.contains("norm") ? call.shape(0) : broadcastShape(inputs), dataType});
}

Shape activationOf(const QString &name, const Arguments &call)
{
    static const QRegularExpression takesItFirst("^aten::(conv|linear$|layer_norm$|lstm$|gru$|rnn_|"
                                                 "_transformer_encoder|_native_multi_head)");
    if (name.contains(takesItFirst))
        return call.shape(0);
    if (name == u"aten::embedding")
        return asActivation(call.tensor(1));
    if (!name.startsWith("CompiledFunction"))
        return {};
    // Its weights are among its arguments too, but token ids cannot be weights.
    for (const Tensor &tensor : call.tensors()) {
        if (tensor.dataType.startsWith("int") && tensor.shape->size() >= 2)
            return asActivation(tensor);
    }
    return {};
}

} // namespace Layerscope::PyTorch
