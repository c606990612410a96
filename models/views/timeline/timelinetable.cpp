#include "timelinetable.h"

#include "eventinspection.h"
#include "tr.h"
#include "tracecolors.h"

namespace Layerscope {

std::shared_ptr<ColumnsModel> totalsTable(const Caption &caption, const ChartTimeline &scene,
                                          std::vector<EventTotal> totals)
{
    const SharedRows rows(std::move(totals));
    const TimeSpan range = scene.range.value_or(scene.events ? scene.events->span : TimeSpan());
    QSet<int> runs;
    for (const ShownLane &shown : scene.lanes)
        runs += scene.events->lanes[shown.lane].stacked;
    const double shownS = range.seconds() * double(runs.size());
    const auto offset = [&](qint64 timeNs) {
        return scene.events ? std::optional(double(timeNs - scene.events->span.startNs) / 1e9)
                            : std::nullopt;
    };
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        caption,
        "events",
        {{"name", Tr::tr("Event"), Unit::None, Tr::tr("All those of this name in the range"),
          rows.cells([](const EventTotal &total) {
              return Cell(total.label->name).shownAs(displayName(*total.label));
          })},
         {"side", Tr::tr("On"), Unit::None, Tr::tr("The host or the GPU"),
          rows.cells([](const EventTotal &total) {
              return total.label->kind <= EventKind::Idle
                         ? Cell(QString("gpu")).shownAs("GPU")
                         : Cell(QString("host")).shownAs(Tr::tr("host"));
          })},
         {"category", Tr::tr("Category"), Unit::None, Tr::tr("What its colour stands for"),
          rows.cells([](const EventTotal &total) { return categoryOf(*total.label); })},
         {"count", Tr::tr("Count"), Unit::Count, Tr::tr("Events that reach into the range"),
          rows.cells(&EventTotal::count)},
         {"time_s", Tr::tr("Time"), Unit::Seconds,
          Tr::tr("Within the range. An event on the host includes those inside it"),
          rows.cells(&EventTotal::timeS)},
         {"own_time_s", Tr::tr("Own time"), Unit::Seconds,
          Tr::tr("Less that of the events inside it, in its lane"), rows.cells(&EventTotal::ownS)},
         {"share", Tr::tr("Share"), Unit::Share,
          Tr::tr("Own time, of the range in each run that is shown. Lanes run side by side, so "
                 "these do not add up"),
          rows.cells([=](const EventTotal &total) {
              return shownS > 0 ? Cell(total.ownS / shownS) : Cell();
          }),
          Visibility::Shown, true},
         {"longest_s", Tr::tr("Longest"), Unit::Seconds, Tr::tr("Selecting the row goes there"),
          rows.cells([](const EventTotal &total) { return total.longest.seconds(); })}},
        rows.size(),
        "own_time_s",
        // This keeps the timeline alive too, which the rows point into.
        [rows, scene](int row) {
            return LayerSet{scene.run.id, rows(row).layers, rows(row).longest};
        },
        [record = Record{{"start_s", offset(range.startNs)}, {"end_s", offset(range.endNs)}}] {
            return record;
        }});
}

QList<ChartSeries> legendOf(const std::vector<EventTotal> &totals, TimeSpan range,
                            bool colorsByName)
{
    QMap<std::pair<EventKind, int>, std::pair<double, ChartSeries>> entries;
    for (const EventTotal &total : totals) {
        const EventLabel &label = *total.label;
        if (colorsByName && hasColorOfItsName(label))
            continue;
        const bool isIdle = label.kind == EventKind::Idle;
        const int idleClass = label.cause == IdleCause::Unrecorded   ? 2
                              : label.cause < IdleCause::AfterLaunch ? 0
                                                                     : 1;
        const QStringList idleNames = {Tr::tr("waiting for the host"), Tr::tr("other idle"),
                                       Tr::tr("unknown")};
        auto &[timeS, series] =
            entries[label.isGpuWork() ? std::pair(EventKind::Kernel, int(label.category))
                                      : std::pair(label.kind, isIdle ? idleClass : 0)];
        timeS += total.timeS;
        series = {isIdle ? idleNames[idleClass] : categoryOf(label), ChartSeries::Bars,
                  eventColor(label)};
    }
    QList<ChartSeries> legend;
    for (const auto &[timeS, series] : std::as_const(entries)) {
        if (timeS >= 0.002 * range.seconds())
            legend += series;
    }
    return legend;
}

} // namespace Layerscope
