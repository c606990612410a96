#include "estimateview.h"

#include "estimatechart.h"
#include "forecastparts.h"
#include "notices.h"
#include "operatorkinds.h"
#include "roofbounds.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct EstimateOptions
{
    RunId network = RunId::None; // Until the user picks one, the likeliest.
    bool predicts = false;
    QString devices; // To bound the time on, with commas between their names.
};

// The anchor; else a model without timings, which was opened for this; else the best covered.
RunId likelyNetwork(const RunViews &networks, const RunViews &catalogs, RunId anchor,
                    const std::stop_token &stop)
{
    RunViews models = networks;
    models.removeIf([](const RunView &run) { return run.hasTimes(); });
    for (const RunView *network :
         {findRun(networks, anchor), bestCovered(models, catalogs, stop)}) {
        if (network
            && std::ranges::any_of(estimate(*network, catalogs).rows, &Estimate::Row::isCovered))
            return network->id;
    }
    const RunView *network = bestCovered(networks, catalogs, stop);
    return network ? network->id : RunId::None;
}

// On the named devices, or without names on the network's own.
Answer answerBounds(const RunView &network, const QString &names, const QList<DevicePeaks> &table)
{
    std::vector<RoofBound> bounds;
    QStringList unknown;
    for (const QString &name : names.split(u',', Qt::SkipEmptyParts)) {
        if (const DevicePeaks *peaks = findPeaks(table, name.trimmed()))
            bounds.push_back(roofBound(network, *peaks));
        else if (const QStringList meant = devicesNamed(table, name); !meant.isEmpty())
            unknown += Tr::tr("%1 (which may be %2)").arg(name.trimmed(), meant.join(", "));
        else
            unknown += name.trimmed();
    }
    if (names.isEmpty())
        bounds.push_back(roofBound(network, *network.peaks));
    const auto model = boundsTable(network, bounds);
    Answer answer{.tables = {{"main", Tr::tr("Bounds"), model}},
                  .chart = [=] { return boundsChart(*model); },
                  .shownRuns = {network},
                  .isWorthReporting = std::ranges::any_of(
                      bounds, [](const RoofBound &bound) { return bound.timeS > 0; })};
    if (!unknown.isEmpty())
        answer.applied["bound_on"] = {
            .value = names, .objection = Tr::tr("no peaks are known for %1").arg(listed(unknown))};
    return answer;
}

Answer answerEstimate(const Subject &subject, const EstimateOptions &options,
                      const std::stop_token &stop)
{
    const RunViews networks = networksAmong(subject.openRuns);
    const RunViews catalogs = catalogsAmong(subject.runs);
    const RunView *network = findRun(networks, options.network);
    if (!network)
        network = findRun(networks, likelyNetwork(networks, catalogs, subject.anchor, stop));
    if (network
        && (!options.devices.isEmpty()
            || (catalogs.isEmpty() && network->peaks && !network->hasTimes()))) {
        Answer answer = answerBounds(*network, options.devices, subject.peaks);
        answer.applied["network"] = Answer::Applied::run(network->id, networks);
        return answer;
    }
    const Estimate result = network ? estimate(*network, catalogs) : Estimate();
    std::optional<Forecast> predicted;
    if (options.predicts && network) {
        // A device that is not shown still tells of the others.
        RunViews all = catalogsAmong(subject.openRuns);
        all.removeIf([&](const RunView &run) { return findRun(catalogs, run.id); });
        predicted = forecast(result, catalogs + all, stop);
    }

    const auto model = std::make_shared<EstimateModel>(result, predicted);
    const QString uncovered =
        Tr::tr("Uncovered (%Ln layer(s))", nullptr, result.layers - result.commonLayers);
    Answer answer{
        .tables = {{"main", Tr::tr("Workloads"), model},
                   {"totals", Tr::tr("Totals"),
                    std::make_shared<EstimateTotalsModel>(result, predicted, model->caption()),
                    Answer::Table::InText::Before},
                   {"uncovered", uncovered,
                    std::make_shared<EstimateModel>(result, predicted,
                                                    EstimateModel::Rows::Uncovered)}},
        .chart =
            [=] {
                return predicted ? forecastChart(model->caption(), result, *predicted)
                                 : estimateChart(*model);
            },
        .applied = {{"network", Answer::Applied::run(result.network.id, networks)}},
        .shownRuns = network ? RunViews{*network} + catalogs : catalogs,
        .frontTable = "totals",
        .isWorthReporting = predicted
                                ? !predicted->ranking.isEmpty()
                                : std::ranges::any_of(result.rows, &Estimate::Row::isCovered)};
    answer.offerChips(catalogs, catalogsAmong(subject.openRuns));
    return answer;
}

bool canBeEstimated(const RunViews &runs)
{
    const bool hasCatalog = std::ranges::any_of(runs, &RunView::isCatalog);
    const auto hasMatrixWork = [](const Layer &layer) {
        return layer.workload && isMatrixWork(layer.workload->geometry.op);
    };
    return std::ranges::any_of(runs, [&](const RunView &run) {
        return !run.isCatalog()
               && (hasCatalog
                   || (!run.hasTimes() && std::ranges::any_of(run.layers(), hasMatrixWork)));
    });
}

} // namespace

View estimateView()
{
    View view{.name = "estimate",
              .title = Tr::tr("Estimate"),
              .purpose = Tr::tr("Estimate a network’s time on the devices of tuning logs."),
              .shortcutDigit = 6,
              .files = View::Files::NetworkAndCatalogs,
              .fits = canBeEstimated,
              .tableFlags = {{"totals", {}, Tr::tr("Print only the totals.")}}};
    const Option predict{
        .key = "predict",
        .title = Tr::tr("&Predict the other layers"),
        .flag = {"predict",
                 {},
                 Tr::tr("Predict the layers that a device never ran, with a range."),
                 {{"predict", true}}}};
    const Option boundOn{
        .key = "bound_on",
        .title = Tr::tr("Roofline &bound on"),
        .flag = {"bound-on", "DEVICE,...",
                 Tr::tr("Give the roofline’s bound on these devices, from their peaks alone.")}};
    view.controls = {{"network"}, {"predict"}};
    view.define(answerEstimate, {{&EstimateOptions::network, {"network", Tr::tr("&Network")}},
                                 {&EstimateOptions::predicts, predict},
                                 {&EstimateOptions::devices, boundOn}});
    return view;
}

} // namespace Layerscope
