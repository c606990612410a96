#include "database.h"
#include "jsonlines.h"
#include "schedulerlog.h"

namespace Layerscope::MetaSchedule {

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override
    {
        return {"metaschedule", tr("TVM MetaSchedule database or task scheduler log")};
    }

    Match probe(QByteArrayView head) const override
    {
        const bool isDatabase = startsWorkloads(head) || anyJsonLine(head, isRecord);
        return isDatabase || head.contains(schedulerTableMark) ? Match::Certain : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        if (context.input().head().contains(schedulerTableMark))
            readSchedulerLog(context.input(), builder);
        else
            readDatabase(context, builder);
    }
};

} // namespace Layerscope::MetaSchedule

#include "metascheduleparser.moc"
