#include "reportreader.h"

#include "quantity.h"
#include "rankorder.h"
#include "stepchoice.h"
#include "timelinesummary.h"

#include <QRegularExpression>

namespace Layerscope::NsysStats {

ReportReader::ReportReader(ParseContext &context, ProfileBuilder &builder)
    : m_context(context)
    , m_builder(builder)
{}

// A log may hold the reports of several recordings.
void ReportReader::beginTable(const ReportTable &table, Place header)
{
    m_shares = {};
    m_rows = 0;
    const Report report = table.report();
    if (table.holdsGpuTimes() && !table.unknownUnit().isEmpty())
        m_context.input().reportLoss(
            Tr::tr("“%1” is not a known unit of time, so the report was skipped")
                .arg(table.unknownUnit()),
            header);
    if (report == Report::Kernels || (report == Report::Copies && m_kernels.hasCopies()))
        finishKernels();
    else if (report == Report::Trace)
        finishTrace();
    else if (report == Report::Ranges || report == Report::RangeTrace)
        finishRanges();
}

void ReportReader::addRow(const ReportTable &table, const TableRow &row)
{
    const Report report = table.report();
    ++m_rows;
    if (!table.holdsGpuTimes() || !table.unknownUnit().isEmpty())
        return;
    auto add = &ReportReader::addTotal;
    if (report == Report::Trace)
        add = &ReportReader::addEvent;
    else if (report == Report::Ranges || report == Report::RangeTrace)
        add = &ReportReader::addRange;
    if (!table.isWhole(row.cells) || !(this->*add)(table, row))
        m_context.input().reportLoss(Tr::tr("the row is damaged or cut off, and was skipped"),
                                     row.place);
}

void ReportReader::endTable(const ReportTable &table, Place end)
{
    if (!table.holdsGpuTimes())
        ++m_otherReports;
    if (table.holdsGpuTimes() && m_rows == 0)
        m_context.input().reportLoss(Tr::tr("the report has no rows, so the file may be cut off"),
                                     end);
    if (const auto listed = m_shares.listedShare())
        m_context.input().reportLoss(
            Tr::tr("the report lacks rows: those that it has are %1 of its time")
                .arg(formatShare(*listed)),
            end);
}

bool ReportReader::addTotal(const ReportTable &table, const TableRow &row)
{
    const auto timeS = table.seconds(row.cells, "totaltime");
    const auto calls = table.number(row.cells, table.has("instances") ? "instances"
                                               : table.has("count")   ? "count"
                                                                      : "operations");
    if (!timeS || !isPlausibleTime(*timeS) || calls < 1 || calls > 1e12)
        return false;
    m_shares.add(table, row.cells);
    const QString category = table.text(row.cells, "category").toUpper();
    if (category == u"CUDA_API") {
        ++m_hostRows;
        return true;
    }
    if (!category.isEmpty() && category != u"CUDA_KERNEL" && category != u"MEMORY_OPER"
        && table.has("operation")) {
        m_context.input().reportLoss(
            Tr::tr("the category “%1” is not known, so the row was skipped").arg(category),
            row.place);
        return true;
    }
    const QString name = table.text(row.cells, table.has("name") ? "name" : "operation");
    const bool isCopy = table.report() == Report::Copies || category == u"MEMORY_OPER"
                        || name.startsWith(u"[CUDA mem");
    const double meanS = *timeS / *calls;
    const auto figure = [&](const char *key, double otherwise) {
        const auto seconds = table.seconds(row.cells, key);
        return seconds && isPlausibleTime(*seconds) ? *seconds : otherwise;
    };
    const KernelTotal total{.label = isCopy ? labelOfCopy(name) : labelOfKernel(name),
                            .calls = qint64(*calls),
                            .timeS = *timeS,
                            .deviationsS2 = std::pow(figure("stddev", qQNaN()), 2) * (*calls - 1),
                            .shortestS = figure("min", meanS),
                            .longestS = figure("max", meanS)};
    Layer layer = layerOfKernel(total.label);
    layer.place = row.place;
    layer.sourceText = row.text;
    m_kernels.add(total, layer);
    return true;
}

bool ReportReader::addEvent(const ReportTable &table, const TableRow &row)
{
    const auto startS = table.seconds(row.cells, "start");
    const auto lengthS = table.seconds(row.cells, "duration");
    if (!startS || startS > 2e9 || !lengthS || lengthS > 1e5)
        return false;
    const auto text = [&](const char *key) { return table.text(row.cells, key); };
    const QString name = text("name");
    const QString gpu = text("device");
    static const QRegularExpression numbered(R"(^(.*) \((\d+)\)$)");
    const QRegularExpressionMatch parts = numbered.match(gpu);
    if (!parts.hasMatch() && gpu.endsWith(u')'))
        return false;
    const QString number = parts.hasMatch() ? parts.captured(2) : gpu;
    Device &device = m_devices[number];
    device.name = parts.captured(1);

    const bool isCopy = text("grdx").isEmpty();
    const LaunchShape shape{text("grdx") + u'×' + text("grdy") + u'×' + text("grdz"),
                            text("blkx") + u'×' + text("blky") + u'×' + text("blkz")};
    const QString key = name + shape.grid + shape.block;
    if (!device.labels.contains(key))
        device.labels[key] =
            device.trace.addLabel(isCopy ? labelOfCopy(name) : labelOfKernel(name, {}, shape));
    const qint64 startNs = qRound64(*startS * 1e9);
    device.trace.add(device.trace.stream(number, text("strm")), device.labels[key],
                     {startNs, startNs + qRound64(*lengthS * 1e9)},
                     {.line = quint32(row.place.line)});
    return true;
}

bool ReportReader::addRange(const ReportTable &table, const TableRow &row)
{
    static const QRegularExpression extras(R"(^(TensorRT|NCCL)?:(?!:)|, (seq|op_id) = \d+)");
    const auto timeS = table.seconds(row.cells, "projected");
    const auto calls = table.has("instances") ? table.number(row.cells, "instances") : 1;
    const auto level = table.number(row.cells, "lvl");
    if (!timeS || !calls || (table.has("lvl") && (!level || level > 1000)))
        return false;
    const QString name =
        table.text(row.cells, table.has("range") ? "range" : "name").remove(extras);
    const std::pair key(name, qRound(level.value_or(0)));
    if (!m_rangesByName.contains(key)) {
        m_rangesByName[key] = m_ranges.size();
        m_ranges.push_back(
            {{.name = name,
              .role = name.startsWith(u"Reformatting CopyNode") ? Role::Conversion : Role::Operator,
              .place = row.place,
              .sourceText = row.text},
             level ? std::optional(key.second) : std::nullopt});
    }
    Layer &layer = m_ranges[m_rangesByName[key]].layer;
    addKnown(layer.timeS, timeS);
    addKnown(layer.calls, calls);
    return true;
}

Run &ReportReader::addRun(const QString &variant)
{
    Run &run = m_builder.addRun(RunKind::Network);
    run.conditions.set(Condition::Clock, deviceClock);
    m_runs.emplace_back(&run, variant);
    return run;
}

void ReportReader::finishKernels()
{
    if (m_kernels.isEmpty())
        return;
    Run &run = addRun("kernels");
    std::exchange(m_kernels, {}).finish(run, m_context.iterations());
    run.timelineSummary->countIn(m_summed);
}

void ReportReader::finishTrace()
{
    QList<Run *> runs;
    for (auto &[number, device] : std::exchange(m_devices, {})) {
        Run &run = *runs.emplace_back(&m_context.addTrace(std::move(device.trace), m_builder));
        run.conditions.set(Condition::Device, device.name);
        m_runs.emplace_back(&run, "trace of GPU " + number);
    }
    numberAsRanks(runs);
}

// Ranges lie within each other, so only those of one level add up.
void ReportReader::finishRanges()
{
    std::vector<Range> ranges = std::exchange(m_ranges, {});
    m_rangesByName.clear();
    if (ranges.empty())
        return;
    QMap<int, double> levelsS;
    double engineCalls = 0;
    for (const Range &range : ranges) {
        levelsS[range.level.value_or(0)] += *range.layer.timeS;
        engineCalls += range.layer.name.startsWith(u"ExecutionContext::e") ? *range.layer.calls : 0;
    }
    int level = levelsS.firstKey();
    while (levelsS.value(level + 1) >= 0.8 * levelsS.first() && levelsS.contains(level + 1))
        ++level;

    Run &run = addRun("ranges");
    const double iterations =
        std::max<double>(engineCalls > 0 ? engineCalls : m_context.iterations(), 1);
    if (engineCalls == 0)
        run.notes += wholeRecordingNote(m_context.iterations());
    for (Range &range : ranges) {
        if (range.level.value_or(level) != level)
            continue;
        Layer &layer = run.layers.emplace_back(std::move(range.layer));
        *layer.timeS /= iterations;
        *layer.calls /= iterations;
        if (!range.level)
            layer.statedInclusiveS = std::exchange(layer.timeS, {});
    }
    if (level != levelsS.firstKey())
        run.statedTimeS = levelsS.first() / iterations;
    run.notes +=
        Tr::tr("A range’s time runs from its first GPU operation to its last, with the gaps.");
    if (levelsS.size() > 1)
        run.notes +=
            Tr::tr("Only the ranges at depth %1 are listed, since the others repeat their time.")
                .arg(level);
}

void ReportReader::finish()
{
    finishKernels();
    finishTrace();
    finishRanges();
    // A trace report repeats the kernels of a summary.
    if (m_summed.kernels)
        m_builder.recorded() = m_summed;
    QStringList skipped;
    if (m_otherReports > 0)
        skipped += Tr::tr("%Ln report(s)", nullptr, m_otherReports);
    if (m_hostRows > 0)
        skipped += Tr::tr("%Ln row(s)", nullptr, m_hostRows);
    QHash<QString, int> seen;
    for (const auto &[run, variant] : std::as_const(m_runs)) {
        if (!skipped.isEmpty())
            run->notes +=
                Tr::tr(
                    "These reports were left out, since they do not give the GPU’s own times: %1.")
                    .arg(skipped.join(", "));
        if (const int earlier = seen[variant]++; m_runs.size() > 1)
            run->variant = earlier == 0 ? variant : variant + ' ' + QString::number(earlier + 1);
    }
}

} // namespace Layerscope::NsysStats
