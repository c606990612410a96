#include "jsonlines.h"
#include "tuninglog.h"

#include <QRegularExpression>

namespace Layerscope::Ansor {
namespace {

// AutoTVM has the same three keys, but starts its input with a string.
bool isRecord(Json record)
{
    return record["i"][0][0].isString() && record["r"].isArray();
}

// A task's key is a string that holds JSON: a hash or a function's name, then sizes or shapes.
struct Key
{
    explicit Key(Json record)
        : name(record["i"][0][0].string())
    {
        static const QRegularExpression md5("^[0-9a-f]{32}$");
        JsonParser parser;
        QList<Json> items = parser.parse(name.toUtf8()).value_or(Json()).elements();
        if (items.isEmpty())
            return;
        name = items.takeFirst().text();
        if (name.contains(md5))
            hash = std::exchange(name, name.first(8));
        QStringList parts;
        for (const Json &item : std::as_const(items)) {
            const auto shape = item.isArray() ? item.integers() : std::nullopt;
            parts += shape ? shapeText(*shape) : item.text();
            if (shape && !hash.isEmpty())
                tensors += Tensor{{}, shape};
        }
        arguments = parts.join(tensors.isEmpty() ? " " : ", ");
    }

    QString name;
    QString hash;
    QString arguments;
    QList<Tensor> tensors;
};

class Records : public Tvm::RecordFormat
{
public:
    QString runtime() const override { return "Ansor"; }
    int taskItems() const override { return 1; }

    std::optional<Tvm::Measurement> measurement(Json record) const override
    {
        const Json task = record["i"][0];
        return task[0].isString() ? Tvm::readResult(record["r"], task[0].hash(task[1].hash()))
                                  : std::nullopt;
    }

    Json target(Json record) const override { return record["i"][0][1]; }

    // A task is a fused group with no operator, stride or padding in its key, so it stays opaque.
    Workload workload(Json record) const override
    {
        const Key key(record);
        return Workloads::opaque(key.name + ' ' + key.arguments
                                 + (key.hash.isEmpty() ? QString() : " #" + key.hash));
    }

    void describe(Json record, Layer &layer) const override
    {
        const Key key(record);
        layer.name = (key.name + ' ' + key.arguments).trimmed();
        layer.type = key.name;
        layer.inputs = key.tensors;
        if (!layer.inputs.isEmpty())
            layer.outputs = {layer.inputs.takeLast()};
        for (const Json &step : record["i"][1][1].elements())
            layer.details += Detail{Tr::tr("Tuning configuration"),
                                    QString::number(layer.details.size() + 1), step.text()};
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
        return {"ansor", tr("TVM auto_scheduler (Ansor) tuning log")};
    }

    Match probe(QByteArrayView head) const override
    {
        return anyJsonLine(head, isRecord) ? Match::Certain : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        Tvm::readTuningLog(context.input(), builder, Records());
    }
};

} // namespace Layerscope::Ansor

#include "ansorparser.moc"
