#include "parserplugin.h"
#include "processrun.h"
#include "tracedrun.h"

namespace Layerscope::Nsys {
namespace {

bool isReport(QByteArrayView head)
{
    return head.startsWith("NVIDIA Tegra Profiler Report");
}

Recorded countKernels(const Export &recording)
{
    Recorded recorded{.steps = 0, .kernels = 0, .kernelTimeS = 0};
    for (const auto &[id, process] : recording.processes) {
        for (const Work &work : process.work) {
            if (const WorkKind &kind = recording.kinds[work.kind]; !kind.isCopy && !kind.isGraph) {
                ++*recorded.kernels;
                *recorded.kernelTimeS += work.span.seconds();
            }
        }
    }
    return recorded;
}

} // namespace

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override { return {"nsys", tr("Nsight Systems SQLite export")}; }

    Match probe(QByteArrayView head) const override
    {
        if (head.startsWith("SQLite format 3"))
            return head.contains("StringIds") ? Match::Certain : Match::LastResort;
        return isReport(head) ? Match::LastResort : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        if (isReport(context.input().head()))
            throw ParseError(tr("Nsight Systems’ own report cannot be read; export it with “nsys "
                                "export --type sqlite %1”")
                                 .arg(context.fileName()));
        Database database(context.input());
        if (!database.hasTable("StringIds"))
            throw ParseError(tr("this database is no export of Nsight Systems, since it lacks the "
                                "table StringIds"));
        Export recording = readExport(database, context.input());
        if (recording.processes.empty())
            throw ParseError(
                tr("the export has no GPU work; record with “nsys profile --trace=cuda,nvtx”"));
        builder.recorded() = countKernels(recording);

        // Process ids differ from one recording to the next.
        QList<Process *> processes;
        for (auto &[id, process] : recording.processes)
            processes += &process;
        std::ranges::stable_sort(processes, {}, [&](const Process *process) {
            return recording.kinds[process->work.front().kind].device;
        });
        QList<Run *> runs;
        for (Process *process : std::as_const(processes)) {
            Run &run = *runs.emplace_back(&addRunOf(*process, recording, context, builder));
            if (processes.size() > 1)
                run.variant = QString("process %1").arg(runs.size() - 1);
            builder.recorded().steps =
                std::max<qint64>(*builder.recorded().steps, std::ssize(run.timelineSummary->steps));
        }
        numberAsRanks(runs);
    }
};

} // namespace Layerscope::Nsys

#include "nsysparser.moc"
