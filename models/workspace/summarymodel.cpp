#include "summarymodel.h"

#include "attachment.h"
#include "benchmarks.h"
#include "memorywording.h"
#include "notices.h"
#include "spreadcolumns.h"
#include "stepwording.h"
#include "throughput.h"
#include "timelinesummary.h"

namespace Layerscope {
namespace {

std::optional<double> trainableParameters(const Run &run)
{
    std::optional<double> sum;
    for (const ParameterTensor &parameter : run.parameters) {
        if (parameter.trainable)
            addKnown(sum,
                     *parameter.trainable ? std::optional<double>(parameter.tensor.elements()) : 0);
    }
    return sum;
}

QString answerOf(const RunView &run)
{
    if (run.isSnapshot())
        return Memory::describeMemory(*run.run->memory.front());
    if (isBenchmark(run))
        return describeBenchmark(run);
    if (const QString step = stepBesideLayers(run); !step.isEmpty())
        return step;
    const auto totalS = totalTime(run);
    if (run.isCatalog() || run.layers().size() < 2 || totalS.value_or(0) <= 0)
        return {};
    const Layer &top = *std::ranges::max_element(run.layers(), {}, &Layer::timeS);
    const QString name = top.name.isEmpty() ? SummaryModel::tr("(no name)") : shortened(top.name);
    return SummaryModel::tr("The layers add up to %1; “%2” takes the most, %3.")
        .arg(formatTime(*totalS), name, formatShare(*top.timeS / *totalS));
}

} // namespace

SummaryModel::SummaryModel(const ProfilePtr &profile, const RunViews &runs)
    : m_profile(profile)
    , m_runs(runs)
{

    Caption caption{profile->path, headline(), sourceNotices(runs), sourceFiles(runs)};
    for (const RunView &run : runs) {
        m_totals += totalOf(run);
        if (const QString gap = statedTotalNotice(run); !gap.isEmpty())
            caption.notices += runs.size() == 1 ? gap : run.label + ": " + gap;
        if (m_totals.last().flops && m_totals.last().lacksFlops)
            caption.notices += unknownCostNotice(run);
        if (const QString notice = forwardFlopsNotice(run);
            !notice.isEmpty() && !caption.notices.contains(notice))
            caption.notices += notice;
    }
    setTable({caption, makeColumns(), int(runs.size())});
}

QString SummaryModel::headline() const
{
    const Recorded &recorded = m_profile->recorded;
    QStringList facts = {m_profile->format, tr("%Ln run(s)", nullptr, std::ssize(m_profile->runs))};
    if (recorded.trials)
        facts += tr("%1 (%2 failed)")
                     .arg(tr("%Ln trial(s)", nullptr, *recorded.trials),
                          formatCount(recorded.failedTrials.value_or(0)));
    if (recorded.steps > 0)
        facts += tr("%Ln step(s)", nullptr, *recorded.steps);
    if (recorded.kernels > 0)
        facts += tr("%1 in %2")
                     .arg(tr("%Ln kernel(s)", nullptr, *recorded.kernels),
                          formatTime(recorded.kernelTimeS.value_or(0)));
    if (std::ranges::none_of(m_runs, &RunView::hasTimes)
        && std::ranges::none_of(m_runs, &RunView::hasInclusiveTimes))
        facts += tr("no timings");
    if (!m_profile->isComplete())
        facts += tr("partial");
    QString answer = m_runs.size() == 1 ? answerOf(m_runs.first()) : QString();
    // A prompt and a generation test are the usual pair.
    if (m_runs.size() == 2 && std::ranges::all_of(m_runs, isBenchmark)
        && describeTest(m_runs.first()) != describeTest(m_runs.last()))
        answer = answerOf(m_runs.first()) + ' ' + answerOf(m_runs.last());
    return answer.isEmpty() ? facts.join(", ") : tr("%1 Read as %2.").arg(answer, facts.join(", "));
}

QList<Column> SummaryModel::makeColumns() const
{
    const auto total = [this](auto member) {
        return [this, member](int row) { return m_totals[row].*member; };
    };
    const auto flops = [this](auto member) {
        return [this, member](int row) {
            return Cell(m_totals[row].*member).marked(Emphasis::AtLeast, m_totals[row].lacksFlops);
        };
    };
    const auto rate = [this](auto member) {
        return [this, member](int row) {
            const auto stepS = m_runs[row].run->stepTimeS;
            return stepS ? perSecond(itemsOfStep(m_runs[row]).*member, stepS) : std::nullopt;
        };
    };
    QList<Column> columns = {
        {"label", tr("Run"), Unit::None, tr("Its name, or the conditions that set it apart"),
         [this](int row) { return m_runs[row].label; }},
        {"kind", tr("Kind"), Unit::None, tr("A network adds up; a catalog does not"),
         [this](int row) { return QString(m_runs[row].isCatalog() ? "catalog" : "network"); }},
    };
    for (const Condition condition : allConditions) {
        const bool isInLabel = condition == Condition::Model || condition == Condition::Device
                               || condition == Condition::Batch;
        columns += Column{
            conditionKey(condition),
            conditionTitle(condition),
            Unit::None,
            {},
            [this, condition](int row) { return conditionCell(m_runs[row].conditions, condition); },
            isInLabel || condition == Condition::Runtime ? Visibility::Optional
                                                         : Visibility::Shown};
    }
    const bool areBenchmarks = std::ranges::all_of(m_runs, isBenchmark);
    columns += QList<Column>{
        {"inferred", tr("Inferred"), Unit::None, tr("Conditions that the file does not state"),
         [this](int row) { return m_runs[row].conditions.inferredKeys(); }, Visibility::Optional},
        {"layers", tr("Layers"), Unit::Count, tr("Rows of the run"), total(&Figures::layers),
         shownIf(!areBenchmarks)},
        {"step_time_s", tr("Step"), Unit::Seconds,
         tr("The length of an iteration, with all its waiting"),
         [this](int row) {
             const RunView &run = m_runs[row];
             return Cell(run.run->stepTimeS)
                 .marked(Emphasis::Inferred,
                         run.trace() && run.trace()->stepSource == StepSource::Found);
         },
         Visibility::Shown, false, true},
        {"time_s", tr("Sum of layers"), Unit::Seconds,
         tr("Sum of the listed layers, per iteration"), total(&Figures::timeS),
         shownIf(!areBenchmarks || !m_runs.value(0).run || !m_runs.first().run->stepTimeS)},
        {"stated_time_s", tr("Stated"), Unit::Seconds, tr("The file’s own total"),
         [this](int row) { return m_runs[row].run->statedTimeS; }},
        {"parameters", tr("Parameters"), Unit::Count, tr("Weight elements"),
         [this](int row) {
             const Figures &sum = m_totals[row];
             // A file cannot mark a bound, so it gets no number.
             if (sum.mayOvercountParameters() && sum.mayLackParameters())
                 return Cell();
             if (sum.parameters && sum.mayOvercountParameters())
                 return Cell().shownAs("≤ " + formatQuantity(*sum.parameters, Unit::Count));
             if (sum.parameters && sum.mayLackParameters())
                 return Cell().shownAs("≥ " + formatQuantity(*sum.parameters, Unit::Count));
             return Cell(sum.parameters).marked(Emphasis::Inferred, sum.hasDerivedParameters);
         }},
        {"trainable_parameters", tr("Trainable"), Unit::Count, tr("Those that training changes"),
         [this](int row) { return trainableParameters(*m_runs[row].run); }},
        {"flops", tr("FLOPs"), Unit::Flops, tr("Of the layers whose cost is known"),
         flops(&Figures::flops)},
        {"matrix_flops", tr("Conv+matmul"), Unit::Flops,
         tr("FLOPs of convolutions, matrix products and attention"), flops(&Figures::matrixFlops)},
        {"flops_complete", tr("All FLOPs"), Unit::None,
         tr("Whether the cost of every costly layer is known"),
         [this](int row) { return m_totals[row].flops ? Cell(!m_totals[row].lacksFlops) : Cell(); },
         Visibility::FilesOnly},
        {"attached_share", tr("Matched"), Unit::Share,
         tr("Of the time, in rows that have nodes of the attached model"),
         [this](int row) {
             const auto &attachment = m_runs[row].run->attachment;
             return attachment ? Cell(attachment->share) : Cell();
         },
         Visibility::Shown, false, true},
        {"samples_per_s", tr("Samples/s"), Unit::Number, tr("The batch over the step"),
         rate(&StepWork::samples), shownIf(areBenchmarks), false, true},
        {"tokens_per_s", tr("Tokens/s"), Unit::Number, tr("A step’s tokens over the step"),
         rate(&StepWork::tokens), shownIf(areBenchmarks), false, true},
        {"file",
         tr("File"),
         Unit::None,
         {},
         [this](int) { return m_profile->fileName(); },
         Visibility::FilesOnly},
    };
    return columns + spreadColumns([this](int row) { return m_runs[row]; });
}

Record SummaryModel::content() const
{
    QVariantList diagnostics;
    for (const Diagnostic &diagnostic : m_profile->diagnostics) {
        const Place place = diagnostic.place;
        diagnostics +=
            toVariant({{"severity", diagnostic.severityKey()},
                       {"path", diagnostic.path},
                       {"line", place.line > 0 ? QVariant(place.line) : QVariant()},
                       {"offset", place.offset >= 0 ? QVariant(place.offset) : QVariant()},
                       {"message", diagnostic.cause},
                       {"count", diagnostic.count}});
    }
    const Recorded &recorded = m_profile->recorded;
    return {{"path", m_profile->path},
            {"companions", m_profile->companionPaths},
            {"format", orNull(m_profile->format)},
            {"complete", m_profile->isComplete()},
            {"diagnostics", diagnostics},
            {"notices", caption().notices},
            {"recorded", Record{{"trials", recorded.trials},
                                {"failed_trials", recorded.failedTrials},
                                {"steps", recorded.steps},
                                {"kernels", recorded.kernels},
                                {"kernel_time_s", recorded.kernelTimeS}}},
            {"runs", rowRecords()}};
}

} // namespace Layerscope
