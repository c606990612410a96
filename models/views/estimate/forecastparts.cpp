#include "forecastparts.h"

#include "colors.h"
#include "notices.h"
#include "tr.h"

namespace Layerscope {
namespace {

// "43.10 ms predicted (35.00 ms to 53.00 ms)"
QString describeSum(const Forecast::Sum &sum)
{
    if (sum.predictedS == 0)
        return Tr::tr("%1, all measured").arg(formatTime(sum.measuredS));
    const QString range = Tr::tr("%1 to %2").arg(formatTime(sum.lowS), formatTime(sum.highS));
    if (sum.measuredS == 0)
        return Tr::tr("%1, all predicted: %2").arg(formatTime(sum.predictedS), range);
    return Tr::tr("%1, of which %2 predicted: %3")
        .arg(formatTime(sum.timeS()), formatTime(sum.predictedS), range);
}

QString describeKnownPart(const Estimate &estimate, const Forecast &forecast, int device)
{
    Estimate::Device known = estimate.devices[device];
    known.layersCovered += forecast.devices[device].layersPredicted;
    known.flopsCovered += forecast.devices[device].flopsPredicted;
    return describeCoverage(estimate, known);
}

} // namespace

QString forecastHeadline(const Estimate &estimate, const Forecast &forecast)
{
    if (forecast.ranking.isEmpty())
        return Tr::tr("Too little of this network is like anything that was measured, at its batch "
                      "and data type, for a prediction.");
    const int first = forecast.ranking.first();
    const QString &label = estimate.devices[first].label;
    if (!forecast.closest)
        return Tr::tr("On %1, %2 take %3.")
            .arg(label, describeKnownPart(estimate, forecast, first).section(", ", 0, 0),
                 describeSum(*forecast.devices[first].total));

    const Forecast::Contest &contest = *forecast.closest;
    const QString text = forecast.winner
                             ? Tr::tr("%1 is fastest on %5 of %6 layers (%2), ahead of %3 (%4).")
                             : Tr::tr("No device is clearly fastest on %5 of %6 layers: the ranges "
                                      "of %1 (%2) and %3 (%4) overlap.");
    return text.arg(label, describeSum(contest.leaderSum), estimate.devices[contest.rival].label,
                    describeSum(contest.rivalSum), formatCount(contest.layers),
                    formatCount(estimate.layers));
}

QStringList forecastNotices(const Estimate &estimate, const Forecast &forecast)
{
    QStringList errors;
    QStringList unranked;
    for (qsizetype index = 0; index < forecast.devices.size(); ++index) {
        const Forecast::Device &device = forecast.devices[index];
        if (!device.isRanked)
            unranked += estimate.devices[index].label;
        else if (device.usualError)
            errors += Tr::tr("%1 on %2")
                          .arg(formatShare(*device.usualError), estimate.devices[index].label);
    }
    QStringList notices = {Tr::tr("Each layer counts as if it were tuned and timed alone; one that "
                                  "is unlike anything measured is left out.")};
    if (!errors.isEmpty())
        notices += Tr::tr("The median error on held-out workloads is %1.").arg(listed(errors));
    if (!unranked.isEmpty() && !forecast.ranking.isEmpty())
        notices += Tr::tr("Too little can be predicted on %1.").arg(listed(unranked));
    return notices;
}

QList<Column> forecastWorkloadColumns(const Estimate &estimate, const Forecast &forecast,
                                      const QList<int> &rows)
{
    QList<Column> columns;
    for (qsizetype device = 0; device < forecast.devices.size(); ++device) {
        const QString &label = estimate.devices[device].label;
        const auto cells = [&](auto get) {
            return [get, &rows, &predictions = forecast.devices[device].rows](int row) {
                const std::optional<Prediction> &own = predictions[rows[row]];
                return own ? Cell(std::invoke(get, *own)).marked(Emphasis::Inferred) : Cell();
            };
        };
        columns += {{"predicted_s:" + label, Tr::tr("%1 predicted").arg(label), Unit::Seconds,
                     Tr::tr("For layers that it never ran"), cells(&Prediction::timeS)},
                    {"predicted_low_s:" + label, Tr::tr("%1 low").arg(label), Unit::Seconds,
                     Tr::tr("The bottom of the prediction’s range"), cells(&Prediction::lowS),
                     Visibility::Optional},
                    {"predicted_high_s:" + label, Tr::tr("%1 high").arg(label), Unit::Seconds,
                     Tr::tr("The top of the prediction’s range"), cells(&Prediction::highS),
                     Visibility::Optional}};
    }
    return addedLater(columns);
}

QList<Column> forecastTotalColumns(const Estimate &estimate, const Forecast &forecast)
{
    const auto total = [&](auto get) {
        return [get, &forecast](int row) {
            const Forecast::Device &device = forecast.devices[row];
            if (!device.total)
                return Cell();
            Cell cell = Cell(std::invoke(get, *device.total))
                            .marked(Emphasis::Inferred, device.layersPredicted > 0);
            return device.isRanked ? cell : std::move(cell).shownAs(Tr::tr("too little"));
        };
    };
    return addedLater(
        {{"predicted_time_s", Tr::tr("With predictions"), Unit::Seconds,
          Tr::tr("Measured and predicted layers together"), total(&Forecast::Sum::timeS)},
         {"predicted_low_s", Tr::tr("Low"), Unit::Seconds, Tr::tr("The bottom of its range"),
          total(&Forecast::Sum::lowS)},
         {"predicted_high_s", Tr::tr("High"), Unit::Seconds, Tr::tr("The top of its range"),
          total(&Forecast::Sum::highS)},
         {"layers_predicted", Tr::tr("Predicted"), Unit::Count,
          Tr::tr("Layers that the device never ran"),
          [&](int row) { return forecast.devices[row].layersPredicted; }},
         {"layers_unknown", Tr::tr("Unknown"), Unit::Count,
          Tr::tr("Layers that are unlike anything that it measured"),
          [&](int row) {
              return estimate.layers - estimate.devices[row].layersCovered
                     - forecast.devices[row].layersPredicted;
          }},
         {"held_out_error", Tr::tr("Held-out error"), Unit::Share,
          Tr::tr("The median error of predictions for measured workloads, with whole families of "
                 "shapes left out"),
          [&](int row) { return forecast.devices[row].usualError; }}});
}

ChartSpec forecastChart(const Caption &caption, const Estimate &estimate, const Forecast &forecast)
{
    ChartSpec spec{.caption = caption, .x = {Tr::tr("Time of the layers"), Unit::Seconds}};
    ChartSeries measured{Tr::tr("Measured"), ChartSeries::Bars, categoryColor(0)};
    ChartSeries predicted{Tr::tr("Predicted"), ChartSeries::Bars, categoryColor(3)};
    ChartSeries ranges{Tr::tr("Range"), ChartSeries::Ranges};
    // Bars of no length carry the labels, past the ranges.
    ChartSeries gaps{.style = ChartSeries::Bars, .color = Qt::transparent};
    ChartSeries labels{.style = ChartSeries::Bars};
    for (const int device : forecast.ranking) {
        const Forecast::Sum &sum = *forecast.devices[device].total;
        const QString &label = estimate.devices[device].label;
        const auto y = double(spec.y.categories.size());
        spec.y.categories +=
            Tr::tr("%1 (%2)").arg(label, describeKnownPart(estimate, forecast, device));
        LayerSet measuredLayers{estimate.network.id};
        LayerSet predictedLayers{estimate.network.id};
        for (size_t row = 0; row < estimate.rows.size(); ++row) {
            if (estimate.rows[row].timesS[device])
                measuredLayers.layers += estimate.rows[row].layers;
            else if (forecast.devices[device].rows[row])
                predictedLayers.layers += estimate.rows[row].layers;
        }
        const QString toolTip = label + '\n' + describeSum(sum);
        if (sum.measuredS > 0)
            measured.points += ChartPoint{
                .x = sum.measuredS, .y = y, .toolTip = toolTip, .layers = measuredLayers};
        if (sum.predictedS > 0) {
            predicted.points += ChartPoint{
                .x = sum.predictedS, .y = y, .toolTip = toolTip, .layers = predictedLayers};
            ranges.points += ChartPoint{.x = sum.highS, .y = y, .start = sum.lowS};
            gaps.points += ChartPoint{.x = sum.highS - sum.timeS(), .y = y};
        }
        labels.points +=
            ChartPoint{.y = y, .label = (sum.predictedS > 0 ? "~" : "") + formatTime(sum.timeS())};
    }
    spec.series = {measured, predicted, gaps, ranges, labels};
    spec.series.removeIf([](const ChartSeries &series) { return series.points.isEmpty(); });
    return spec;
}

} // namespace Layerscope
