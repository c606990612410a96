#include "functions.h"

namespace Layerscope::Onnx {
namespace {

// Of onnx.proto, since IR versions 9 and 10.
constexpr int nodeOverloadField = 8;
constexpr int attributeDefaultsField = 11;
constexpr int functionOverloadField = 13;

struct Binding
{
    void rename(std::string &name) const
    {
        if (const auto bound = names.find(name); bound != names.end())
            name = bound->second;
        else if (!name.empty())
            name += suffix;
    }

    void apply(onnx::GraphProto &graph) const
    {
        for (auto *list :
             {graph.mutable_input(), graph.mutable_output(), graph.mutable_value_info()}) {
            for (onnx::ValueInfoProto &value : *list)
                rename(*value.mutable_name());
        }
        for (onnx::TensorProto &tensor : *graph.mutable_initializer())
            rename(*tensor.mutable_name());
        for (onnx::NodeProto &node : *graph.mutable_node())
            apply(node);
    }

    void apply(onnx::NodeProto &node) const
    {
        for (auto *list : {node.mutable_input(), node.mutable_output()}) {
            for (std::string &name : *list)
                rename(name);
        }
        for (onnx::AttributeProto &attribute : std::exchange(*node.mutable_attribute(), {})) {
            if (attribute.has_g())
                apply(*attribute.mutable_g());
            const auto given = attributes.find(attribute.ref_attr_name());
            if (attribute.ref_attr_name().empty())
                *node.add_attribute() = std::move(attribute);
            else if (given != attributes.end())
                (*node.add_attribute() = given->second).set_name(attribute.name());
        }
    }

    std::string suffix;
    std::map<std::string, std::string> names;
    std::map<std::string, onnx::AttributeProto> attributes;
};

} // namespace

Functions::Functions(const onnx::ModelProto &model)
{
    for (const onnx::FunctionProto &function : model.functions())
        m_functions[{function.domain(), function.name(),
                     fieldsOf(function, functionOverloadField)}] = &function;
}

std::optional<std::vector<onnx::NodeProto>> Functions::expand(const onnx::NodeProto &call)
{
    if (m_functions.empty())
        return std::nullopt;
    const auto found =
        m_functions.find({call.domain(), call.op_type(), fieldsOf(call, nodeOverloadField)});
    if (found == m_functions.end())
        return std::nullopt;
    const onnx::FunctionProto &function = *found->second;

    Binding binding{.suffix = '#' + std::to_string(++m_calls)};
    for (int index = 0; index < function.input_size(); ++index)
        binding.names[function.input(index)] = index < call.input_size() ? call.input(index) : "";
    for (int index = 0; index < std::min(function.output_size(), call.output_size()); ++index) {
        if (!call.output(index).empty())
            binding.names[function.output(index)] = call.output(index);
    }
    for (const QByteArray &bytes : fieldsOf(function, attributeDefaultsField)) {
        if (onnx::AttributeProto attribute; attribute.ParsePartialFromString(bytes.toStdString()))
            binding.attributes[attribute.name()] = attribute;
    }
    for (const onnx::AttributeProto &attribute : call.attribute())
        binding.attributes[attribute.name()] = attribute;

    std::vector<onnx::NodeProto> body(function.node().begin(), function.node().end());
    for (onnx::NodeProto &node : body) {
        binding.apply(node);
        const std::string own = node.name().empty() ? node.op_type() : node.name();
        node.set_name((call.name().empty() ? call.op_type() + binding.suffix : call.name()) + '/'
                      + own);
    }
    return body;
}

} // namespace Layerscope::Onnx
