// A parser for a made-up format: a title line, then "TYPE NAME MICROSECONDS [INPUTS OUTPUTS]".

#include <layerscope/linereader.h>
#include <layerscope/parserplugin.h>
#include <layerscope/text.h>

using namespace Layerscope;

class TimerLogParser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID)
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override { return {"timerlog", tr("An in-house timer log")}; }

    Match probe(QByteArrayView head) const override
    {
        return head.startsWith("timer log of ") ? Match::Certain : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        Run &run = builder.addRun(RunKind::Network);
        LineReader lines(context.input());
        if (const auto title = lines.next())
            run.conditions.set(Condition::Device, words(decodeText(title->bytes)).value(3));

        while (const auto line = lines.next()) {
            const QStringList fields = words(decodeText(line->bytes));
            const auto microseconds = parseNumber(fields.value(2));
            if (!microseconds) {
                if (!fields.isEmpty())
                    context.input().reportLoss(tr("no time; line skipped"), line->place);
                continue;
            }
            Layer &layer = run.layers.emplace_back();
            layer.type = builder.intern(fields[0]);
            layer.name = fields[1];
            layer.timeS = *microseconds / 1e6;
            layer.place = line->place;
            // A workload gives the layer its FLOPs, and joins it with other tools' files.
            if (layer.type == u"dense" && fields.size() == 5) {
                const qint64 inputs = fields[3].toLongLong();
                layer.workload = builder.intern(
                    Workloads::matrixProduct({1, inputs}, {inputs, fields[4].toLongLong()}));
            }
        }
    }
};

#include "timerlogparser.moc"
