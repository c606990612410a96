#include "rooflineview.h"

#include "rooflinechart.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct RooflineOptions
{
    enum class Scope { Alone, WithTickedRuns };

    Scope scope = Scope::Alone;
};

bool haveTimedShapes(const RunViews &runs)
{
    return std::ranges::any_of(runs, [](const RunView &run) {
        return std::ranges::any_of(run.layers(), [](const Layer &layer) {
            return layer.timeS
                   && (layer.workload ? layer.workload->geometry.op != Operator::Opaque
                                      : layer.measured && layer.measured->flops > 0);
        });
    });
}

Answer answerRoofline(const Subject &subject, const RooflineOptions &options,
                      const std::stop_token &stop)
{
    const bool isAlone = subject.current && options.scope == RooflineOptions::Scope::Alone;
    RunViews runs = isAlone ? RunViews() : subject.runs;
    if (subject.current && !findRun(runs, subject.current->id))
        runs.prepend(*subject.current);
    const auto model = std::make_shared<RooflineModel>(rooflineOf(runs, stop));
    return {.tables = {{"main", Tr::tr("Layers"), model}},
            .chart = [=] { return rooflineChart(*model); },
            .shownRuns = isAlone ? RunViews() : model->runs(),
            .isWorthReporting = model->rowCount() > 0};
}

} // namespace

View rooflineView()
{
    View view{.name = "roofline",
              .title = Tr::tr("Roofline"),
              .purpose = Tr::tr("Show how far each layer is from the device’s limits."),
              .takes = View::Takes::CurrentRun,
              .shortcutDigit = 2,
              .fits = haveTimedShapes};
    const Option scope{
        .key = "scope",
        .title = Tr::tr("Runs to overlay"),
        .choices = {{"alone", Tr::tr("Alone")}, {"ticked", Tr::tr("With all other runs")}}};
    view.controls = {{"scope", false}};
    view.define(answerRoofline, {{&RooflineOptions::scope, scope}});
    return view;
}

} // namespace Layerscope
