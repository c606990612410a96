#include "appendedruns.h"
#include "consoletext.h"
#include "kerneltable.h"
#include "linereader.h"
#include "pages.h"
#include "parserplugin.h"
#include "quantity.h"
#include "timelinesummary.h"
#include "vendorexport.h"

namespace Layerscope::Ncu {
namespace {

bool isReport(QByteArrayView head)
{
    return head.startsWith(QByteArrayView("NVR", 4));
}

const VendorExport exporter{
    .program = "ncu",
    .arguments = {"--import", "report.ncu-rep", "--csv", "--page", "raw", "--print-units", "base"},
    .reportName = "report.ncu-rep",
    .exportName = "export.csv",
    .printsExport = true};

// Launches of one kernel, with one grid and in one range, are a row.
class Kernels
{
public:
    explicit Kernels(Input &input)
        : m_input(input)
    {}

    void add(const Launch &launch)
    {
        const auto timeS = launch.timeS();
        if (!timeS || !isPlausibleTime(*timeS)) {
            m_input.reportLoss(Tr::tr("the launch has no time, and was skipped"), launch.place);
            return;
        }
        const MeasuredCost cost = launch.cost();
        const QStringList key = {launch.kernel, launch.range, launch.shape.grid,
                                 launch.shape.block};
        if (!m_positions.contains(key)) {
            m_input.checkLayerCount(std::ssize(m_rows) + 1);
            m_positions[key] = m_rows.size();
            LaunchShape shape = launch.shape;
            shape.occupancy = launch.occupancy();
            const EventLabel label = labelOfKernel(launch.kernel, launch.range, shape);
            Layer &layer = m_rows.emplace_back(Row{{label}, layerOfKernel(label)}).layer;
            layer.module = launch.range;
            layer.details = launch.utilization();
            layer.place = launch.place;
            layer.arithmetic = launch.arithmetic();
        }
        Row &row = m_rows[m_positions[key]];
        const auto calls = double(launch.calls);
        const auto addCalls = [&](std::optional<double> &sum, std::optional<double> each) {
            // The cost of some launches, over the time of all, would be too low a rate.
            const bool isKnown = each && (sum || row.total.calls == 0);
            sum = isKnown ? std::optional(sum.value_or(0) + *each * calls) : std::nullopt;
        };
        addCalls(row.cost.flops, cost.flops);
        addCalls(row.cost.bytes, cost.bytes);
        row.cost.dataType = cost.dataType;
        row.total += {.calls = launch.calls,
                      .timeS = *timeS * calls,
                      .deviationsS2 = launch.calls == 1 ? 0 : qQNaN(),
                      .shortestS = launch.shortestS().value_or(*timeS),
                      .longestS = launch.longestS().value_or(*timeS)};
        if (m_device.isEmpty())
            m_device = launch.device;
    }

    void finish(ParseContext &context, AppendedRuns &runs, Recorded &recorded) &&
    {
        if (m_rows.empty())
            return;
        KernelTable table;
        qint64 uncounted = 0;
        for (Row &row : m_rows) {
            if (row.cost.flops || row.cost.bytes)
                row.layer.measured = std::make_shared<const MeasuredCost>(row.cost);
            uncounted += row.cost.flops ? 0 : 1;
            table.add(std::move(row.total), std::move(row.layer));
        }
        Run &run = runs.add({});
        run.conditions.set(Condition::Device, m_device);
        run.conditions.set(Condition::Clock, replayClock);
        run.notes += Tr::tr("Each kernel was replayed alone, by default with flushed caches and at "
                            "base clocks. Any FLOPs and bytes are measured, not nominal.");
        if (uncounted > 0 && uncounted < std::ssize(m_rows))
            run.notes +=
                Tr::tr("The counters miss tensor cores, so the FLOPs of %Ln row(s) are unknown.",
                       nullptr, uncounted);
        std::move(table).finish(run, context.iterations());
        run.timelineSummary->countIn(recorded);
    }

private:
    struct Row
    {
        KernelTotal total;
        Layer layer;
        MeasuredCost cost;
    };

    Input &m_input;
    std::vector<Row> m_rows;
    QHash<QStringList, size_t> m_positions;
    QString m_device;
};

void readRuns(Input &input, ParseContext &context, ProfileBuilder &builder)
{
    AppendedRuns runs(builder);
    std::optional<Kernels> kernels(input);
    bool hasLaunches = false;
    const auto take = [&](const Launch &launch) {
        hasLaunches = true;
        kernels->add(launch);
    };
    const auto endRecording = [&] {
        std::move(*kernels).finish(context, runs, builder.recorded());
        kernels.emplace(input);
    };
    readLaunches(input, {take, endRecording});
    endRecording();
    if (builder.runCount() == 0)
        throw ParseError(hasLaunches
                             ? Tr::tr("no kernel has a time; record with “ncu --metrics "
                                      "gpu__time_duration.sum”, or with a set")
                             : Tr::tr("there are no kernels; if ncu wrote a report, open that"));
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
        return {"ncu", tr("Nsight Compute: console text, CSV, or a report if ncu is installed")};
    }

    Match probe(QByteArrayView head) const override
    {
        LineSplitter lines(head);
        while (const auto line = lines.next()) {
            if (isHeader(line->bytes))
                return Match::Certain;
        }
        // The program's own output may come first, and be long.
        if (head.contains("==PROF== ") || hasConsoleLaunch(head))
            return Match::Likely;
        return isReport(head) ? exporter.match() : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        Input &input = context.input();
        const auto read = [&](Input &text) { readRuns(text, context, builder); };
        if (!isReport(input.head()))
            read(input);
        else if (!exporter.read(input, read))
            throw ParseError(tr("Nsight Compute’s own report cannot be read without ncu on the "
                                "PATH; export it with “ncu "
                                "--import %1 --csv --page raw”")
                                 .arg(context.fileName()));
    }
};

} // namespace Layerscope::Ncu

#include "ncuparser.moc"
