#include "programreader.h"

namespace Layerscope::Paddle {

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override
    {
        return {"paddle", tr("PaddlePaddle PIR program, without timings")};
    }

    Match probe(QByteArrayView head) const override
    {
        const bool isProgram = hasJsonKey(head, "base_code")
                               || (hasJsonKey(head, "TT") && head.contains("0.t_dtensor"));
        return isProgram ? Match::Certain : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        ProgramReader(context, builder).read();
    }
};

} // namespace Layerscope::Paddle

#include "paddleparser.moc"
