#include "appendedruns.h"
#include "consolelog.h"
#include "layerinfo.h"
#include "parserplugin.h"

#include <QDir>
#include <QRegularExpression>

namespace Layerscope::TensorRt {
namespace {

bool isLayerInfo(QByteArrayView head)
{
    return hasJsonKey(head, "Layers") && !hasJsonKey(head, "averageMs");
}

std::vector<Layer> readTimes(JsonDocument &document, Input &input)
{
    const auto count = document.root()[0]["count"].integer();
    std::vector<Layer> layers;
    for (const Json &entry : wholeObjects(document.root())) {
        if (!entry["name"].isString())
            continue;
        Layer &layer = layers.emplace_back(layerNamed(entry["name"].string()));
        layer.place = document.locate(layer.name);
        layer.sourceText = excerpt(entry);
        layer.samples = count > 0 ? count : std::nullopt;
        if (const double seconds = entry["averageMs"].number().value_or(-1) / 1000;
            isPlausibleTime(seconds))
            layer.timeS = seconds;
        else
            input.reportLoss(Tr::tr("the time is impossible; the layer is kept without one"),
                             layer.place);
    }
    if (layers.empty() && document.isWhole())
        input.reportLoss(
            Tr::tr("trtexec reported no layers; run it with --dumpProfile --separateProfileRun"));
    return layers;
}

// Joins by name and occurrence. Returns false, and changes nothing, if it is another engine's.
bool join(std::vector<Layer> &timed, const std::vector<Layer> &described)
{
    QHash<QString, QList<const Layer *>> byName;
    for (const Layer &layer : described)
        byName[layer.name] += &layer;
    const auto known = std::ranges::count_if(
        timed, [&](const Layer &layer) { return byName.contains(layer.name); });
    if (10 * known < 9 * std::ssize(timed))
        return false;
    for (Layer &layer : timed) {
        if (QList<const Layer *> &same = byName[layer.name]; !same.isEmpty()) {
            Layer full = *same.takeFirst();
            full.timeS = layer.timeS;
            full.samples = layer.samples;
            full.place = layer.place;
            full.sourceText = layer.sourceText;
            layer = std::move(full);
        }
    }
    return true;
}

// Engines of one network can have all their names in common, so the file names must agree too.
bool belongsToAnotherProfile(const QString &layerInfo, const QString &profile)
{
    static const QRegularExpression part("graph|layer_?info|layers?",
                                         QRegularExpression::CaseInsensitiveOption);
    const QFileInfo file(layerInfo);
    const QFileInfo own(file.dir(), file.fileName().replace(part, "profile"));
    return own.exists() && own != file && own != QFileInfo(profile);
}

// Adds what the files beside the profile know.
Run completed(Run run, ParseContext &context, ProfileBuilder &builder)
{
    const QString name = context.fileName();
    const QString pattern = name.contains("profile") ? QString(name).replace("profile", "*")
                                                     : name.section(u'.', 0, 0) + '*';
    context.findCompanion({pattern}, [&](Input &other) {
        if (!isLayerInfo(other.head())
            || belongsToAnotherProfile(other.path(), context.input().path()))
            return false;
        JsonDocument document(other);
        Run described = readLayerInfo(document, builder);
        if (!join(run.layers, described.layers))
            return false;
        run.notes = described.notes;
        for (const Condition condition : {Condition::Batch, Condition::Precision}) {
            if (!described.conditions[condition].isEmpty())
                run.conditions.set(condition, described.conditions[condition], Origin::Inferred);
        }
        return true;
    });

    // Engine Explorer's scripts write this file; trtexec itself names no GPU.
    const QString metadata = name.section(u'.', 0, -2) + ".metadata.json";
    context.findCompanion({metadata}, [&](Input &other) {
        if (QFileInfo(other.path()).fileName() == metadata)
            run.conditions.set(
                Condition::Device,
                JsonDocument(other).root()["device_information"]["Selected Device"].string());
        return QFileInfo(other.path()).fileName() == metadata
               && !run.conditions[Condition::Device].isEmpty();
    });
    run.conditions.set(Condition::Clock, deviceClock);
    run.notes += Tr::tr(
        "Profiling synchronises after each layer, so the sum is more than the engine’s latency.");
    if (!run.layers.empty() && run.layers.front().samples == 1)
        run.notes += Tr::tr("Each time is a single sample.");
    return run;
}

} // namespace

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override
    {
        return {"tensorrt", tr("TensorRT trtexec profile, console log or layer information")};
    }

    Match probe(QByteArrayView head) const override
    {
        if (isConsoleLog(head))
            return Match::Likely;
        const bool isEmptyProfile = head.size() < 40 && hasJsonKey(head, "count");
        const bool isTimes = hasJsonKey(head, "computeMs") && hasJsonKey(head, "latencyMs");
        return hasJsonKey(head, "averageMs") || isLayerInfo(head) || isEmptyProfile || isTimes
                   ? Match::Likely
                   : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        Input &input = context.input();
        AppendedRuns runs(builder);
        const auto add = [&](Run run) {
            run.conditions.set(Condition::Pass, inferencePass);
            run.conditions.set(Condition::Runtime, "TensorRT");
            runs.add(std::move(run));
        };
        if (isConsoleLog(input.head()) && !hasJsonKey(input.head(), "averageMs")) {
            for (Run &run : readConsoleLog(input))
                add(run.isWholeNetwork() ? std::move(run)
                                         : completed(std::move(run), context, builder));
        } else if (hasJsonKey(input.head(), "latencyMs")) {
            throw ParseError(tr("this file of --exportTimes has no layers; open the one that "
                                "--exportProfile writes"));
        } else if (isLayerInfo(input.head())) {
            JsonDocument::forEach(
                input, [&](JsonDocument &document) { add(readLayerInfo(document, builder)); });
        } else {
            JsonDocument::forEach(input, [&](JsonDocument &document) {
                add(completed({.layers = readTimes(document, input)}, context, builder));
            });
        }
    }
};

} // namespace Layerscope::TensorRt

#include "tensorrtparser.moc"
