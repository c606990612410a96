#include "netdef.h"
#include "profdag.h"

namespace Layerscope::Caffe2 {

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override
    {
        return {"caffe2", tr("Caffe2 ProfDAG profile or NetDef graph, binary or text")};
    }

    Match probe(QByteArrayView head) const override
    {
        return recognize(head).kind == Kind::Other ? Match::No : Match::Likely;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        const Kind kind = recognize(context.input().head()).kind;
        if (kind == Kind::Schema) {
            throw ParseError(tr("this is Caffe2’s protobuf schema, and holds no measurements; open "
                                "the ProfDAGProtos message that the GetProfDagStats operator "
                                "gives, or a NetDef such as predict_net.pb"));
        }
        if (kind == Kind::Net)
            readNet(context.input(), builder);
        else
            readStatistics(context, builder);
    }
};

} // namespace Layerscope::Caffe2

#include "caffe2parser.moc"
