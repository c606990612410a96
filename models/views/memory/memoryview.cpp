#include "memoryview.h"

#include "colors.h"
#include "columnsmodel.h"
#include "memorywording.h"
#include "notices.h"
#include "timelinesummary.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct MemoryOptions
{
    QString device; // Empty for the one that holds most.
};

struct DeviceRow
{
    RunView run;
    const MemoryUse *use;
};

struct HoldingRow
{
    QString name;
    double bytes = 0;
    std::optional<qint64> blocks;
    LayerSet layers;
    QString module;
};

bool haveMemory(const RunViews &runs)
{
    return std::ranges::any_of(
        runs, [](const RunView &run) { return run.trace() && !run.trace()->memory.empty(); });
}

LayerSet layersOfOwner(const RunView &run, int layer)
{
    return {run.id, layer < 0 ? QList<int>() : QList{layer}};
}

std::shared_ptr<ColumnsModel> holdingsTable(const std::optional<DeviceRow> &shown)
{
    std::vector<HoldingRow> found;
    if (shown && shown->use->holdings) {
        const auto &[run, use] = *shown;
        double earlierBytes = use->peakBytes;
        for (const auto &[owner, bytes, blocks] : *use->holdings) {
            const QString name = ownerName(run, owner);
            found.push_back({name.isEmpty() ? Tr::tr("(outside any operator)") : name, bytes,
                             blocks, layersOfOwner(run, owner.layer),
                             owner.layer < 0 ? QString() : run.layers()[owner.layer].module});
            earlierBytes -= bytes;
        }
        if (earlierBytes > 0)
            found.push_back({Tr::tr("(before the recording, such as weights)"),
                             earlierBytes,
                             std::nullopt,
                             {run.id}});
    }
    const SharedRows rows(std::move(found));
    const double peakBytes = shown ? shown->use->peakBytes : 0;
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        .caption = {.headline = Tr::tr("Alive at the peak of %1:")
                                    .arg(shown ? shown->use->device : QString())},
        .key = "alive",
        .columns = {{"name", Tr::tr("Allocated by"), Unit::None,
                     Tr::tr("The layer, or else what was open on that thread"),
                     rows.cells(&HoldingRow::name)},
                    {"bytes", Tr::tr("Size"), Unit::Bytes,
                     Tr::tr("Of its blocks that were alive at the peak"),
                     rows.cells(&HoldingRow::bytes)},
                    {"share", Tr::tr("Share"), Unit::Share, Tr::tr("Of the peak"),
                     rows.cells([=](const HoldingRow &row) {
                         return peakBytes > 0 ? Cell(row.bytes / peakBytes) : Cell();
                     }),
                     Visibility::Shown, true},
                    {"blocks", Tr::tr("Blocks"), Unit::Count,
                     Tr::tr("How many allocations those are"), rows.cells(&HoldingRow::blocks)},
                    {"module", Tr::tr("Module"), Unit::None,
                     Tr::tr("The path of the layer’s module"), rows.cells(&HoldingRow::module),
                     Visibility::Optional}},
        .rows = rows.size(),
        .largestFirstKey = "bytes",
        .layersOf = [=](int row) { return rows(row).layers; }});
}

QList<Column> deviceColumns(const SharedRows<DeviceRow> &rows)
{
    const auto ofUse = [&](auto get) {
        return rows.cells([=](const DeviceRow &row) { return std::invoke(get, *row.use); });
    };
    return {
        {"device", Tr::tr("Device"), Unit::None, Tr::tr("As the framework names it"),
         ofUse(&MemoryUse::device)},
        {"peak_allocated_bytes", Tr::tr("Peak"), Unit::Bytes,
         Tr::tr("The most that was allocated at once"),
         ofUse([](const MemoryUse &use) { return use.isGrowth ? Cell() : Cell(use.peakBytes); })},
        {"peak_reserved_bytes", Tr::tr("Reserved"), Unit::Bytes,
         Tr::tr("The most that the allocator held, used or not"),
         ofUse(&MemoryUse::peakReservedBytes)},
        {"peak_growth_bytes", Tr::tr("Growth"), Unit::Bytes,
         Tr::tr("The peak, less what was allocated when the recording began"),
         ofUse([](const MemoryUse &use) { return std::max(use.peakBytes - use.startBytes, 0.0); })},
        {"capacity_bytes", Tr::tr("Capacity"), Unit::Bytes, Tr::tr("All of the device’s memory"),
         ofUse(&MemoryUse::capacityBytes)},
        {"peak_layer", Tr::tr("Peaks in"), Unit::None, Tr::tr("The layer that ran then"),
         rows.cells([](const DeviceRow &row) { return ownerName(row.run, row.use->peakOwner); })},
        {"peak_at_s", Tr::tr("At"), Unit::Seconds, Tr::tr("Since the recording began"),
         rows.cells([](const DeviceRow &row) {
             return TimeSpan{row.run.trace()->span.startNs, row.use->peakNs}.seconds();
         }),
         Visibility::Optional},
        {"run",
         Tr::tr("Run"),
         Unit::None,
         {},
         rows.cells([](const DeviceRow &row) { return row.run.label; }),
         Visibility::FilesOnly}};
}

ChartSpec memoryChart(const Caption &caption, const RunViews &runs,
                      const std::vector<DeviceRow> &devices)
{
    ChartSpec spec{caption,
                   {Tr::tr("Time since the recording began"), Unit::Seconds},
                   {Tr::tr("Memory"), Unit::Bytes}};
    for (const auto &[run, use] : runs.size() == 1 ? devices : std::vector<DeviceRow>()) {
        const QColor color = categoryColor(int(use - run.trace()->memory.data()));
        const auto at = [&run = run](qint64 timeNs) {
            return TimeSpan{run.trace()->span.startNs, timeNs}.seconds();
        };
        ChartSeries allocated{
            (use->isGrowth ? Tr::tr("%1, growth") : Tr::tr("%1, allocated")).arg(use->device),
            ChartSeries::Steps, color};
        ChartSeries reserved{Tr::tr("%1, reserved").arg(use->device), ChartSeries::Steps,
                             mixed(color, Qt::lightGray, 0.65)};
        allocated.points += ChartPoint{0, use->startBytes};
        for (const MemoryUse::Sample &sample : use->samples) {
            const QString name =
                sample.layer < 0 ? QString() : '\n' + run.layers()[sample.layer].name;
            allocated.points += ChartPoint{at(sample.timeNs),
                                           sample.allocatedBytes,
                                           formatBytes(sample.allocatedBytes) + name,
                                           {},
                                           layersOfOwner(run, sample.layer)};
            if (use->peakReservedBytes
                && (reserved.points.isEmpty() || reserved.points.last().y != sample.reservedBytes))
                reserved.points += ChartPoint{at(sample.timeNs), sample.reservedBytes};
        }
        for (ChartSeries *series : {&reserved, &allocated}) {
            if (series->points.isEmpty())
                continue;
            series->points += ChartPoint{run.trace()->span.seconds(), series->points.last().y};
            spec.series += *series;
        }
        // Such a peak lies on the axis, where its mark would only distract.
        if (use->peakBytes < 0.01 * run.trace()->memory.front().peakBytes)
            continue;
        const QString peak =
            (formatBytes(use->peakBytes) + " · " + shortened(ownerName(run, use->peakOwner), 40))
                .trimmed();
        spec.series += ChartSeries{{},
                                   ChartSeries::Points,
                                   color,
                                   {{.x = at(use->peakNs),
                                     .y = use->peakBytes,
                                     .toolTip = peak,
                                     .label = peak.endsWith(u'·') ? peak.chopped(2) : peak,
                                     .layers = layersOfOwner(run, use->peakOwner.layer),
                                     .accent = ChartPoint::Accent::Best}}};
    }
    return spec;
}

Caption memoryCaption(const RunViews &runs, const std::optional<DeviceRow> &shown)
{
    Caption caption{.headline = Tr::tr("This run has no memory events; record it with "
                                       "torch.profiler.profile(profile_memory=True)."),
                    .sources = sourceFiles(runs)};
    if (!shown)
        return caption;
    const auto &[run, use] = *shown;
    caption.title = Tr::tr("Memory: %1").arg(run.label);
    caption.headline = describeMemory(run, *use);
    if (use->isGrowth)
        caption.notices += Tr::tr(
            "The file has no totals, so what was allocated before the recording is not included.");
    else if (use->device == u"cpu")
        caption.notices += Tr::tr("On the host, only tensors allocated while recording count.");
    if (run.trace()->memory.front().device == u"cpu" && !run.trace()->gpus.empty())
        caption.notices += Tr::tr("The GPU’s memory was not recorded.");
    if (!run.profile->isComplete())
        caption.notices += sourceNotices({run});
    return caption;
}

Answer answerMemory(const Subject &subject, const MemoryOptions &options,
                    const std::stop_token &stop)
{
    throwIfStopped(stop);
    const RunViews runs = subject.currentOrAll();
    std::vector<DeviceRow> devices;
    for (const RunView &run : runs) {
        for (size_t index = 0; run.trace() && index < run.trace()->memory.size(); ++index)
            devices.push_back({run, &run.trace()->memory[index]});
    }
    Answer answer;
    const SharedRows rows(devices);
    const auto isOther = [&](const DeviceRow &row) {
        return !row.use->device.contains(options.device.trimmed(), Qt::CaseInsensitive);
    };
    if (!devices.empty() && std::ranges::all_of(devices, isOther))
        answer.applied["device"] = {
            .value = options.device,
            .objection = Tr::tr("no memory of “%1” was recorded").arg(options.device)};
    else
        std::erase_if(devices, isOther);
    const auto shown = devices.empty() ? std::nullopt : std::optional(devices.front());
    const Caption caption = memoryCaption(runs, shown);
    const auto holdings = holdingsTable(shown);
    const auto table = std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        caption,
        "devices",
        deviceColumns(rows),
        rows.size(),
        {},
        [=](int row) { return layersOfOwner(rows(row).run, rows(row).use->peakOwner.layer); },
        [=] { return holdings->content(); }});
    const bool hasHoldings = holdings->rowCount() > 0;
    answer.tables = {{"main", Tr::tr("Devices"), table},
                     {"alive", hasHoldings ? Tr::tr("Alive at the peak") : QString(), holdings,
                      Answer::Table::InText::After}};
    answer.chart = [=] { return memoryChart(caption, runs, devices); };
    answer.frontTable = hasHoldings ? "alive" : "main";
    answer.isWorthReporting = shown.has_value();
    return answer;
}

} // namespace

View memoryView()
{
    View view{.name = "memory",
              .title = Tr::tr("Memory"),
              .purpose = Tr::tr("Show memory over time, its peak, and what was alive then."),
              .takes = View::Takes::CurrentRun,
              .fits = haveMemory,
              .tableFlags = {{"alive", {}, Tr::tr("List only what was alive at the peak.")}},
              .sections = eachRunAlone};
    const Option device{
        .key = "device",
        .title = Tr::tr("Device, such as cpu"),
        .flag = {"device", "NAME",
                 Tr::tr("For memory: the device to describe, such as cpu or cuda:1.")}};
    view.controls = {{"device"}};
    view.define(answerMemory, {{&MemoryOptions::device, device}});
    return view;
}

} // namespace Layerscope
