#include "layerinfo.h"

#include "kernelnames.h"
#include "operators.h"
#include "quantity.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope::TensorRt {
namespace {

QString dataTypeOf(Json tensor)
{
    // In this order, since "BFloat16" holds "Float" and "UInt8" holds "Int8".
    static const QList<std::pair<QString, QString>> names = {
        {"BFloat16", "bfloat16"}, {"BF16", "bfloat16"}, {"FP32", "float32"}, {"FP16", "float16"},
        {"FP8", "float8"},        {"FP4", "float4"},    {"Half", "float16"}, {"Float", "float32"},
        {"UInt8", "uint8"},       {"Int8", "int8"},     {"Int4", "int4"},    {"Int32", "int32"},
        {"Int64", "int64"},       {"Bool", "bool"}};
    const QString text = tensor["Format/Datatype"].string() + tensor["Datatype"].string();
    const auto found = std::ranges::find_if(
        names, [&](const auto &name) { return text.contains(name.first, Qt::CaseInsensitive); });
    return found == names.end() ? QString() : found->second;
}

QList<Tensor> tensorsOf(Json list)
{
    QList<Tensor> tensors;
    for (const Json &tensor : list.elements())
        tensors +=
            Tensor{tensor["Name"].string(), tensor["Dimensions"].integers(), dataTypeOf(tensor)};
    return tensors;
}

// A layer that also pools has a prefix on its convolution's keys.
Window windowOf(Json info, const std::string &prefix, const std::string &kernelKey)
{
    const auto sizes = [&](const std::string &key) {
        return info[prefix + key].integers().value_or(Shape());
    };
    if (sizes("Stride").isEmpty() || sizes("PrePadding").isEmpty())
        return {.kernel = sizes(kernelKey)};
    return Window::expanded(sizes(kernelKey), sizes("Stride"),
                            sizes("PrePadding") + sizes("PostPadding"), sizes("Dilation"));
}

std::optional<Workload> workloadOf(Json info, const Layer &layer)
{
    const Shape input = layer.inputs.value(0).shape.value_or(Shape());
    const Shape output = layer.outputs.value(0).shape.value_or(Shape());
    const std::string_view operation = info["ParameterType"].utf8();
    if (input.isEmpty() || output.isEmpty())
        return std::nullopt;
    if (operation == "ConvActPool") // Its output is the pooled one.
        return Workloads::convolution(input, output.value(1), windowOf(info, "Conv", "Kernel"),
                                      info["ConvGroups"].integer().value_or(1));
    if (operation == "Convolution" || operation == "Deconvolution") {
        const Operator op = layer.type.contains("Deconvolution") ? Operator::TransposedConvolution
                                                                 : Operator::Convolution;
        return Workloads::windowed(op, input, output, windowOf(info, {}, "Kernel"),
                                   info["Groups"].integer().value_or(1));
    }
    // A compiled convolution lists its weights, but not its stride.
    const Shape weights = info["Constants"][0]["Dimensions"].integers().value_or(Shape());
    if (layer.type == u"correlation" && weights.size() > 2 && weights.size() == input.size()
        && weights[0] == output.value(1) && weights[1] > 0)
        return Workloads::windowed(Operator::Convolution, input, output,
                                   {.kernel = weights.sliced(2)}, input[1] / weights[1]);
    if (operation == "Pooling")
        return Workloads::windowed(info["PoolingType"].utf8() == "MAX" ? Operator::MaxPool
                                                                       : Operator::AveragePool,
                                   input, output, windowOf(info, {}, "WindowSize"));
    if (layer.type == u"gemm" || operation == "MatrixMultiply") {
        const bool isBatched = layer.inputs.value(1).shape.value_or(Shape()).value(0) > 1
                               && layer.inputs[1].shape->size() > 2 && output.size() > 2;
        return Workloads::matrixProduct(output.first(output.size() - 1) + input.last(1),
                                        (isBatched ? output.first(output.size() - 2) : Shape())
                                            + input.last(1) + output.last(1));
    }
    if (layer.type == u"Reformat")
        return Workloads::pointwise(Operator::Movement, "reformat", output);
    return operation == "SoftMax" ? simpleWorkload("softmax", output) : std::nullopt;
}

Layer layerOf(Json info, ProfileBuilder &builder)
{
    Layer layer = layerNamed(info["Name"].string());
    layer.type = builder.intern(info["LayerType"].string());
    layer.inputs = tensorsOf(info["Inputs"]);
    layer.outputs = tensorsOf(info["Outputs"]);
    layer.workload = builder.intern(typed(workloadOf(info, layer), layer.inputs.value(0).dataType,
                                          layer.outputs.value(0).dataType));
    layer.sourceText = excerpt(info);
    layer.arithmetic = arithmeticOfKernel(info["TacticName"].string());
    if (layer.type == u"Reformat")
        layer.role = Role::Conversion;
    else if (layer.type == u"kgen")
        layer.role = Role::Generated;
    for (const char *key : {"Weights", "Bias", "ConvWeights", "ConvBias"}) {
        if (const auto count = info[key]["Count"].integer(); count >= 0 && count < 1LL << 50)
            addKnown(layer.parameters, count);
    }

    static const QRegularExpression separators("[\x1e\x1f]");
    const QString section = Tr::tr("Engine");
    const QList<std::pair<QString, QString>> facts = {
        {Tr::tr("Precision"), layer.outputs.value(0).dataType},
        {Tr::tr("Layout"),
         info["Outputs"][0]["Format/Datatype"].string() + info["Outputs"][0]["Format"].string()},
        {Tr::tr("Tactic"), info["TacticName"].string()},
        {Tr::tr("Tactic value"), info["TacticValue"].string()},
        {Tr::tr("Activation"), info["Activation"].string()},
        {Tr::tr("Made from"), info["Metadata"].string().replace(separators, " ")}};
    for (const auto &[name, value] : facts) {
        if (!value.isEmpty())
            layer.details += Detail{section, name, value};
    }
    return layer;
}

// An fp16 engine still takes fp32 inputs, so its precision is that of most of its weighted layers.
QString usualPrecision(const Run &run)
{
    QMap<QString, int> counts;
    for (const Layer &layer : run.layers) {
        if (layer.workload && (layer.parameters > 0 || layer.type == u"correlation"))
            ++counts[layer.workload->dataType];
    }
    return counts.isEmpty() ? QString() : counts.key(std::ranges::max(counts.values()));
}

} // namespace

Layer layerNamed(const QString &name)
{
    // A conversion's name holds that of the layer it serves, so this test must come first.
    static const QRegularExpression conversion(
        R"(^Reformatting CopyNode|(in|out)put reformatter \d+$)");
    static const QRegularExpression generated("^__myl|_myl\\d|^\\{ForeignNode");
    if (name.contains(conversion))
        return {.name = name, .type = "Reformat", .role = Role::Conversion};
    return {.name = name, .role = name.contains(generated) ? Role::Generated : Role::Operator};
}

Run readLayerInfo(JsonDocument &document, ProfileBuilder &builder)
{
    Run run;
    const Json root = document.root();
    for (const Json &info : root["Layers"].elements()) {
        if (info.isString())
            run.addNote(Tr::tr("The layer information has names only; build the engine with "
                               "--profilingVerbosity=detailed for shapes."));
        if (info.isCutOff())
            continue;
        Layer &layer = run.layers.emplace_back(info.isString() ? layerNamed(info.string())
                                                               : layerOf(info, builder));
        layer.place = document.locate(layer.name);
    }

    QString binding = root["Bindings"][0].string();
    for (const Json &tensor : root["I/O Tensors"].elements()) { // Since TensorRT 11.
        if (binding.isEmpty() && tensor["IOMode"].utf8() == "Input")
            binding = tensor["Name"].string();
    }
    for (const Layer &layer : run.layers) {
        for (const Tensor &input : layer.inputs) {
            if (!run.conditions.batch() && input.shape
                && (binding.isEmpty() || input.name == binding))
                run.conditions.setBatch(input.shape->value(0), Origin::Inferred);
        }
    }
    run.conditions.set(Condition::Precision, usualPrecision(run), Origin::Inferred);
    return run;
}

} // namespace Layerscope::TensorRt
