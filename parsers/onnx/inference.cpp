#include "inference.h"

#include <onnx/defs/schema.h>
#include <onnx/shape_inference/implementation.h>

namespace Layerscope::Onnx {
namespace {

QString domainOf(const std::string &domain)
{
    return domain == "ai.onnx" ? QString() : toText(domain);
}

// A new attribute or input fails the schema's own check. These changed without either.
bool changedSilently(const Node &node, int opset)
{
    const bool poolsUpward =
        node.proto.op_type().ends_with("Pool") && node.integer("ceil_mode", 0) != 0;
    return (opset >= 22 && poolsUpward) || (opset >= 20 && node.is("DFT"));
}

// What the library would divide by, or read past the end of.
bool isSafeToInfer(const Node &node)
{
    const auto isPositive = [](qint64 size) { return size > 0; };
    const qsizetype rank = node.inputShape(0).value_or(Shape()).size();
    const bool convolves = node.proto.op_type().find("Conv") != std::string::npos;
    const auto weights = node.inputShape(node.is("QLinearConv") ? 3 : 1);
    return std::ranges::all_of(node.integers("strides"), isPositive)
           && node.integer("blocksize", 1) > 0
           && (!convolves || !weights || weights->size() == rank)
           && (!node.is("Gemm") || (rank == 2 && (!weights || weights->size() == 2)))
           && (!node.is("LayerNormalization")
               || (node.integer("axis", -1) >= -rank && node.integer("axis", -1) < rank))
           && std::ranges::none_of(node.proto.attribute(), &onnx::AttributeProto::has_g);
}

} // namespace

Inference::Inference(const onnx::ModelProto &model)
{
    for (const onnx::OperatorSetIdProto &opset : model.opset_import())
        m_opsets.insert(domainOf(opset.domain()),
                        int(std::clamp<qint64>(opset.version(), 0, 1000)));
}

Inference::Outcome Inference::infer(const Node &node, QList<Value> &outputs) const
{
    std::unordered_map<std::string, onnx::TypeProto> ownTypes;
    std::unordered_map<std::string, onnx::TypeProto *> types;
    std::unordered_map<std::string, const onnx::TensorProto *> data;
    for (int index = 0; index < node.proto.input_size(); ++index) {
        const std::string &name = node.proto.input(index);
        const Value *input = node.inputs[index];
        if (name.empty())
            continue;
        if (!input || !input->shape())
            return Outcome::UnknownInput;
        types[name] = &(ownTypes[name] = input->type);
        if (input->data)
            data[name] = &*input->data;
    }

    const QString domain = domainOf(node.proto.domain());
    const int opset = m_opsets.value(domain);
    const onnx::OpSchema *schema =
        onnx::OpSchemaRegistry::Schema(node.proto.op_type(), opset, domain.toStdString());
    if (!schema || !schema->has_type_and_shape_inference_function() || changedSilently(node, opset)
        || !isSafeToInfer(node))
        return Outcome::NoRule;
    try {
        schema->Verify(node.proto);
        onnx::NodeProto copy = node.proto;
        onnx::shape_inference::InferenceContextImpl context(copy, types, data, {});
        schema->GetTypeAndShapeInferenceFunction()(context);
        for (qsizetype index = 0; index < outputs.size(); ++index)
            outputs[index].type = *context.getOutputType(index);
    } catch (const std::exception &) {
        return Outcome::NoRule;
    }
    return Outcome::Inferred;
}

} // namespace Layerscope::Onnx
