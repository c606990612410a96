#include "tracedrun.h"

#include "kernelrows.h"
#include "stepkinds.h"
#include "steptimes.h"
#include "tr.h"

namespace Layerscope {

TracedRun::TracedRun(std::vector<StepMark> marks, ParseContext &context)
    : m_marks(std::move(marks))
    , m_keepsEvents(context.input().keepsEvents())
{
    if (m_marks.empty()) {
        m_iterations = context.iterations();
        m_notes += unmarkedStepsNote(m_iterations);
        return;
    }
    m_kind = chooseStepKind(m_marks, context, m_notes);
    m_steps = int(std::ranges::count(m_marks, m_kind, &StepMark::kind));
}

int TracedRun::addPattern(Layer layer)
{
    m_rows.push_back({std::move(layer)});
    return int(m_rows.size()) - 1;
}

int TracedRun::count(int pattern, qint64 whenNs, qint64 durationNs, const QString &kernel,
                     qint64 call)
{
    const std::optional<size_t> step = m_marks.empty() ? 0 : markAt(m_marks, whenNs);
    if (!step)
        m_outsideNs += durationNs;
    if (!step || (!m_marks.empty() && m_marks[*step].kind != m_kind))
        return -1;
    Row &row = m_rows[pattern];
    if (row.position < 0) {
        row.position = int(m_counted.size());
        m_counted.push_back(pattern);
    }
    if (row.stepsNs.empty() || row.stepsNs.back().first != int(*step))
        row.stepsNs.emplace_back(int(*step), 0);
    row.stepsNs.back().second += durationNs;
    row.calls += call < 0 || std::exchange(row.lastCall, call) != call ? 1 : 0;
    if (!kernel.isEmpty())
        row.kernelsNs[kernel] += durationNs;
    return row.position;
}

Layer TracedRun::layerOf(Row &row, int steps) const
{
    std::ranges::sort(row.stepsNs);
    StepTimes times;
    for (const auto &[step, nanoseconds] : row.stepsNs)
        times.add(step, nanoseconds, 0);
    Layer layer = std::move(row.layer);
    times.fill(layer, steps);
    layer.calls = double(row.calls) / steps;
    if (m_marks.empty()) {
        layer.spreadS.reset();
        layer.samples.reset();
    }
    if (layer.measured) {
        const auto allCalls = [&](std::optional<double> size) {
            return size ? std::optional(*size * *layer.calls) : size;
        };
        layer.measured = std::make_shared<const MeasuredCost>(
            MeasuredCost{allCalls(layer.measured->flops), allCalls(layer.measured->bytes),
                         layer.measured->dataType});
    }
    QStringList kernels = row.kernelsNs.keys();
    std::ranges::sort(kernels, {},
                      [&](const QString &name) { return std::pair(-row.kernelsNs[name], name); });
    for (const QString &kernel : std::as_const(kernels))
        layer.details += Detail{Tr::tr("Kernels"),
                                formatTime(double(row.kernelsNs[kernel]) / 1e9 / steps), kernel};
    if (!kernels.isEmpty())
        layer.arithmetic = arithmeticOfKernel(kernels.first());
    return layer;
}

void TracedRun::finish(Run &run, size_t stepLane) &&
{
    const int steps = std::max({m_steps, m_iterations, 1});
    run.layers.reserve(m_counted.size());
    for (const int pattern : m_counted)
        run.layers.push_back(layerOf(m_rows[pattern], steps));
    run.notes += m_notes;
    if (m_outsideNs > 0)
        run.notes += Tr::tr("Left out, as outside the steps: work of %1.")
                         .arg(formatTime(double(m_outsideNs) / 1e9));
    if (std::ranges::count(run.layers, Phase::Backward, &Layer::phase) > 0)
        run.conditions.set(Condition::Pass, trainingPass, Origin::Inferred);
    for (StepMark &mark : m_marks) {
        mark.lane = stepLane;
        m_timeline.addStep(mark);
    }
    std::move(m_timeline)
        .finish(run, {.iterations = steps, .leadingKind = m_kind, .keepsEvents = m_keepsEvents});
}

std::vector<StepMark> withoutOverlaps(std::vector<StepMark> marks)
{
    std::ranges::sort(marks, {}, [](const StepMark &mark) {
        return std::pair(mark.span.startNs, -mark.span.endNs);
    });
    std::vector<StepMark> kept;
    for (StepMark &mark : marks) {
        if (kept.empty() || mark.span.startNs >= kept.back().span.endNs)
            kept.push_back(std::move(mark));
    }
    return kept;
}

void numberAsRanks(const QList<Run *> &runs)
{
    QList<Run *> ranks = runs;
    ranks.removeIf([](const Run *run) { return run->timelineSummary->collectives.empty(); });
    for (int index = 0; ranks.size() > 1 && index < ranks.size(); ++index) {
        ranks[index]->rank = {index};
        ranks[index]->notes += Tr::tr("The ranks are numbered in the order of their devices.");
    }
}

} // namespace Layerscope
