#include "jsondocument.h"
#include "session.h"

namespace Layerscope::OnnxRuntime {

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override { return {"onnxruntime", tr("ONNX Runtime profile")}; }

    Match probe(QByteArrayView head) const override
    {
        const bool hasSession =
            head.contains("\"Session\"")
            && (head.contains("\"session_initialization\"") || head.contains("\"model_"));
        const bool hasNodes = head.contains("\"Node\"") && head.contains("_kernel_time\"");
        return hasJsonKey(head, "ph") && (hasSession || hasNodes) ? Match::Certain : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        readSession(context, builder);
    }
};

} // namespace Layerscope::OnnxRuntime

#include "onnxruntimeparser.moc"
