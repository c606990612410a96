// A parser for a made-up trace: a title line, then "KIND NAME START LENGTH [CORRELATION]", in
// microseconds. It only translates; Layerscope works out the steps, the layers and the idle time.

#include <layerscope/linereader.h>
#include <layerscope/parserplugin.h>
#include <layerscope/text.h>
#include <layerscope/tracebuilder.h>

using namespace Layerscope;

class KernelLogParser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID)
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override { return {"kernellog", tr("An in-house trace")}; }

    Match probe(QByteArrayView head) const override
    {
        return head.startsWith("kernel log") ? Match::Certain : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        TraceBuilder trace;
        const LaneId thread = trace.addThread("main");
        const LaneId stream = trace.stream("0", "1");
        QHash<QStringList, quint32> labels; // Events of one kind and name share theirs.
        LineReader lines(context.input());
        lines.next();
        while (const auto line = lines.next()) {
            const QStringList fields = words(decodeText(line->bytes));
            const auto startNs = nanoseconds(fields.value(2));
            const auto lengthNs = nanoseconds(fields.value(3));
            if (!startNs || !lengthNs) {
                if (!fields.isEmpty())
                    context.input().reportLoss(tr("no time; line skipped"), line->place);
                continue;
            }
            const QStringList key = fields.first(2);
            if (!labels.contains(key))
                labels[key] = trace.addLabel(labelOf(fields[0], fields[1]));
            trace.add(fields[0] == u"kernel" ? stream : thread, labels[key],
                      {*startNs, *startNs + *lengthNs},
                      {.correlation = fields.value(4).toUInt(), .line = quint32(line->place.line)});
        }
        context.addTrace(std::move(trace), builder);
    }

private:
    static std::optional<qint64> nanoseconds(const QString &microseconds)
    {
        const auto number = parseNumber(microseconds);
        return number >= 0 && number < 1e12 ? std::optional(qRound64(*number * 1000))
                                            : std::nullopt;
    }

    static EventLabel labelOf(const QString &kind, const QString &name)
    {
        if (kind == u"step")
            return labelOfStep(name);
        if (kind == u"operator")
            return labelOfOperator(name);
        if (kind == u"launch")
            return labelOfApiCall(name);
        return kind == u"kernel" ? labelOfKernel(name) : labelOfRange(name);
    }
};

#include "kernellogparser.moc"
