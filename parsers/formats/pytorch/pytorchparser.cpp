#include "jsondocument.h"
#include "layerdescriber.h"
#include "parserplugin.h"
#include "rankorder.h"
#include "timelinesummary.h"
#include "translation.h"

namespace Layerscope::PyTorch {
namespace {

Run &addRunOf(ProcessTrace process, const Metadata &metadata, ParseContext &context,
              ProfileBuilder &builder)
{
    LayerDescriber describer(std::move(process.sources), builder, process.hasGpuWork);
    TraceFacts &facts = process.trace.facts();
    facts.describeLayer = [&](const LayerCall &call, Layer &layer) {
        describer.describe(call, layer);
    };
    facts.computeTheSame = std::bind_front(&LayerDescriber::computeTheSame, &describer);
    Run &run = context.addTrace(std::move(process.trace), builder);
    describer.describe(run);
    if (process.hasGpuRanges)
        run.conditions.set(Condition::Clock, deviceClock);
    // The list of devices has every GPU that was present, so only one that did work names the run.
    if (const auto &gpus = run.timelineSummary->gpus; !gpus.empty())
        run.conditions.set(Condition::Device, metadata.gpu(gpus.front().name).name);
    run.variant = QString("process %1").arg(process.id);
    return run;
}

} // namespace

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override { return {"pytorch", tr("PyTorch profiler (Kineto) trace")}; }

    Match probe(QByteArrayView head) const override
    {
        // A user's metadata can push the events out of the head.
        const bool isKineto =
            hasJsonKey(head, "schemaVersion")
            && (hasJsonKey(head, "traceEvents") || hasJsonKey(head, "deviceProperties")
                || hasJsonKey(head, "distributedInfo"));
        const bool hasOperators =
            hasJsonKey(head, "ph")
            && (head.contains("\"cpu_op\"") || head.contains("\"CPU functions\""));
        return isKineto || hasOperators ? Match::Certain : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        auto [metadata, processes] = translate(context.input());
        QList<Run *> runs;
        for (ProcessTrace &process : processes) {
            if (Run &run = addRunOf(std::move(process), metadata, context, builder);
                !run.layers.empty())
                runs += &run;
        }
        numberAsRanks(runs, metadata.ranks);
        if (runs.size() == 1)
            runs[0]->variant =
                metadata.ranks > 0 ? QString("rank %1").arg(*metadata.rank) : QString();
        // A merged file states one rank at most, which is of use if no other process communicates.
        const auto communicates = [&](const Run *run) {
            return runs.size() == 1 || !run->timelineSummary->collectives.empty();
        };
        if (metadata.rank && std::ranges::count_if(runs, communicates) == 1)
            (*std::ranges::find_if(runs, communicates))->rank = {*metadata.rank, metadata.ranks};
    }
};

} // namespace Layerscope::PyTorch

#include "pytorchparser.moc"
