#include "kernelsview.h"

#include "kerneltable.h"
#include "notices.h"
#include "textfilter.h"
#include "timelinesummary.h"
#include "tr.h"
#include "tracecolors.h"

namespace Layerscope {
namespace {

struct KernelsOptions
{
    KernelRows chart = KernelRows::ByName;
    QString filter;
};

bool haveKernels(const RunViews &runs)
{
    return std::ranges::any_of(runs, [](const RunView &run) { return !run.kernels().empty(); });
}

double timeOf(const RunView &run, EventKind kind)
{
    double timeS = 0;
    for (const KernelTotal &total : run.kernels())
        timeS += total.label.kind == kind ? total.timeS : 0;
    return timeS;
}

void addRows(std::vector<KernelRow> &rows, const std::vector<KernelGroup> &groups,
             const RunView &run)
{
    const double allS = groups.empty() ? 0 : timeOf(run, EventKind::Kernel);
    for (const KernelGroup &group : groups)
        rows.push_back({group, run.id, run.label, allS > 0 ? group.total.timeS / allS : 0});
}

Caption kernelsCaption(const RunViews &runs, const std::vector<KernelRow> &kernels,
                       const std::vector<KernelRow> &categories, const TextFilter &filter)
{
    Caption caption{.notices = sourceNotices(runs), .sources = sourceFiles(runs)};
    if (!haveKernels(runs) || kernels.empty()) {
        caption.headline =
            haveKernels(runs) && !filter.isEmpty()
                ? Tr::tr("No kernel matches the filter.")
                : Tr::tr("Kernels need a trace that recorded the GPU, or an Nsight report.");
        return caption;
    }
    if (runs.size() > 1) {
        caption.headline = Tr::tr("%Ln run(s).", nullptr, runs.size());
        return caption;
    }
    QStringList shares;
    for (const KernelRow &category : categories) {
        if (shares.isEmpty() || (shares.size() < 3 && category.share >= 0.05))
            shares += formatShare(category.share) + ' ' + category.name;
    }
    const KernelRow &top = kernels.front();
    caption.title = Tr::tr("Kernels: %1").arg(runs.first().label);
    caption.headline = Tr::tr("Of %1 in kernels, %2. %3 takes the most: %4 in %5.")
                           .arg(formatTime(timeOf(runs.first(), EventKind::Kernel)), listed(shares),
                                shortened(top.shortName, 60), formatShare(top.share),
                                Tr::tr("%Ln call(s)", nullptr, top.total.calls));
    QStringList notices = {
        Tr::tr("Times are for the whole recording, and kernels that overlap each count in full.")};
    if (const double copiesS = timeOf(runs.first(), EventKind::Copy); copiesS > 0)
        notices += Tr::tr("Copies and fills take another %1.").arg(formatTime(copiesS));
    if (!filter.isEmpty())
        notices += Tr::tr("Filtered by “%1”; shares are of all kernels.").arg(filter.text());
    // The run's other notes are about its layers, and so about steps that count here anyway.
    if (runs.first().trace() && runs.first().profile->isComplete()
        && runs.first().run->caveat != Caveat::LostKernels)
        caption.notices.clear();
    caption.notices = notices + caption.notices;
    return caption;
}

ChartSpec kernelsChart(const Caption &caption, const SharedRows<KernelRow> &rows, KernelRows kind)
{
    ChartSpec spec{caption, {Tr::tr("Time in the whole recording"), Unit::Seconds}};
    spec.y.allCategories = rows.size();
    QHash<int, qsizetype> seriesOfCategory;
    for (int index = 0; index < std::min(rows.size(), mostCategories); ++index) {
        const KernelRow &row = rows(index);
        if (!seriesOfCategory.contains(int(row.category))) {
            seriesOfCategory[int(row.category)] = spec.series.size();
            spec.series +=
                ChartSeries{kind == KernelRows::ByName ? categoryKey(row.category) : QString(),
                            ChartSeries::Bars, kernelColor(row.category)};
        }
        const QString label = formatTime(row.total.timeS) + " · " + formatShare(row.share);
        spec.series[seriesOfCategory[int(row.category)]].points +=
            ChartPoint{.x = row.total.timeS,
                       .y = double(index),
                       .toolTip = shortened(row.name, 400) + '\n' + label,
                       .label = label,
                       .layers = {row.run, row.total.layers, row.total.longest},
                       .row = kind == KernelRows::ByName ? index : -1};
        spec.y.categories += row.shortName;
    }
    return spec;
}

Answer answerKernels(const Subject &subject, const KernelsOptions &options,
                     const std::stop_token &stop)
{
    const RunViews runs = subject.currentOrAll();
    const TextFilter filter(options.filter);
    std::vector<KernelRow> kernels;
    std::vector<KernelRow> categories;
    for (const RunView &run : runs) {
        throwIfStopped(stop);
        std::vector<KernelGroup> groups = kernelsByName(run);
        std::erase_if(groups, [&](const KernelGroup &group) {
            return !filter.accepts({group.name, group.shortName, categoryKey(group.category),
                                    group.operators.join(u' ')});
        });
        addRows(kernels, groups, run);
        addRows(categories, kernelsByCategory(groups), run);
    }
    const Caption caption = kernelsCaption(runs, kernels, categories, filter);
    const SharedRows kernelRows(std::move(kernels));
    const SharedRows categoryRows(std::move(categories));
    const auto byCategory =
        kernelTable({.sources = caption.sources}, categoryRows, KernelRows::ByCategory);
    const auto chartOf = [=](KernelRows kind) {
        ChartSpec spec =
            kernelsChart(caption, kind == KernelRows::ByName ? kernelRows : categoryRows, kind);
        if (kind == KernelRows::ByCategory)
            spec.caption.title = Tr::tr("%1, by category").arg(caption.title);
        return spec;
    };
    return {
        .tables = {{"main", Tr::tr("Kernels"),
                    kernelTable(caption, kernelRows, KernelRows::ByName,
                                [=] { return byCategory->content(); })},
                   {"categories", Tr::tr("Categories"), byCategory, Answer::Table::InText::Before}},
        .chart = [=] { return chartOf(options.chart); },
        .furtherCharts = [=] { return QList{chartOf(KernelRows::ByCategory)}; },
        .frontTable = options.chart == KernelRows::ByName ? "main" : "categories",
        .isWorthReporting = kernelRows.size() > 0};
}

} // namespace

View kernelsView()
{
    View view{.name = "kernels",
              .title = Tr::tr("Kernels"),
              .purpose = Tr::tr("Show the GPU’s kernels, by name and by category."),
              .takes = View::Takes::CurrentRun,
              .shortcutDigit = 0,
              .fits = haveKernels,
              .tableFlags = {{"categories", {}, Tr::tr("List only the categories.")}},
              .sections = eachRunAlone};
    const Option chart{
        .key = "chart",
        .title = Tr::tr("&Show"),
        .choices = {{"kernels", Tr::tr("Each kernel")}, {"categories", Tr::tr("Categories")}},
        .flag = {"categories",
                 {},
                 Tr::tr("For kernels: draw the categories."),
                 {{"chart", "categories"}}},
        .isForChartOnly = true};
    view.controls = {{"chart"}, {"filter"}};
    view.define(answerKernels,
                {{&KernelsOptions::chart, chart}, {&KernelsOptions::filter, filterOption()}});
    return view;
}

} // namespace Layerscope
