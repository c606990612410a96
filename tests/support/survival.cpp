#include "survival.h"

#include "comparemodel.h"
#include "diffmodel.h"
#include "findings.h"
#include "inspection.h"
#include "layermodel.h"
#include "rooflinemodel.h"
#include "scalingmodel.h"
#include "summarymodel.h"
#include "tuningmodel.h"
#include "workspace.h"

#include <cmath>

namespace Layerscope::Testing {
namespace {

QString faultIn(const TableModel &model, bool mayBeNegative = false)
{
    constexpr qsizetype mostRows = 12;
    for (const int row : model.orderedRows().mid(0, mostRows)) {
        for (const Column &column : model.columns()) {
            const double value = column.unit == Unit::None ? 0 : column.cell(row).value.toDouble();
            if (!std::isfinite(value) || (value < 0 && !mayBeNegative))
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
    QString faults;
    SummaryModel summary;
    summary.setProfile(profile, runs);
    LayerModel layers;
    for (const GroupBy groupBy : {GroupBy::None, GroupBy::Workload, GroupBy::Module}) {
        layers.setQuery({runs.first(1), groupBy});
        faults += faultIn(layers);
    }
    RooflineModel roofline;
    roofline.setRuns(runs);
    TuningModel tuning;
    tuning.setRuns(runs, {});
    faults += faultIn(summary) + faultIn(roofline) + faultIn(tuning);
    findingsOf(runs, findSeries(runs));
    if (!runs.first().layers().empty())
        inspect(runs.first(), {0}, runs);
    if (runs.size() < 2)
        return faults;

    ScalingModel scaling;
    scaling.setQuery({runs});
    CompareModel compare;
    compare.setQuery({runs});
    DiffModel diff;
    diff.setDiff(diffRuns(runs[0], runs[1]));
    return faults + faultIn(scaling, true) + faultIn(compare) + faultIn(diff, true);
}

} // namespace

QString faultOfReading(const QByteArray &bytes, const QString &format)
{
    if (const ParserPlugin *parser = ParserRegistry::installed().byId(format))
        parser->probe(bytes);
    const auto [outcome, profile] =
        load("data", {.format = format, .content = bytes, .chunkBytes = 4096});
    if (outcome != Outcome::Complete && profile->diagnostics.isEmpty())
        return "no reason is given";
    for (const Diagnostic &diagnostic : profile->diagnostics) {
        if (diagnostic.cause.contains("parser failed") || diagnostic.cause == u"out of memory")
            return diagnostic.cause;
    }
    return profile->runs.empty() ? QString() : faultInTables(profile);
}

} // namespace Layerscope::Testing
