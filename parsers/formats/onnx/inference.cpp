#include "inference.h"

#include "shaperules.h"
#include "twins.h"

#include <onnx/defs/schema.h>
#include <onnx/shape_inference/implementation.h>

namespace Layerscope::Onnx {
namespace {

QString domainOf(const std::string &domain)
{
    return domain == "ai.onnx" ? QString() : toText(domain);
}

// A new attribute or input fails the schema's own check. This changed without either.
bool changedSilently(const Node &node, int opset)
{
    return opset >= 20 && node.is("DFT");
}

qsizetype rankOf(const Node &node, int input)
{
    return node.inputShape(input).value_or(Shape()).size();
}

// An input that is missing passes.
bool hasRank(const Node &node, int input, qsizetype rank)
{
    return !node.inputShape(input) || rankOf(node, input) == rank;
}

// The library gives the output an axis for each element of this input.
bool isShortList(const Node &node, int input)
{
    constexpr qint64 mostAxes = 64;
    return std::ranges::all_of(node.inputShape(input).value_or(Shape()),
                               [](qint64 size) { return size <= mostAxes; });
}

// Each input has a term with a letter for each of its axes, and the output invents no axis.
bool fitsEquation(const Node &node)
{
    const onnx::AttributeProto *attribute = node.attribute("equation");
    const QString equation = attribute ? toText(attribute->s()).remove(u' ') : QString();
    const QString left = equation.section("->", 0, 0);
    const QStringList terms = left.split(u',');
    if (left.isEmpty() || terms.size() != node.inputs.size())
        return false;
    for (int input = 0; input < terms.size(); ++input) {
        const qsizetype letters = QString(terms[input]).remove("...").size();
        if (terms[input].contains("...") ? letters > rankOf(node, input)
                                         : letters != rankOf(node, input))
            return false;
    }
    return std::ranges::all_of(equation.section("->", 1),
                               [&](QChar letter) { return left.contains(letter); });
}

// An input whose contents are not known passes.
bool isOneNumber(const Node &node, int input)
{
    const Value *value = node.inputs.value(input);
    if (!value || !value->data)
        return true;
    const onnx::TensorProto &tensor = *value->data;
    return !tensor.raw_data().empty()
           || tensor.int64_data_size() + tensor.int32_data_size() + tensor.float_data_size() == 1;
}

bool suitsItsOperator(const Node &node)
{
    const qsizetype rank = rankOf(node, 0);
    if (node.proto.op_type().find("Conv") != std::string::npos)
        return hasRank(node, node.is("QLinearConv") ? 3 : 1, rank);
    if (node.is("Gemm"))
        return rank == 2 && hasRank(node, 1, 2);
    if (node.is("LayerNormalization"))
        return node.integer("axis", -1) >= -rank && node.integer("axis", -1) < rank;
    if (node.is("RNN") || node.is("GRU") || node.is("LSTM"))
        return rank == 3;
    if (node.is("GatherND"))
        return node.integer("batch_dims", 0) >= 0 && node.integer("batch_dims", 0) <= rank
               && node.inputShape(1).value_or(Shape()).value(rankOf(node, 1) - 1) <= rank;
    if (node.is("MaxUnpool"))
        return rank >= 2 && rankOf(node, 1) == rank;
    if (node.is("MaxRoiPool"))
        return rank == 4;
    if (node.is("Einsum"))
        return fitsEquation(node);
    if (node.is("OneHot"))
        return isOneNumber(node, 1);
    if (node.is("ConstantOfShape"))
        return isShortList(node, 0);
    if (node.is("Expand") || node.is("Reshape") || node.is("Resize") || node.is("AffineGrid"))
        return isShortList(node, 1) && isShortList(node, 2) && isShortList(node, 3);
    return !node.is("STFT");
}

// Else the library might divide by zero, or read past the end of a shape.
bool isSafeToInfer(const Node &node)
{
    return std::ranges::all_of(node.integers("strides"), [](qint64 size) { return size > 0; })
           && node.integer("blocksize", 1) > 0 && suitsItsOperator(node)
           && std::ranges::none_of(node.proto.attribute(), &onnx::AttributeProto::has_g);
}

// Later versions of the library take options too.
template<typename Context, typename Types, typename Data>
Context inferenceContext(onnx::NodeProto &node, const Types &types, const Data &data)
{
    if constexpr (requires { Context(node, types, data, {}); })
        return Context(node, types, data, {});
    else
        return Context(node, types, data, {}, {});
}

// Which input has the type of the outputs, where Layerscope's own rule gives their shapes.
int typedInput(const Node &node)
{
    if (node.is("QAttention") || node.is("EmbedLayerNormalization")
        || node.is("GatherBlockQuantized"))
        return 2;
    return 0;
}

} // namespace

Inference::Inference(const onnx::ModelProto &model)
{
    const auto add = [this](const auto &imports) {
        for (const onnx::OperatorSetIdProto &opset : imports)
            m_opsets.insert(domainOf(opset.domain()),
                            int(std::clamp<qint64>(opset.version(), 0, 1000)));
    };
    for (const onnx::FunctionProto &function : model.functions())
        add(function.opset_import());
    add(model.opset_import());
}

Inference::Outcome Inference::infer(const Node &node, QList<Value> &outputs) const
{
    for (qsizetype index = 0; index < node.inputs.size(); ++index) {
        if (node.hasInput(index) && !node.inputShape(index))
            return Outcome::UnknownInput;
    }
    const int opset = m_opsets.value(domainOf(node.proto.domain()));
    if (const auto twin = Twin::of(node); twin && hasOpset()) {
        QList<Value> first = outputs.first(1);
        const Outcome outcome = inferByLibrary(twin->node(), twinOpset, first);
        outputs.first().type = first.first().type;
        if (twin->outputType() != 0)
            outputs.first().type.mutable_tensor_type()->set_elem_type(twin->outputType());
        return outcome;
    }
    const Value *typed = node.inputs.value(typedInput(node));
    const auto shapes = typed && node.inputs.first() ? ownShapes(node, opset) : std::nullopt;
    if (!shapes)
        return inferByLibrary(node, opset, outputs);
    for (qsizetype index = 0; index < std::min(shapes->size(), outputs.size()); ++index) {
        const bool holdsIndices = index == 1 && node.is("MaxPool");
        outputs[index].type.mutable_tensor_type()->set_elem_type(
            holdsIndices ? onnx::TensorProto::INT64 : typed->type.tensor_type().elem_type());
        outputs[index].setShape(shapes->at(index));
    }
    return shapes->isEmpty() ? Outcome::NoRule : Outcome::Inferred;
}

Inference::Outcome Inference::inferByLibrary(const Node &node, int opset, QList<Value> &outputs)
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

    const onnx::OpSchema *schema =
        onnx::OpSchemaRegistry::Schema(node.proto.op_type(), opset, domain.toStdString());
    if (!schema || !schema->has_type_and_shape_inference_function() || changedSilently(node, opset)
        || !isSafeToInfer(node))
        return Outcome::NoRule;
    try {
        schema->Verify(node.proto);
        onnx::NodeProto copy = node.proto;
        auto context =
            inferenceContext<onnx::shape_inference::InferenceContextImpl>(copy, types, data);
        schema->GetTypeAndShapeInferenceFunction()(context);
        for (qsizetype index = 0; index < outputs.size(); ++index)
            outputs[index].type = *context.getOutputType(index);
    } catch (const std::exception &) {
        return Outcome::NoRule;
    }
    return Outcome::Inferred;
}

} // namespace Layerscope::Onnx
