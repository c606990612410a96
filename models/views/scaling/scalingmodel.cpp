#include "scalingmodel.h"

#include "benchmarks.h"
#include "notices.h"
#include "spreadcolumns.h"
#include "superlinearmodel.h"

#include <span>

namespace Layerscope {

ScalingModel::ScalingModel(ScalingResult result, const QStringList &notices)
    : m_result(std::move(result))
{
    for (qsizetype line = 0; line < m_result.lines.size(); ++line) {
        for (qsizetype point = 0; point < m_result.lines[line].curve.size(); ++point)
            m_rows.emplace_back(line, point);
        m_names += m_result.lines[line].series.label;
    }
    m_names = withoutCommonParts(m_names);
    Caption caption = makeCaption();
    if (!m_rows.isEmpty())
        caption.notices = notices + caption.notices;
    setTable({caption, makeColumns(), int(m_rows.size())});
}

QList<Column> ScalingModel::makeColumns() const
{
    const QList<Column> identity = {
        {"series", tr("Series"), Unit::None, tr("Runs that differ only in batch"),
         [this](int row) { return Cell(lineOf(row).series.label).shownAs(nameOf(lineOf(row))); }},
        {"batch", tr("Batch"), Unit::Count, tr("Samples per iteration"), [this](int row) {
             const qint64 batch = pointOf(row).batch;
             return Cell(batch).marked(Emphasis::Best,
                                       lineOf(row).best && lineOf(row).best->batch == batch);
         }}};
    QList<Column> ofSteps = addedLater(trendColumns(true));
    for (Column &column : ofSteps)
        column.key.prepend("step_");
    ofSteps.first().title = tr("Step");
    ofSteps.first().meaning = tr("The length of an iteration, with all its waiting");

    QList<Column> ofLayers = trendColumns(false);
    if (std::ranges::any_of(m_result.lines, &Line::isOfSteps)) {
        const bool allHaveSteps = std::ranges::all_of(m_result.lines, &Line::isOfSteps);
        for (Column &column : std::span(ofLayers).subspan(1)) {
            column.title = tr("%1, by layers").arg(column.title);
            if (allHaveSteps && column.visibility == Visibility::Shown)
                column.visibility = Visibility::Optional;
        }
        ofLayers.first().title = tr("Sum of layers");
    }
    const auto runOf = [this](int row) { return lineOf(row).runAt(pointOf(row).batch); };
    return identity + ofSteps + ofLayers
           + addedLater({{"peak_allocated_bytes", tr("Peak memory"), Unit::Bytes,
                          tr("The most that was allocated at once"),
                          [=](int row) { return runOf(row).run->peakBytes; }}})
           + spreadColumns(runOf);
}

QList<Column> ScalingModel::trendColumns(bool ofSteps) const
{
    using Trend = ScalingResult::Trend;
    const auto cells = [=, this](auto get) {
        return [=, this](int row) {
            const Line &line = lineOf(row);
            const Trend &trend = ofSteps ? line : line.ofLayers;
            return ofSteps && !line.isOfSteps ? Cell()
                                              : Cell(get(trend, trend.curve[m_rows[row].second]));
        };
    };
    return {
        {"time_s", tr("Latency"), Unit::Seconds,
         tr("Sum of the listed layers, for the whole batch"),
         cells([](const Trend &, const ScalingPoint &point) { return point.timeS; })},
        {"samples_per_s", tr("Throughput"), Unit::SamplesPerSecond, tr("Batch over latency"),
         cells([](const Trend &, const ScalingPoint &point) { return point.samplesPerSecond(); }),
         Visibility::Shown, true},
        {"time_per_sample_s", countsTokens() ? tr("Per token") : tr("Per sample"), Unit::Seconds,
         tr("Latency over batch"),
         cells([](const Trend &, const ScalingPoint &point) { return point.secondsPerSample(); })},
        {"fitted_time_s", tr("Fitted"), Unit::Seconds,
         tr("The least-squares line of latency against batch"),
         cells([](const Trend &trend, const ScalingPoint &point) {
             return trend.fit ? Cell(trend.fit->timeAt(point.batch)).marked(Emphasis::Inferred)
                              : Cell();
         })},
        {"within_budget", tr("In budget"), Unit::None,
         tr("Whether the latency is within the budget"),
         cells([this](const Trend &, const ScalingPoint &point) {
             return m_result.budgetS ? Cell(isWithin(point, *m_result.budgetS)) : Cell();
         })},
        {"best", tr("Best"), Unit::None, tr("The highest throughput within the budget"),
         cells([](const Trend &trend, const ScalingPoint &point) {
             return trend.best && trend.best->batch == point.batch;
         }),
         Visibility::FilesOnly},
    };
}

QString ScalingModel::describe(const Line &line) const
{
    QString text;
    if (line.best) {
        const ScalingPoint &layers =
            *std::ranges::find(line.ofLayers.curve, line.best->batch, &ScalingPoint::batch);
        QString figures =
            (line.isOfSteps ? tr("%1 a step (layers: %2)")
                                  .arg(formatTime(line.best->timeS), formatTime(layers.timeS))
                            : formatTime(line.best->timeS))
            + ", " + formatThroughput(line.series.runs.first(), *line.best->samplesPerSecond());
        if (const ScalingPoint &first = line.curve.first();
            first.batch != line.best->batch && first.samplesPerSecond())
            figures =
                tr("%1, %2 as many as at batch %3")
                    .arg(figures,
                         formatFactor(*line.best->samplesPerSecond() / *first.samplesPerSecond()),
                         formatCount(first.batch));
        const QString batch = formatCount(line.best->batch);
        text = m_result.budgetS
                   ? tr("Batch %1 is best under %2: %3.")
                         .arg(batch, formatRoundQuantity(*m_result.budgetS, Unit::Seconds), figures)
                   : tr("Batch %1 has the highest throughput: %2.").arg(batch, figures);
        const auto &percentilesS = line.runAt(line.best->batch).run->percentilesS;
        if (m_result.budgetS && !percentilesS.isEmpty() && percentilesS.last() > *m_result.budgetS)
            text +=
                ' '
                + tr("Its %1 is over the budget, at %2.")
                      .arg(percentileName(percentilesS.lastKey()), formatTime(percentilesS.last()));
    } else if (m_result.budgetS) {
        text = tr("No measured batch is under %1; the quickest takes %2.")
                   .arg(formatRoundQuantity(*m_result.budgetS, Unit::Seconds),
                        formatTime(std::ranges::min(line.curve, {}, &ScalingPoint::timeS).timeS));
    }
    if (line.hasBetterFit())
        text += ' '
                + tr("Batch %1 should fit too (estimated: %2).")
                      .arg(formatCount(*line.bestFittedBatch),
                           formatTime(line.fit->timeAt(*line.bestFittedBatch)));
    else if (line.fit)
        text += ' '
                + (countsTokens() ? tr("Fit: %1 fixed + %2 per token.")
                                  : tr("Fit: %1 fixed + %2 per sample."))
                      .arg(formatTime(line.fit->fixedS), formatTime(line.fit->perSampleS));
    return text.trimmed();
}

QString ScalingModel::nameOf(const Line &line) const
{
    return m_names[&line - m_result.lines.constData()];
}

bool ScalingModel::countsTokens() const
{
    return std::ranges::all_of(m_result.lines, [](const Line &line) {
        return line.series.runs.first().run->tokens.has_value();
    });
}

QString ScalingModel::describeLatency() const
{
    if (countsTokens())
        return tr("A batch is the tokens of one forward pass.");
    const auto withSteps = std::ranges::count(m_result.lines, true, &Line::isOfSteps);
    if (withSteps == m_result.lines.size())
        return tr("Latency is the step time.");
    if (withSteps > 0)
        return tr("Latency is the step time where the files have one, and otherwise the sum of the "
                  "listed layers.");
    return m_result.lines.first().series.runs.first().layers().size() == 1
               ? QString()
               : tr("Latency is the sum of the listed layers.");
}

// Which device, and at which batch? Only those that run the first one's network are ranked.
QString ScalingModel::describeSeveral() const
{
    const Line &first = m_result.lines.first();
    const RunView &own = first.series.runs.first();
    const auto timesWholeSteps = [](const Line &line) {
        return line.isOfSteps || isBenchmark(line.series.runs.first());
    };
    QList<const Line *> rivals;
    QStringList overBudget;
    for (const Line &line : m_result.lines) {
        const RunView &run = line.series.runs.first();
        const bool isRival =
            timesWholeSteps(line) == timesWholeSteps(first) && areComparable(own, run)
            && modelKey(run) == modelKey(own) && isSameNetwork(own, run)
            && (!countsTokens()
                || run.run->variant.section(u',', 0, 0) == own.run->variant.section(u',', 0, 0));
        if (isRival && line.best)
            rivals += &line;
        else if (isRival)
            overBudget += nameOf(line);
    }
    if (rivals.isEmpty() || rivals.size() + overBudget.size() < 2)
        return tr("%1: %2").arg(nameOf(first), describe(first));

    const auto rateOf = [](const Line *line) { return *line->best->samplesPerSecond(); };
    std::ranges::stable_sort(rivals, std::greater(), rateOf);
    const Line &best = *rivals.first();
    const QString budget = formatRoundQuantity(m_result.budgetS.value_or(0), Unit::Seconds);
    QStringList sentences = {
        (m_result.budgetS ? tr("%1 at batch %2 is best under %3")
                                .arg(nameOf(best), formatCount(best.best->batch), budget)
                          : tr("%1 at batch %2 has the highest throughput")
                                .arg(nameOf(best), formatCount(best.best->batch)))
        + tr(": %1, at a latency of %2.")
              .arg(formatThroughput(own, rateOf(&best)), formatTime(best.best->timeS))};
    if (rivals.size() > 1)
        sentences += tr("That is %1 the best of %2, at batch %3.")
                         .arg(formatFactor(rateOf(&best) / rateOf(rivals[1])), nameOf(*rivals[1]),
                              formatCount(rivals[1]->best->batch));
    if (m_result.budgetS && !overBudget.isEmpty())
        sentences += tr("No measured batch of %1 is under %2.").arg(listed(overBudget), budget);
    return sentences.join(u' ');
}

QString ScalingModel::describeMemory(const Line &line)
{
    const MemoryTrend &trend = *line.memory;
    const QString fit = tr("Peak memory is about %1 fixed + %2 per sample")
                            .arg(formatBytes(trend.fixedBytes), formatBytes(trend.perSampleBytes));
    if (const auto batch = trend.largestBatch())
        return tr("%1, so batch %2 should fit in %3 (estimated).")
            .arg(fit, formatCount(*batch), formatBytes(*trend.capacityBytes));
    return trend.capacityBytes && trend.perSampleBytes > 0
               ? tr("%1, so no batch fits in %2.").arg(fit, formatBytes(*trend.capacityBytes))
               : fit + '.';
}

QString ScalingModel::whatIsMissing() const
{
    QStringList labels;
    for (const Series &series : m_result.series)
        labels += series.label;
    return labels.isEmpty() ? tr("Scaling needs timings of one network on one device at two or "
                                 "more batch sizes. Compare ranks runs of one batch size.")
                            : tr("The selected layers are not in %1.").arg(listed(labels));
}

Caption ScalingModel::makeCaption() const
{
    if (m_result.lines.isEmpty())
        return {.headline = whatIsMissing()};

    RunViews runs;
    RunViews firstRuns;
    QStringList labels;
    QStringList passes;
    QStringList fitNotices;
    for (const Line &line : m_result.lines) {
        runs += line.series.runs;
        firstRuns += line.series.runs.first();
        labels += nameOf(line);
        passes += runs.last().conditions.describe(Condition::Pass);
        if (line.memory)
            fitNotices += (m_result.lines.size() > 1 ? line.series.label + ": " : QString())
                          + describeMemory(line);
        if (line.fit && line.fit->fixedS < 0)
            fitNotices += tr("%1 grows faster than linearly, so its fitted fixed cost is negative "
                             "and has no meaning.")
                              .arg(line.series.label);
    }
    passes.removeDuplicates();

    Caption caption{.title = listed(labels), .sources = sourceFiles(runs)};
    const Line &first = m_result.lines.first();
    if (const QString &model = runs.first().conditions[Condition::Model];
        labels.size() > 1 && !model.isEmpty() && !labels.first().contains(model))
        caption.title = model; // The legend names the series.
    caption.headline = m_result.lines.size() == 1 ? describe(first) : describeSeveral();
    if (!m_result.part) {
        caption.notices += tr("%1 Pass: %2.").arg(describeLatency(), listed(passes)).trimmed();
    } else {
        const auto &[run, layers] = *m_result.part;
        const QString part = layers.size() == 1
                                 ? shortened(run.layers()[layers.first()].name, 40)
                                 : tr("%1 selected layers").arg(formatCount(layers.size()));
        caption.title = tr("%1 of %2").arg(part, caption.title);
        caption.headline = tr("Only %1. %2").arg(part, caption.headline);
    }
    if (!areComparable(firstRuns))
        caption.notices += comparabilityNotices(firstRuns);
    caption.notices += fitNotices + sourceNotices(runs);
    return caption;
}

LayerSet ScalingModel::layersOf(int row) const
{
    return pointOf(row).layers;
}

QList<int> ScalingModel::rowsOf(const RunView &run, const QList<int> &) const
{
    for (int row = 0; row < m_rows.size(); ++row) {
        if (pointOf(row).layers.run == run.id)
            return {row};
    }
    return {};
}

Record ScalingModel::content() const
{
    const auto fitRecord = [](const std::optional<Fit> &fit) {
        return fit ? toVariant({{"fixed_s", fit->fixedS}, {"per_sample_s", fit->perSampleS}})
                   : QVariant();
    };
    QVariantList all;
    int row = 0;
    for (const Line &line : m_result.lines) {
        QVariantList points;
        for (qsizetype i = 0; i < line.curve.size(); ++i)
            points += toVariant(rowRecord(row++).sliced(1));
        const SuperlinearModel superlinear({line.series});
        const Conditions &conditions = line.series.runs.first().conditions;
        all += toVariant({
            {"label", line.series.label},
            {"device", orNull(conditions[Condition::Device])},
            {"model", orNull(conditions[Condition::Model])},
            {"pass", orNull(conditions[Condition::Pass])},
            {"points", points},
            {"fit", fitRecord(line.ofLayers.fit)},
            {"best_batch", line.ofLayers.best ? QVariant(line.ofLayers.best->batch) : QVariant()},
            {"best_fitted_batch", line.ofLayers.bestFittedBatch},
            {"step_fit", line.isOfSteps ? fitRecord(line.fit) : QVariant()},
            {"step_best_batch",
             line.isOfSteps && line.best ? QVariant(line.best->batch) : QVariant()},
            {"step_best_fitted_batch", line.isOfSteps ? line.bestFittedBatch : std::nullopt},
            {"memory_fit", line.memory
                               ? toVariant({{"fixed_bytes", line.memory->fixedBytes},
                                            {"per_sample_bytes", line.memory->perSampleBytes},
                                            {"capacity_bytes", line.memory->capacityBytes},
                                            {"largest_batch", line.memory->largestBatch()}})
                               : QVariant()},
            {"superlinear", superlinear.rowRecords()},
        });
    }
    return {{"budget_s", m_result.budgetS}, {"series", all}};
}

} // namespace Layerscope
