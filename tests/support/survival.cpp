#include "survival.h"

#include "inspection.h"
#include "layers/layersview.h"
#include "memory/memoryview.h"
#include "query/queryview.h"
#include "summarymodel.h"
#include "workspace.h"

#include <cmath>

namespace Layerscope::Testing {
namespace {

QString faultIn(const TableModel &model)
{
    static const QStringList signedColumns = {"change_s",           "growth",     "fitted_time_s",
                                              "step_fitted_time_s", "kept_bytes", "change_bytes"};
    constexpr qsizetype mostRows = 12;
    for (const int row : model.orderedRows().mid(0, mostRows)) {
        for (const Column &column : model.columns()) {
            const double value = column.unit == Unit::None ? 0 : column.cell(row).value.toDouble();
            if (!std::isfinite(value) || (value < 0 && !signedColumns.contains(column.key)))
                return QString("%1 is %2; ").arg(column.key).arg(value);
        }
    }
    return {};
}

QString faultInTables(const ProfilePtr &profile)
{
    Workspace workspace;
    workspace.add(profile);
    const RunViews runs = workspace.runs().mid(0, 3);
    QString faults = faultIn(SummaryModel(profile, runs));
    findingsOf(runs, findSeries(runs));
    if (!runs.first().layers().empty())
        inspect(runs.first(), {0}, runs);

    const Subject subject{.runs = runs, .openRuns = runs, .current = runs.first()};
    const auto look = [&](const View &view, const QVariantMap &options) {
        const Answer answer = view.answer(subject, options);
        if (const ChartSpec chart = answer.chart(); chart.bands.slices)
            chart.bands.slices(0, chart.inView.first().x(), 50);
        for (const Answer::Table &table : answer.tables)
            faults += faultIn(*table.model);
    };
    static const QList<View> views = allViews();
    for (const View &view : views)
        look(view, {{"scope", "ticked"}});
    for (const char *groupBy : {"workload", "module", "class"})
        look(layersView(), {{"group_by", groupBy}});
    for (const char *chart : {"purposes", "flame", "segments"})
        look(memoryView(), {{"chart", chart}});
    look(queryView(), {{"running", true},
                       {"sql", "select count(e.step + e.own_time_s + k.start_s) from kernels k "
                               "left join events e on e.id = k.launch_id"}});
    return faults;
}

} // namespace

QString faultOfReading(const QByteArray &bytes, const QString &format)
{
    if (const ParserPlugin *parser = ParserRegistry::installed().byId(format))
        parser->probe(bytes);
    const ProfilePtr profile =
        load("data", {.format = format, .content = bytes, .chunkBytes = 4096}).profile;
    for (const Diagnostic &diagnostic : profile->diagnostics) {
        if (diagnostic.cause.contains("parser failed") || diagnostic.cause == u"out of memory")
            return diagnostic.cause;
    }
    return profile->runs.empty() ? QString() : faultInTables(profile);
}

} // namespace Layerscope::Testing
