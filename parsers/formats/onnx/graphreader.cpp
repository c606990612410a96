#include "graphreader.h"

#include "batchinference.h"
#include "costrules.h"
#include "dynamicsizes.h"
#include "operatorkinds.h"
#include "quantity.h"
#include "shapearithmetic.h"
#include "text.h"

#include <QRegularExpression>

#include <span>

namespace Layerscope::Onnx {
namespace {

Tensor tensorOf(const std::string &name, const Value *value)
{
    return value ? Tensor{toText(name), value->shape(), value->dataType()} : Tensor{toText(name)};
}

Value constantOf(const Node &node)
{
    onnx::TensorProto tensor;
    if (const onnx::AttributeProto *whole = node.attribute("value")) {
        tensor = whole->t();
    } else if (const onnx::AttributeProto *list = node.attribute("value_ints")) {
        tensor.set_data_type(onnx::TensorProto::INT64);
        tensor.add_dims(list->ints_size());
        *tensor.mutable_int64_data() = list->ints();
    } else if (const onnx::AttributeProto *one = node.attribute("value_int")) {
        tensor.set_data_type(onnx::TensorProto::INT64);
        tensor.add_int64_data(one->i());
    } else if (const onnx::AttributeProto *reals = node.attribute("value_floats")) {
        tensor.set_data_type(onnx::TensorProto::FLOAT);
        tensor.add_dims(reals->floats_size());
        *tensor.mutable_float_data() = reals->floats();
    } else if (const onnx::AttributeProto *real = node.attribute("value_float")) {
        tensor.set_data_type(onnx::TensorProto::FLOAT);
        tensor.add_float_data(real->f());
    }
    return Value::of(tensor);
}

// PyTorch's exporter names a node after its module: "/layer1/layer1.0/conv1/Conv".
QString moduleOf(const QString &outer, const QString &name)
{
    QStringList parts = name.split(u'/', Qt::SkipEmptyParts);
    return (outer.split(u'/', Qt::SkipEmptyParts)
            + parts.first(std::max<qsizetype>(parts.size() - 1, 0)))
        .join(u'/');
}

// Its newer exporter lists the modules in the node's metadata instead, from the model down to the
// operator: "['', 'layers.0', 'layers.0.mlp', 'linear']".
QString dynamoModuleOf(const onnx::NodeProto &node)
{
    constexpr int metadataField = 9;
    static const QRegularExpression quoted("'([^']*)'");
    QStringList scopes;
    for (const QByteArray &bytes : fieldsOf(node, metadataField)) {
        onnx::StringStringEntryProto entry;
        if (!entry.ParsePartialFromString(bytes.toStdString())
            || entry.key() != "pkg.torch.onnx.name_scopes")
            continue;
        for (const auto &match : quoted.globalMatch(toText(entry.value())))
            scopes += match.captured(1);
    }
    // As in the older exporter's paths, a number keeps the name of its list: "layers.0".
    static const QRegularExpression numbered(R"(^\d+(\.|$))");
    QStringList parts;
    for (qsizetype depth = 0; depth + 1 < scopes.size(); ++depth) {
        const QString outer = scopes.value(depth - 1);
        const QString &scope = scopes[depth];
        const QString own = scope.startsWith(outer + '.') ? scope.sliced(outer.size() + 1) : scope;
        parts += own != scope && own.contains(numbered) ? outer.section(u'.', -1) + '.' + own : own;
    }
    parts.removeAll(QString());
    return parts.join(u'/');
}

// Without its metadata, which has stack traces and is most of a node.
QString sourceOf(const onnx::NodeProto &proto)
{
    onnx::NodeProto bare;
    bare.set_name(proto.name());
    bare.set_op_type(proto.op_type());
    *bare.mutable_input() = proto.input();
    *bare.mutable_output() = proto.output();
    *bare.mutable_attribute() = proto.attribute();
    return excerpt(bare.ShortDebugString());
}

} // namespace

GraphReader::GraphReader(const onnx::ModelProto &model, ParseContext &context,
                         ProfileBuilder &builder)
    : m_model(model)
    , m_context(context)
    , m_builder(builder)
    , m_inference(model)
    , m_functions(model)
    , m_run(builder.addRun(RunKind::Network))
{}

void GraphReader::read()
{
    m_run.conditions.set(Condition::Runtime, "ONNX");
    m_run.details += Detail{Tr::tr("Environment"), Tr::tr("Producer"),
                            toText(m_model.producer_name() + ' ' + m_model.producer_version())};
    const Shape activation = asActivation(readInputs().value(0));
    readGraph(m_model.graph(), {});
    if (activation.size() >= 2)
        m_run.conditions.setBatch(inferBatch(m_run.layers, activation), Origin::Inferred);

    m_uninferredTypes.removeDuplicates();
    if (!m_inference.hasOpset()) {
        m_context.input().warn(
            Tr::tr("the model names no opset, so its shapes cannot be inferred"));
    } else if (!m_uninferredTypes.isEmpty()) {
        m_context.input().warn(
            Tr::tr("no trustworthy shape rule for %1, so the shapes after that are unknown")
                .arg(m_uninferredTypes.mid(0, 8).join(", ")));
    }
    if (std::ranges::any_of(m_run.layers, [](const Layer &layer) {
            return !layer.outputs.isEmpty() && !layer.outputs.first().shape;
        }))
        m_run.notes +=
            Tr::tr("Some shapes are unknown, and those layers are missing from the FLOPs.");
}

QList<Tensor> GraphReader::readInputs()
{
    // Old models list their initialisers as inputs too.
    QSet<QString> initialisers;
    for (const onnx::TensorProto &tensor : m_model.graph().initializer())
        initialisers += toText(tensor.name());

    QList<Tensor> inputs;
    for (const onnx::ValueInfoProto &input : m_model.graph().input()) {
        if (initialisers.contains(toText(input.name())))
            continue;
        Value &value = m_values[input.name()] = {input.type()};
        const auto &axes = input.type().tensor_type().shape().dim();
        if (const auto declared = value.shape()) {
            QStringList names;
            for (const auto &axis : axes)
                names += toText(axis.dim_param());
            const Shape shape = suppliedShape(m_context, toText(input.name()), *declared, names);
            value.setShape(shape);
            for (int axis = 0; axis < axes.size(); ++axis) {
                if (!axes[axis].dim_param().empty() && shape[axis] >= 0)
                    m_namedSizes[axes[axis].dim_param()] = shape[axis];
            }
        }
        inputs += tensorOf(input.name(), &value);
    }
    describeInputs(m_run, inputs);
    return inputs;
}

void GraphReader::readGraph(const onnx::GraphProto &graph, const QString &module)
{
    m_parameterRules.learn(graph);
    for (const auto *list : {&graph.value_info(), &graph.output()}) {
        for (const onnx::ValueInfoProto &info : *list)
            m_declared[info.name()] = info.type();
    }
    for (const onnx::ValueInfoProto &input : graph.input())
        m_values.try_emplace(input.name(), Value{input.type()});
    for (const onnx::TensorProto &tensor : graph.initializer())
        addParameter(tensor.name(), m_values[tensor.name()] = Value::of(tensor));
    for (const onnx::NodeProto &node : graph.node())
        readNode(node, module);
}

void GraphReader::readNode(const onnx::NodeProto &proto, const QString &module)
{
    // A few functions that call each other can stand for more nodes than any file holds.
    m_context.input().checkCancelled();
    m_context.input().checkLayerCount(++m_nodes);
    if (const auto body = m_functions.expand(proto)) {
        readBody(*body, module);
        return;
    }
    Node node{proto};
    for (const std::string &name : proto.input()) {
        const auto found = m_values.find(name);
        node.inputs += name.empty() || found == m_values.end() ? nullptr : &found->second;
    }
    QList<Value> outputs = outputsOf(node);
    const bool isLayer = outputs.isEmpty() || outputs.first().source == Value::Activation;
    if (isLayer)
        m_run.layers.push_back(makeLayer(node, outputs, module));
    for (int index = 0; index < proto.output_size(); ++index)
        m_values[proto.output(index)] = outputs[index];

    const QString path = isLayer ? moduleOf(module, m_run.layers.back().name + "/.") : module;
    if (isLayer && std::ranges::any_of(proto.attribute(), &onnx::AttributeProto::has_g))
        readSubgraphs(proto, path);
}

// The node's own layer must be the last one.
void GraphReader::readSubgraphs(const onnx::NodeProto &proto, const QString &path)
{
    const size_t own = m_run.layers.size() - 1;
    std::vector<size_t> borders = {m_run.layers.size()};
    for (const onnx::AttributeProto &attribute : proto.attribute()) {
        if (attribute.has_g()) {
            readGraph(attribute.g(), path + '/' + toText(attribute.name()));
            borders.push_back(m_run.layers.size());
        }
    }
    const auto layersOf = [&](size_t graph) {
        return std::span(m_run.layers).subspan(borders[graph], borders[graph + 1] - borders[graph]);
    };
    const auto costlyIn = [&](size_t graph) {
        return std::ranges::count_if(layersOf(graph), mayBeCostly);
    };
    if (proto.op_type() == "If" && borders.size() == 3) {
        for (Layer &layer : layersOf(costlyIn(1) > costlyIn(0) ? 0 : 1))
            layer.calls = 0;
        m_run.addNote(Tr::tr("Only one branch of an If runs, so the one with more matrix work is "
                             "counted, and the other’s layers have no calls."));
    } else if (costlyIn(0) > 0) {
        // How often the body runs is not known, which makes the FLOPs a lower bound.
        m_run.layers[own].workload = m_builder.intern(Workloads::opaque(m_run.layers[own].type));
        m_run.addNote(Tr::tr("The body of a loop counts once."));
    }
}

void GraphReader::readBody(const std::vector<onnx::NodeProto> &body, const QString &module)
{
    constexpr int deepest = 100;
    constexpr qint64 mostNodes = 200'000;
    m_functionNodes += std::ssize(body);
    if (++m_functionDepth > deepest || m_functionNodes > mostNodes)
        throw ParseError(
            Tr::tr("functions call each other over %1 deep, or stand for over %2 nodes, "
                   "which is the limit; the rest was skipped")
                .arg(formatCount(deepest), formatCount(mostNodes)));
    for (const onnx::NodeProto &node : body)
        readNode(node, module);
    --m_functionDepth;
}

QList<Value> GraphReader::outputsOf(const Node &node)
{
    Value blank{.source =
                    node.is("Shape") || node.is("Size") ? Value::InputShape : Value::Constant};
    for (qsizetype index = 0; index < node.inputs.size() && !node.is("Shape") && !node.is("Size");
         ++index) {
        if (const Value *input = node.inputs[index])
            blank.source = std::min(blank.source, input->source);
        else if (!node.proto.input(int(index)).empty() && !node.is("ConstantOfShape"))
            blank.source = Value::Activation;
    }
    if (node.proto.op_type().starts_with("Random")
        || std::ranges::any_of(node.proto.attribute(), &onnx::AttributeProto::has_g))
        blank.source = Value::Activation;

    QList<Value> outputs(node.proto.output_size(), blank);
    if (outputs.isEmpty())
        return outputs;
    const bool hasNoRule =
        !node.is("Constant") && m_inference.infer(node, outputs) == Inference::Outcome::NoRule;
    Value &first = outputs.first();
    if (node.is("Constant"))
        first = constantOf(node);
    for (int index = 0; index < outputs.size(); ++index)
        completeFromDeclaration(node.proto.output(index), outputs[index]);
    if (hasNoRule && !first.shape())
        m_uninferredTypes += toText(node.proto.op_type());
    if (const Value *input = node.inputs.value(0); input && node.is("DequantizeLinear"))
        first.quantizedType = input->dataType();
    else if (input && (node.is("Transpose") || node.is("Reshape")))
        first.quantizedType = input->quantizedType;
    if (first.source == Value::Activation)
        return outputs;

    if (const auto values = evaluate(node))
        first.setIntegers(*values);
    // A function makes its constants anew in every call, and they are no weights.
    if (m_functionDepth == 0 && first.source == Value::Constant
        && (node.is("Constant") || node.is("ConstantOfShape")))
        addParameter(node.proto.output(0), first);
    for (const Value *input : node.inputs) {
        if (input && !node.is("Shape"))
            first.parameters += input->parameters;
    }
    return outputs;
}

// What the model declares counts where nothing could be inferred.
void GraphReader::completeFromDeclaration(const std::string &name, Value &value) const
{
    const auto found = m_declared.find(name);
    if (found == m_declared.end() || !found->second.has_tensor_type())
        return;
    const onnx::TypeProto::Tensor &declared = found->second.tensor_type();
    if (value.dataType().isEmpty())
        value.type.mutable_tensor_type()->set_elem_type(declared.elem_type());
    Shape shape = value.shape().value_or(Shape(declared.shape().dim_size(), unknownSize));
    if (!declared.has_shape() || shape.size() != declared.shape().dim_size())
        return;
    for (int index = 0; index < shape.size(); ++index) {
        const auto &axis = declared.shape().dim(index);
        if (shape[index] < 0 && axis.has_dim_value())
            shape[index] = axis.dim_value();
        else if (shape[index] < 0 && m_namedSizes.contains(axis.dim_param()))
            shape[index] = m_namedSizes.at(axis.dim_param());
    }
    value.setShape(shape);
}

void GraphReader::addParameter(const std::string &name, Value &value)
{
    if (const auto tensor = m_parameterRules.parameterOf(name, value)) {
        value.parameters = {std::ssize(m_run.parameters)};
        m_run.parameters.push_back({*tensor});
    }
}

Layer GraphReader::makeLayer(const Node &node, const QList<Value> &outputs, const QString &module)
{
    const onnx::NodeProto &proto = node.proto;
    Layer layer{.name = toText(proto.name()),
                .type = m_builder.intern(toText(proto.op_type())),
                .details = node.details()};
    for (int index = 0; index < proto.input_size(); ++index) {
        if (!proto.input(index).empty())
            layer.inputs += tensorOf(proto.input(index), node.inputs[index]);
    }
    for (int index = 0; index < proto.output_size(); ++index)
        layer.outputs += tensorOf(proto.output(index), &outputs[index]);
    if (layer.name.isEmpty())
        layer.name = layer.outputs.isEmpty() ? layer.type : layer.outputs.first().name;
    const QString exported = dynamoModuleOf(proto);
    layer.module = m_builder.intern(exported.isEmpty() ? moduleOf(module, layer.name) : exported);
    layer.workload = m_builder.intern(workloadOf(node, layer.inputs, layer.outputs.value(0)));
    if (layer.type == u"Cast" || layer.type == u"Transpose" || layer.type.endsWith("uantizeLinear"))
        layer.role = Role::Conversion;
    if (std::ranges::none_of(proto.attribute(), &onnx::AttributeProto::has_g))
        layer.sourceText = sourceOf(proto);

    if (layer.workload && isMatrixWork(layer.workload->geometry.op))
        layer.parameters = 0; // Its weights may be shared, or no parameters at all.
    for (const Value *input : node.inputs) {
        for (const qsizetype parameter : input ? input->parameters : QSet<qsizetype>()) {
            if (m_usedParameters.contains(parameter))
                continue;
            addKnown(layer.parameters, m_run.parameters[parameter].tensor.elements());
            m_usedParameters.insert(parameter);
        }
    }
    return layer;
}

} // namespace Layerscope::Onnx
