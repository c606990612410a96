#include "graphreader.h"
#include "wire.h"

namespace Layerscope::Onnx {
namespace {

using onnx::AttributeProto;
using onnx::GraphProto;
using onnx::ModelProto;
using onnx::TensorProto;

// Weights are counted from their shapes, so their values need never be in memory.
ModelProto readWithoutWeights(Input &input)
{
    const Protobuf::FieldFilter tensor{
        .bulk = {TensorProto::kRawDataFieldNumber, TensorProto::kFloatDataFieldNumber,
                 TensorProto::kInt32DataFieldNumber, TensorProto::kInt64DataFieldNumber,
                 TensorProto::kDoubleDataFieldNumber, TensorProto::kUint64DataFieldNumber}};
    Protobuf::FieldFilter graph{.isKeptWhenCut = true};
    const Protobuf::FieldFilter attribute{
        {{AttributeProto::kTFieldNumber, &tensor}, {AttributeProto::kGFieldNumber, &graph}}};
    const Protobuf::FieldFilter node{{{onnx::NodeProto::kAttributeFieldNumber, &attribute}}};
    const Protobuf::FieldFilter function{{{onnx::FunctionProto::kNodeFieldNumber, &node}}};
    graph.nested = {{GraphProto::kNodeFieldNumber, &node},
                    {GraphProto::kInitializerFieldNumber, &tensor}};

    const QByteArray bytes =
        Protobuf::readMessage(input, {{{ModelProto::kGraphFieldNumber, &graph},
                                       {ModelProto::kFunctionsFieldNumber, &function}}});
    ModelProto model;
    // After a failure, the message still holds what came before it.
    if (bytes.size() > input.limits().documentBytes
        || !model.ParsePartialFromArray(bytes.constData(), int(bytes.size())))
        input.reportLoss(Tr::tr("an entry is damaged; the rest of the file was skipped"));
    return model;
}

} // namespace

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override { return {"onnx", tr("ONNX model, without timings")}; }

    Match probe(QByteArrayView head) const override
    {
        using namespace Protobuf;
        const QList<WireField> fields = leadingFields(head, 12);
        const auto graph =
            std::ranges::find(fields, int(ModelProto::kGraphFieldNumber), &WireField::number);
        const bool isModel =
            graph != fields.end() && fields.first().number <= ModelProto::kProducerNameFieldNumber
            && hasField(leadingFields(graph->bytes, 4), GraphProto::kNodeFieldNumber, Delimited);
        return isModel ? Match::Likely : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        const ModelProto model = readWithoutWeights(context.input());
        GraphReader(model, context, builder).read();
    }
};

} // namespace Layerscope::Onnx

#include "onnxparser.moc"
