#include "export.h"
#include "parserplugin.h"
#include "rankorder.h"
#include "vendorexport.h"

namespace Layerscope::Nsys {
namespace {

bool isReport(QByteArrayView head)
{
    return head.startsWith("NVIDIA Tegra Profiler Report");
}

const VendorExport exporter{
    .program = "nsys",
    .arguments = {"export", "--type", "sqlite", "--output", "export.sqlite", "report.nsys-rep"},
    .reportName = "report.nsys-rep",
    .exportName = "export.sqlite"};

Run &addRunOf(Process &process, ParseContext &context, ProfileBuilder &builder)
{
    QString runtime;
    process.trace.facts().describeLayer = [&](const LayerCall &call, Layer &layer) {
        if (call.isKernel)
            return;
        const RangeName &range = process.ranges.at(call.events.front().label);
        for (const Shape &shape : range.sizes) {
            if (!shape.isEmpty())
                layer.inputs += Tensor{.shape = shape};
        }
        layer.workload = builder.intern(range.workload(call.longestKernel));
        runtime = range.isOfEngine ? "TensorRT" : "PyTorch";
        if (range.isOfEngine) {
            const bool converts = layer.name.startsWith(u"Reformatting CopyNode");
            layer.type = converts ? "Reformat" : QString();
            layer.role = converts ? Role::Conversion : Role::Operator;
        }
    };
    Run &run = context.addTrace(std::move(process.trace), builder);
    run.conditions.set(Condition::Runtime, runtime, Origin::Inferred);
    if (runtime == u"TensorRT")
        run.conditions.set(Condition::Pass, inferencePass);
    if (process.hasWholeGraphs)
        run.notes += Tr::tr("A CUDA graph is one row, since its kernels were not recorded; "
                            "--cuda-graph-trace=node records them.");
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
        return {"nsys", tr("Nsight Systems: an SQLite export, or a report if nsys is installed")};
    }

    Match probe(QByteArrayView head) const override
    {
        if (head.startsWith("SQLite format 3"))
            return head.contains("StringIds") ? Match::Certain : Match::LastResort;
        return isReport(head) ? exporter.match() : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        Export recording;
        const auto read = [&](Input &database) { recording = readExport(database); };
        if (!isReport(context.input().head()))
            read(context.input());
        else if (!exporter.read(context.input(), read))
            throw ParseError(tr("Nsight Systems’ own report cannot be read without nsys on the "
                                "PATH; export it with “nsys "
                                "export --type sqlite %1”")
                                 .arg(context.fileName()));
        if (recording.processes.empty())
            throw ParseError(
                tr("the export has no GPU work; record with “nsys profile --trace=cuda,nvtx”"));

        // Process ids differ from one recording to the next.
        std::ranges::stable_sort(recording.processes, {}, &Process::device);
        QList<Run *> runs;
        for (Process &process : recording.processes) {
            Run &run = *runs.emplace_back(&addRunOf(process, context, builder));
            run.conditions.set(Condition::Device, recording.deviceNames.value(process.device));
            if (recording.processes.size() > 1)
                run.variant = QString("process %1").arg(runs.size() - 1);
        }
        numberAsRanks(runs);
    }
};

} // namespace Layerscope::Nsys

#include "nsysparser.moc"
