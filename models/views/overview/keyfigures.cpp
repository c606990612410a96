#include "fixrules.h"
#include "memoryuse.h"
#include "overview.h"
#include "tr.h"

namespace Layerscope {
namespace {

struct KeyFigure
{
    QString title;
    QString value;
    QString note;
    bool isEstimated = false;
};

std::optional<double> peakBytesOf(const RunViews &job)
{
    return std::ranges::max(job, {}, [](const RunView &run) { return run.run->peakBytes; })
        .run->peakBytes;
}

KeyFigure stepFigure(const RunView &run)
{
    const MeanStep *step = run.trace()->leadingStep();
    if (!step)
        return {Tr::tr("Recording"),
                formatTime(withAStep(run.run->timelineSummary)->leadingStep()->timeS),
                Tr::tr("no whole step")};
    const QString kind = stepKindKey(step->kind);
    return {kind.isEmpty() ? Tr::tr("Step") : Tr::tr("Step (%1)").arg(kind),
            formatTime(step->timeS),
            step->count == 1 ? Tr::tr("a single one")
                             : Tr::tr("mean of %1").arg(formatCount(step->count)),
            run.trace()->stepSource == StepSource::Found};
}

std::optional<KeyFigure> throughputFigure(const Overview &overview)
{
    const StepWork &work = overview.work;
    const auto amount = work.tokens ? work.tokens : work.samples;
    const auto rate = perSecond(amount, overview.ratedStepS());
    if (!rate)
        return std::nullopt;
    const QString note = (overview.run.run->rank && overview.run.trace()->engine.isEmpty()
                              ? Tr::tr("%1 a step on each rank")
                              : Tr::tr("%1 a step"))
                             .arg(formatMeanCount(*amount));
    return KeyFigure{work.tokens ? Tr::tr("Tokens a second") : Tr::tr("Samples a second"),
                     formatRate(*rate), note};
}

std::optional<KeyFigure> mfuFigure(const Overview &overview)
{
    const StepWork &work = overview.work;
    const auto rate = perSecond(work.matrixFlops, overview.ratedStepS());
    if (!rate)
        return std::nullopt;
    const QString bound = work.lacksFlops ? "≥ " : "";
    const auto peak = overview.peakRate();
    if (!peak)
        return KeyFigure{Tr::tr("Matrix work"), bound + formatQuantity(*rate, Unit::FlopsPerSecond),
                         Tr::tr("the peak is not known")};
    const double share = *rate / *peak;
    return KeyFigure{
        Tr::tr("MFU"),
        bound + (share < 0.01 ? QString::number(100 * share, 'g', 2) + '%' : formatShare(share)),
        Tr::tr("of %1 (%2)")
            .arg(formatRoundQuantity(*peak, Unit::FlopsPerSecond), peakName(*work.peak))};
}

std::vector<KeyFigure> keyFiguresOf(const Overview &overview)
{
    const Advice &advice = *overview.advice;
    std::vector<KeyFigure> figures = {stepFigure(overview.run)};
    if (overview.showsUnprofiled())
        figures.push_back({Tr::tr("Without the profiler"),
                           formatPredicted(advice.unprofiled->stepTimeS),
                           overview.measuredS ? Tr::tr("as you measured it")
                                              : Tr::tr("%1 to %2")
                                                    .arg(formatPredicted(advice.unprofiled->lowS),
                                                         formatPredicted(advice.unprofiled->highS)),
                           !overview.measuredS});
    for (const auto &figure : {throughputFigure(overview), mfuFigure(overview)}) {
        if (figure)
            figures.push_back(*figure);
    }
    if (const auto bytes = peakBytesOf(advice.job)) {
        const auto &memory = overview.run.run->memory;
        const double capacity = memory.empty() ? 0 : memory.front()->capacityBytes.value_or(0);
        figures.push_back(
            {Tr::tr("Peak memory"), formatBytes(*bytes),
             capacity > 0 ? Tr::tr("of %1").arg(formatBytes(capacity)) : Tr::tr("allocated")});
    }
    if (const auto share = overlappedShare(advice.job))
        figures.push_back(
            {Tr::tr("Communication"), formatShare(*share), Tr::tr("overlaps compute")});
    return figures;
}

} // namespace

std::optional<double> Overview::peakRate() const
{
    return work.peak ? (*run.peaks)[*work.peak] : std::nullopt;
}

std::optional<double> Overview::mfu() const
{
    const auto rate = perSecond(work.matrixFlops, ratedStepS());
    return rate && peakRate() && !work.lacksFlops ? std::optional(*rate / *peakRate())
                                                  : std::nullopt;
}

bool Overview::showsUnprofiled() const
{
    return advice->unprofiled
           && (measuredS || advice->unprofiled->stepTimeS < (1 - leastGain) * advice->stepTimeS());
}

std::shared_ptr<ColumnsModel> keyFiguresTable(const Overview &overview, const Caption &caption)
{
    const SharedRows rows(overview.advice ? keyFiguresOf(overview) : std::vector<KeyFigure>());
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        {.sources = caption.sources},
        "figures",
        {{"figure", Tr::tr("Figure"), Unit::None, {}, rows.cells(&KeyFigure::title)},
         {"value", Tr::tr("Value"), Unit::None, {}, rows.cells([](const KeyFigure &figure) {
              return Cell(figure.value).marked(Emphasis::Inferred, figure.isEstimated);
          })},
         {"note", Tr::tr("Note"), Unit::None, {}, rows.cells(&KeyFigure::note)}},
        rows.size()});
}

Record keyFiguresRecord(const Overview &overview)
{
    using Known = std::optional<double>;
    const Advice *advice = overview.advice.get();
    const StepWork &work = overview.work;
    const Known stepS = advice ? overview.run.run->stepTimeS : Known();
    const Known ratedS = advice ? overview.ratedStepS() : Known();
    const auto part = [&](std::optional<StepPrediction> Advice::*which,
                          double StepPrediction::*member) {
        return advice && advice->*which ? Known((*(advice->*which)).*member) : Known();
    };
    return {
        {"step_time_s", stepS},
        {"recording_s", advice && advice->graph && !stepS ? Known(advice->stepTimeS()) : Known()},
        {"unprofiled_step_time_s", part(&Advice::unprofiled, &StepPrediction::stepTimeS)},
        {"unprofiled_low_s", part(&Advice::unprofiled, &StepPrediction::lowS)},
        {"unprofiled_high_s", part(&Advice::unprofiled, &StepPrediction::highS)},
        {"samples_per_s", perSecond(work.samples, ratedS)},
        {"tokens_per_s", perSecond(work.tokens, ratedS)},
        {"step_matrix_flops", stepS && !work.lacksFlops ? work.matrixFlops : Known()},
        {"mfu", advice ? overview.mfu() : Known()},
        {"peak_flops_per_s", overview.peakRate()},
        {"peak_allocated_bytes", advice ? peakBytesOf(advice->job) : Known()},
        {"overlapped_share", advice ? overlappedShare(advice->job) : Known()},
        {"combined", advice ? advice->combined : QStringList()},
        {"combined_step_time_s", part(&Advice::together, &StepPrediction::stepTimeS)},
        {"combined_low_s", part(&Advice::together, &StepPrediction::lowS)},
        {"combined_high_s", part(&Advice::together, &StepPrediction::highS)}};
}

} // namespace Layerscope
