#include "twins.h"

#include <onnx/defs/schema.h>

namespace Layerscope::Onnx {
namespace {

struct TwinRule
{
    std::string type;
    QList<int> inputs;
};

const QHash<QString, TwinRule> &twinRules()
{
    static const QHash<QString, TwinRule> all = [] {
        QHash<QString, TwinRule> rules;
        const auto add = [&](const TwinRule &rule, const QString &types) {
            for (const QString &type : types.split(u' '))
                rules.insert(type, rule);
        };
        add({"Identity", {0}},
            "BiasAdd BiasGelu BitwiseNot CastLike DequantizeLinear FastGelu Gelu GroupNorm "
            "GroupNormalization Mish QLinearLeakyRelu QLinearSigmoid QLinearSoftmax QuantizeLinear "
            "QuickGelu RMSNormalization RotaryEmbedding ScatterElements ScatterND "
            "SimplifiedLayerNormalization Swish TensorScatter");
        add({"Identity", {0}}, "Celu HardSwish MeanVarianceNormalization");
        add({"Greater", {0, 1}}, "GreaterOrEqual LessOrEqual");
        add({"Cast", {0}}, "Cast");
        add({"Add", {0, 1}}, "BitwiseAnd BitwiseOr BitwiseXor");
        add({"Add", {0, 3}}, "QLinearAdd");
        add({"Mul", {0, 3}}, "QLinearMul");
        add({"Concat", {2}}, "QLinearConcat");
        add({"AveragePool", {0}}, "QLinearAveragePool");
        add({"GlobalAveragePool", {0}}, "QLinearGlobalAveragePool");
        add({"Conv", {0, 1}}, "FusedConv");
        add({"Gemm", {0, 1}}, "FusedGemm GemmFloat8");
        add({"Gemm", {0, 3}}, "QGemm");
        add({"MatMul", {0, 1}}, "DynamicQuantizeMatMul GemmFastGelu MatMulIntegerToFloat");
        return rules;
    }();
    return all;
}

int outputTypeOf(const Node &node)
{
    const auto typeOf = [&](int input, int fallback) {
        return node.inputs.value(input) ? node.inputs[input]->type.tensor_type().elem_type()
                                        : fallback;
    };
    const auto named = [&](int fallback) {
        const qint64 type = node.integer("output_dtype", 0);
        return type > 0 && type < 100 ? int(type) : fallback;
    };
    if (node.is("QuantizeLinear"))
        return named(typeOf(2, onnx::TensorProto::UINT8));
    if (node.is("DequantizeLinear"))
        return named(typeOf(1, onnx::TensorProto::FLOAT));
    if (node.is("CastLike"))
        return typeOf(1, 0);
    if (node.is("MatMulIntegerToFloat"))
        return typeOf(2, onnx::TensorProto::FLOAT);
    return node.is("QGemm") ? typeOf(8, onnx::TensorProto::FLOAT) : 0;
}

} // namespace

std::unique_ptr<Twin> Twin::of(const Node &node)
{
    const auto rule = twinRules().constFind(toText(node.proto.op_type()));
    if (rule == twinRules().cend() || node.integer("channels_last", 0) != 0)
        return nullptr;
    const onnx::OpSchema *schema = onnx::OpSchemaRegistry::Schema(rule->type, twinOpset);
    if (!schema)
        return nullptr;

    auto twin = std::make_unique<Twin>();
    twin->m_proto.set_op_type(rule->type);
    twin->m_proto.add_output("output");
    for (const onnx::AttributeProto &attribute : node.proto.attribute()) {
        if (schema->attributes().contains(attribute.name()))
            *twin->m_proto.add_attribute() = attribute;
    }
    QList<int> inputs = rule->inputs;
    // Each tensor comes with a scale and a zero point.
    for (int next = 5; node.is("QLinearConcat") && next < node.inputs.size(); next += 3)
        inputs += next;
    for (const int input : std::as_const(inputs)) {
        twin->m_proto.add_input("input" + std::to_string(input));
        twin->m_node.inputs += node.inputs.value(input);
    }
    twin->m_outputType = outputTypeOf(node);
    return twin;
}

} // namespace Layerscope::Onnx
