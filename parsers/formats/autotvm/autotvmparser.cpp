#include "jsonlines.h"
#include "task.h"
#include "tuninglog.h"
#include "workloadtext.h"

#include <QRegularExpression>

namespace Layerscope::AutoTvm {
namespace {

// Version 0.1 has short keys and 0.2 long ones. One file can hold both.
Json either(Json object, std::string_view shortKey, std::string_view longKey)
{
    const Json value = object[shortKey];
    return value.isNull() ? object[longKey] : value;
}

Json inputOf(Json record)
{
    return either(record, "i", "input");
}

bool isRecord(Json record)
{
    const Json input = inputOf(record);
    return input[0].isString() && input[1].isString() && either(record, "r", "result").isArray();
}

// The optional encoding of tab-separated Python pickles, which is never safe to load.
bool isPickled(QByteArrayView head)
{
    static const QRegularExpression line(R"(^[^\t\n]+(\tgA[A-Za-z0-9+/=]{20,}){2})",
                                         QRegularExpression::MultilineOption);
    return QString::fromLatin1(head.first(std::min<qsizetype>(head.size(), 8192))).contains(line);
}

class Records : public Tvm::RecordFormat
{
public:
    QString runtime() const override { return "AutoTVM"; }
    int taskItems() const override { return 5; }

    std::optional<Tvm::Measurement> measurement(Json record) const override
    {
        const Json input = inputOf(record);
        if (!input[0].isString() || !input[1].isString())
            return std::nullopt;
        const Json workload = input[4];
        const size_t task =
            (workload[0].isString() ? workload : input[2]).hash(input[1].hash(input[0].hash()));
        return Tvm::readResult(either(record, "r", "result"), task);
    }

    Json target(Json record) const override { return inputOf(record)[0]; }

    Workload workload(Json record) const override
    {
        return Task::fromInput(inputOf(record)).workload();
    }

    void describe(Json record, Layer &layer) const override
    {
        const Json input = inputOf(record);
        const Task task = Task::fromInput(input);
        layer.name = describeGeometry(layer.workload->geometry);
        layer.type = task.name;
        layer.inputs = task.tensors();

        const Json configuration = input[5].isObject() ? input[5] : record["config"];
        static const QString section = Tr::tr("Tuning configuration");
        const QList<Json> knobs = either(configuration, "e", "entity").elements();
        layer.details.reserve(knobs.size() + 2);
        const QString algorithm = configuration["t"].string();
        if (!algorithm.isEmpty())
            layer.details += Detail{section, QStringLiteral("template"), algorithm};
        // Version 0.2 has the algorithm in the task's name.
        if (!algorithm.isEmpty() && algorithm != u"direct")
            layer.type += '_' + algorithm;
        for (const Json &knob : knobs)
            layer.details += Detail{section, knob[0].string(), knob[2].text()};
        layer.details +=
            Detail{section, QStringLiteral("index"), either(configuration, "i", "index").text()};
    }
};

} // namespace

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override
    {
        return {"autotvm", tr("TVM AutoTVM tuning log, versions 0.1 and 0.2")};
    }

    Match probe(QByteArrayView head) const override
    {
        if (anyJsonLine(head, isRecord))
            return Match::Certain;
        // A log that is cut off in its first record deserves that message, not "unknown format".
        const bool startsRecord = head.contains("{\"i\": [\"") || head.contains("{\"input\": [\"");
        return startsRecord || isPickled(head) ? Match::Possible : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        if (isPickled(context.input().head()))
            throw ParseError(tr(
                "logs of Python pickles are not supported; write the log with protocol=\"json\""));
        Tvm::readTuningLog(context.input(), builder, Records());
    }
};

} // namespace Layerscope::AutoTvm

#include "autotvmparser.moc"
