#include "sheetreader.h"

namespace Layerscope::Csv {

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override
    {
        return {"csv", tr("Layerscope CSV, or any sheet with a name and a time column")};
    }

    Match probe(QByteArrayView head) const override
    {
        const auto header = findHeader(head);
        if (!header || !header->isUsable())
            return header ? Match::LastResort : Match::No;
        return header->isOwn() ? Match::Certain : Match::Possible;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        const auto header = findHeader(context.input().head());
        if (!header)
            throw ParseError(
                tr("no header row has both a name and a time column, as in “name,time (ms)”"));
        SheetReader(context.input(), builder, settleMapping(context, *header)).read();
    }
};

} // namespace Layerscope::Csv

#include "csvparser.moc"
