#include "scalingmodel.h"

#include "notices.h"
#include "superlinearmodel.h"

namespace Layerscope {

void ScalingModel::setQuery(const Query &query)
{
    reset([&] {
        m_query = query;
        m_lines.clear();
        m_rows.clear();
        for (const Series &series : findSeries(query.runs)) {
            const Curve curve = query.layers.isEmpty()
                                    ? wholeRunCurve(series)
                                    : layersCurve(series, query.layersRun, query.layers);
            if (curve.isEmpty())
                continue;
            for (qsizetype point = 0; point < curve.size(); ++point)
                m_rows.emplace_back(m_lines.size(), point);
            m_lines += Line{series, curve, fitLine(curve), bestPoint(curve, query.budgetS)};
        }
        return Table{makeCaption(), makeColumns(), int(m_rows.size())};
    });
}

QList<Column> ScalingModel::makeColumns() const
{
    const auto isBest = [this](int row) {
        return lineOf(row).best && lineOf(row).best->batch == pointOf(row).batch;
    };
    return {
        {"series", tr("Series"), Unit::None, tr("Runs that differ only in batch"),
         [this](int row) { return lineOf(row).series.label; }},
        {"batch", tr("Batch"), Unit::Count, tr("Samples per iteration"),
         [=, this](int row) {
             return Cell(pointOf(row).batch).marked(Emphasis::Best, isBest(row));
         }},
        {"time_s", tr("Latency"), Unit::Seconds,
         tr("Sum of the listed layers, for the whole batch"),
         [this](int row) { return pointOf(row).timeS; }},
        {"samples_per_s", tr("Throughput"), Unit::SamplesPerSecond, tr("Batch over latency"),
         [this](int row) { return pointOf(row).samplesPerSecond(); }, Visibility::Shown, true},
        {"time_per_sample_s", tr("Per sample"), Unit::Seconds, tr("Latency over batch"),
         [this](int row) { return pointOf(row).secondsPerSample(); }},
        {"fitted_time_s", tr("Fitted"), Unit::Seconds,
         tr("The least-squares line of latency against batch"),
         [this](int row) {
             const auto &fit = lineOf(row).fit;
             return fit ? Cell(fit->timeAt(pointOf(row).batch)).marked(Emphasis::Inferred) : Cell();
         }},
        {"within_budget", tr("In budget"), Unit::None,
         tr("Whether the latency is within the budget"),
         [this](int row) {
             return m_query.budgetS ? Cell(isWithin(pointOf(row), *m_query.budgetS)) : Cell();
         }},
        {"best", tr("Best"), Unit::None, tr("The highest throughput within the budget"), isBest,
         Visibility::FilesOnly},
    };
}

QString ScalingModel::describe(const Line &line) const
{
    QString text;
    if (line.best) {
        const QString figures =
            formatTime(line.best->timeS) + ", "
            + tr("%1 samples/s").arg(formatQuantity(*line.best->samplesPerSecond(), Unit::Number));
        const QString batch = formatCount(line.best->batch);
        text = m_query.budgetS
                   ? tr("Batch %1 is best under %2: %3.")
                         .arg(batch, formatRoundQuantity(*m_query.budgetS, Unit::Seconds), figures)
                   : tr("Batch %1 has the highest throughput: %2.").arg(batch, figures);
    } else if (m_query.budgetS) {
        text = tr("No measured batch is under %1; the quickest takes %2.")
                   .arg(formatRoundQuantity(*m_query.budgetS, Unit::Seconds),
                        formatTime(std::ranges::min(line.curve, {}, &ScalingPoint::timeS).timeS));
    }
    if (line.fit)
        text += ' '
                + tr("Fit: %1 fixed + %2 per sample.")
                      .arg(formatTime(line.fit->fixedS), formatTime(line.fit->perSampleS));
    return text.trimmed();
}

Caption ScalingModel::makeCaption() const
{
    if (m_lines.isEmpty()) {
        return {.headline = m_query.layers.isEmpty()
                                ? tr("Scaling needs timings of one network on one device at two or "
                                     "more batch sizes.")
                                : tr("The selected layers are in no network that was timed at "
                                     "several batch sizes.")};
    }
    RunViews runs;
    RunViews firstRuns;
    QStringList labels;
    QStringList passes;
    QStringList fitNotices;
    for (const Line &line : m_lines) {
        runs += line.series.runs;
        firstRuns += line.series.runs.first();
        labels += line.series.label;
        passes += runs.last().conditions.describe(Condition::Pass);
        if (line.fit && line.fit->fixedS < 0)
            fitNotices += tr("%1 grows faster than a line, so its fitted fixed cost is negative "
                             "and has no meaning.")
                              .arg(line.series.label);
    }
    passes.removeDuplicates();

    Caption caption{.title = listed(labels), .sources = sourceFiles(runs)};
    caption.headline = m_lines.size() == 1
                           ? describe(m_lines.first())
                           : m_lines.first().series.label + ": " + describe(m_lines.first());
    if (m_query.layers.isEmpty())
        caption.notices +=
            tr("Latency is the sum of the listed layers. Pass: %1.").arg(listed(passes));
    if (!m_query.layers.isEmpty()) {
        const QString part =
            m_query.layers.size() == 1
                ? shortened(m_query.layersRun.layers()[m_query.layers.first()].name, 40)
                : tr("%1 selected layers").arg(formatCount(m_query.layers.size()));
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
    QVariantList all;
    int row = 0;
    for (const Line &line : m_lines) {
        QVariantList points;
        for (qsizetype i = 0; i < line.curve.size(); ++i)
            points += toVariant(rowRecord(row++).sliced(1));
        SuperlinearModel superlinear;
        superlinear.setSeries({line.series});
        const Conditions &conditions = line.series.runs.first().conditions;
        all += toVariant({
            {"label", line.series.label},
            {"device", orNull(conditions[Condition::Device])},
            {"model", orNull(conditions[Condition::Model])},
            {"pass", orNull(conditions[Condition::Pass])},
            {"points", points},
            {"fit", line.fit ? toVariant({{"fixed_s", line.fit->fixedS},
                                          {"per_sample_s", line.fit->perSampleS}})
                             : QVariant()},
            {"best_batch", line.best ? QVariant(line.best->batch) : QVariant()},
            {"superlinear", superlinear.rowRecords()},
        });
    }
    return {{"budget_s", m_query.budgetS}, {"series", all}};
}

} // namespace Layerscope
