#include "node.h"

#include "json.h"
#include "operators.h"

namespace Layerscope::OnnxRuntime {
namespace {

QList<Tensor> tensorsOf(Json list)
{
    QList<Tensor> tensors;
    for (const Json &entry : list.elements()) {
        for (const auto &[type, sizes] : entry.members())
            tensors += Tensor{{}, sizes.integers(), canonicalDataType(type)};
    }
    return tensors;
}

// A quantised one has scales before its weights, and may have its channels last.
std::optional<Workload> convolution(const Node &node, Shape input, Shape output)
{
    const auto found =
        std::ranges::find_if(node.inputs.begin() + 1, node.inputs.end(), [&](const Tensor &tensor) {
            return tensor.shape && tensor.shape->size() == input.size();
        });
    if (found == node.inputs.end() || input.size() < 3 || output.size() != input.size())
        return std::nullopt;
    const Shape weights = *found->shape;
    if (node.type == u"ConvTranspose")
        return weights[1] > 0
                   ? Workloads::windowed(Operator::TransposedConvolution, input, output,
                                         {.kernel = weights.sliced(2)}, output[1] / weights[1])
                   : std::nullopt;
    if (output[1] != weights[0] && output.last() == weights[0]) {
        input.move(input.size() - 1, 1);
        output.move(output.size() - 1, 1);
    }
    if (weights[1] < 1)
        return std::nullopt;
    return Workloads::windowed(Operator::Convolution, input, output, {.kernel = weights.sliced(2)},
                               std::max<qint64>(input[1] / weights[1], 1));
}

// Packed weights are not listed, so the sizes come from the output: every step's state as [steps,
// directions, batch, size], or else the last as [directions, batch, size].
std::optional<Workload> recurrence(const Node &node, const Shape &input, const Shape &output)
{
    if (input.size() != 3 || output.size() < 3)
        return std::nullopt;
    const Shape state = output.last(3);
    const qint64 gates = node.type == u"RNN" ? 1 : node.type == u"GRU" ? 3 : 4;
    const qint64 size = elementCount({gates, state[2]}).value_or(unknownSize);
    QList<Shape> weights = {{size, input[2]}, {size, state[2]}};
    if (state[0] == 2)
        weights += QList(weights);
    auto workload = Workloads::recurrent(node.type.toLower(),
                                         elementCount(input.first(2)).value_or(unknownSize),
                                         weights, node.inputs.first().dataType);
    if (workload)
        workload->batch = state[1];
    return workload;
}

} // namespace

QByteArrayList Node::keys()
{
    return {"op_name",          "provider",          "node_index",  "graph_index",
            "input_type_shape", "output_type_shape", "output_size", "parent_name"};
}

Node::Node(const QByteArray &arguments)
{
    thread_local JsonParser parser;
    const Json root = parser.parse(arguments).value_or(Json());
    type = root["op_name"].string();
    provider = root["provider"].string().remove("ExecutionProvider");
    index = root["node_index"].text() + root["graph_index"].text();
    inputs = tensorsOf(root["input_type_shape"]);
    outputs = tensorsOf(root["output_type_shape"]);
    if (const auto bytes = root["output_size"].number(); bytes >= 0)
        outputBytes = bytes;
}

std::optional<Workload> Node::workload() const
{
    const Shape input = inputs.value(0).shape.value_or(Shape());
    const Shape second = inputs.value(1).shape.value_or(Shape());
    const Shape output = outputs.value(0).shape.value_or(Shape());
    if (input.isEmpty() || output.isEmpty())
        return std::nullopt;

    if (type.endsWith("LSTM") || type == u"GRU" || type == u"RNN")
        return recurrence(*this, input, output);

    std::optional<Workload> workload;
    QString weightType;
    if (type.contains("Conv") && !type.startsWith("Convert")) {
        workload = convolution(*this, input, output);
    } else if (type.endsWith("Gemm") && output.size() == 2 && output[0] > 0) {
        // This holds whether or not the input is transposed.
        const qint64 inner = elementCount(input).value_or(-output[0]) / output[0];
        workload = Workloads::matrixProduct({output[0], inner}, {inner, output[1]});
    } else if (type.contains("MatMul")) {
        const bool isBatched = second.size() > 2 && output.size() > 2;
        // A fused product may transpose its input, whose last axis is then the output's rows.
        const bool isTransposed = type.startsWith("Fused") && input.size() > 1 && output.size() > 1
                                  && input.last() == output[output.size() - 2];
        const Shape inner = {input[input.size() - (isTransposed ? 2 : 1)]};
        workload = Workloads::matrixProduct(output.first(output.size() - 1) + inner,
                                            (isBatched ? output.first(output.size() - 2) : Shape())
                                                + inner + output.last(1));
        if (type == u"MatMulNBits" && second.size() == 3 && inner[0] > 0)
            weightType = "uint" + QString::number(qRound(8.0 * second[1] * second[2] / inner[0]));
    } else if (type == u"GlobalAveragePool") {
        workload = Workloads::adaptivePooling(Operator::AveragePool, input, {1});
    } else {
        return simpleWorkload(type, inputs, outputs.first());
    }
    return typed(workload, inputs.first().dataType, outputs.first().dataType, weightType);
}

} // namespace Layerscope::OnnxRuntime
