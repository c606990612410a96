#include "modules.h"
#include "operatorevents.h"
#include "parserplugin.h"

namespace Layerscope::Agnitra {
namespace {

// The first of the values that the file has. Every key is optional.
QString firstText(std::initializer_list<Json> values)
{
    const auto *const found = std::ranges::find_if(values, &Json::isString);
    return found == values.end() ? QString() : found->string();
}

Run &addRun(ProfileBuilder &builder, Json root, const QString &variant)
{
    Run &run = builder.addRun(RunKind::Network);
    run.variant = variant;
    const Json environment = root["environment"].isObject() ? root["environment"] : root["meta"];
    run.conditions.set(Condition::Model, root["model"].string());
    run.conditions.set(Condition::Device,
                       firstText({environment["device"], environment["device_name"], root["device"],
                                  root["gpu"]["name"]}));
    run.conditions.set(Condition::Pass, inferencePass, Origin::Inferred);
    run.conditions.set(Condition::Clock, hostClock);
    run.conditions.set(Condition::Precision,
                       canonicalDataType(firstText({root["dtype"], root["model"]["model_dtype"],
                                                    root["model_profile"]["model_dtype"]})));
    run.conditions.set(
        Condition::Runtime,
        ("PyTorch " + firstText({environment["pytorch"], environment["torch_version"]})).trimmed());
    for (const auto &[key, value] : environment.members()) {
        if (!value.isNull())
            run.details += Detail{Tr::tr("Environment"), key, value.text()};
    }
    return run;
}

void addModules(JsonDocument &document, ProfileBuilder &builder, bool hasOtherRuns)
{
    const Json root = document.root();
    Run &run = addRun(builder, root, hasOtherRuns ? "modules" : QString());
    for (const Json &owner : {root, root["model"], root["model_profile"]})
        readModules(owner["layers"], document, run, builder);
    if (!run.layers.empty())
        run.conditions.setBatch(run.layers.front().inputs.value(0).shape.value_or(Shape()).value(0),
                                Origin::Inferred);

    QStringList operators;
    for (const Json &name : root["recorded_operators"].elements())
        operators += name.string();
    if (!operators.isEmpty())
        run.details +=
            Detail{Tr::tr("Environment"), Tr::tr("Recorded operators"), operators.join(", ")};
    const bool isTimed =
        std::ranges::any_of(run.layers, [](const Layer &layer) { return layer.timeS.has_value(); });
    if (isTimed && run.conditions[Condition::Device] != u"CPU")
        run.notes += Tr::tr(
            "The GPU was not synchronised around modules, so their times are mostly launch time.");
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
        return {"agnitra", tr("Agnitra telemetry, result or example file")};
    }

    Match probe(QByteArrayView head) const override
    {
        const auto has = [&](QByteArrayView key) { return hasJsonKey(head, key); };
        const bool isAgnitra = (has("layers") && has("output_shapes"))
                               || (has("events") && has("cuda_time_total")) || has("top_by_time");
        return isAgnitra ? Match::Likely : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        JsonDocument document(context.input());
        const Json root = document.root();
        // Module times and operator times cover the same work, so they must not share a run.
        readEvents(root["events"], document, addRun(builder, root, "operators"));
        readSummary(root["summary"], document, addRun(builder, root, "top operators"));
        addModules(document, builder, root["events"].size() > 0 || root["summary"].isObject());
        Run &training = addRun(builder, root, "top operators in training");
        training.conditions.set(Condition::Pass, trainingPass);
        readSummary(root["training_summary"], document, training);
        readSummary(root["validation_summary"], document,
                    addRun(builder, root, "top operators in validation"));
    }
};

} // namespace Layerscope::Agnitra

#include "agnitraparser.moc"
