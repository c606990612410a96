#include "parameters.h"

namespace Layerscope::Onnx {

void ParameterRules::learn(const onnx::GraphProto &graph)
{
    // Positions of the inputs that are zero points.
    static const QHash<QString, QList<int>> zeroPoints = {{"DequantizeLinear", {2}},
                                                          {"QuantizeLinear", {2}},
                                                          {"MatMulNBits", {3}},
                                                          {"GatherBlockQuantized", {3}},
                                                          {"DynamicQuantizeLSTM", {9, 11}}};
    // And those of integer biases.
    static const QHash<QString, int> quantized = {
        {"DequantizeLinear", 0}, {"QLinearConv", 8}, {"QGemm", 6}};
    for (const onnx::NodeProto &proto : graph.node()) {
        const Node node{proto};
        const QString type = toText(proto.op_type());
        for (const int input : zeroPoints.value(type)) {
            if (node.hasInput(input))
                m_zeroPoints.insert(proto.input(input));
        }
        if (quantized.contains(type) && node.hasInput(quantized[type]))
            m_quantized.insert(proto.input(quantized[type]));
        if ((node.is("MatMulNBits") || node.is("MatMulBnb4")) && node.hasInput(1)) {
            m_packed[proto.input(1)] = {
                toText(proto.input(1)),
                Shape{node.integer("N", unknownSize), node.integer("K", unknownSize)},
                "uint" + QString::number(node.integer("bits", 4))};
        }
    }
}

std::optional<Tensor> ParameterRules::parameterOf(const std::string &name, const Value &value) const
{
    if (const auto packed = m_packed.find(name); packed != m_packed.end())
        return packed->second;
    // Wider integers are shapes and indices, and a narrow list is one of zero points.
    const QString type = value.dataType();
    const bool isNarrowMatrix = type.contains("int") && bytesPerElement(type) <= 1
                                && value.shape().value_or(Shape()).size() >= 2;
    if (m_zeroPoints.contains(name)
        || !(type.contains("float") || isNarrowMatrix || m_quantized.contains(name)))
        return std::nullopt;
    return Tensor{toText(name), value.shape(), type};
}

} // namespace Layerscope::Onnx
