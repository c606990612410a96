#include "foundsteps.h"

#include "periods.h"
#include "tr.h"

#include <QHash>
#include <QRegularExpression>

namespace Layerscope {
namespace {

// What a call or a stretch of calls holds.
enum Content : quint16 {
    Product = 1 << 0,
    Convolution = 1 << 1,
    Attention = 1 << 2,
    Embedding = 1 << 3,
    Forward = 1 << 4,
    Backward = 1 << 5,
    Optimizer = 1 << 6,
    Loading = 1 << 7,
    Handover = 1 << 8, // A synchronisation, a copy to or from the host, or a graph's replay.
    NamedInstance = 1 << 9, // Equal blocks of a network have different names.
    MatrixWork = Product | Convolution | Attention,
};

quint16 contentOf(const EventLabel &label)
{
    static const QRegularExpression embeds(
        "^(?!.*(rotary|rope)).*(embedding|indexSelect(Large|Small))",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression transfers("HtoD|DtoH|H2D|D2H|Host-to-|-to-Host");
    if (label.kind == EventKind::Copy)
        return label.name.contains(transfers) ? Handover : 0;
    if (label.launchesGraph())
        return Handover;
    if (label.kind != EventKind::Kernel && label.nesting != Nesting::Operator)
        return 0;
    quint16 content = label.layerKey.isEmpty() ? 0 : NamedInstance;
    switch (label.isGpuWork() ? label.category
                              : categoryOfKernel(KernelCategory::Other, label.name)) {
    case KernelCategory::Matmul: return content | Product;
    case KernelCategory::Convolution: return content | Convolution;
    case KernelCategory::Attention: return content | Attention;
    case KernelCategory::Optimizer: return content | Optimizer;
    default: return content | (label.name.contains(embeds) ? Embedding : 0);
    }
}

// The calls as a sequence of items, in which periods can be found.
class CallSequence
{
public:
    CallSequence(const Timeline &timeline, const Calls &calls)
        : m_timeline(timeline)
        , m_labelContents(timeline.labels.size(), -1)
    {
        // Threads that launch nothing, such as a loader's, are not in step with the others.
        std::vector<bool> works(timeline.lanes.size(), calls.work.empty());
        for (const Call &call : calls.all)
            works[call.lane] = works[call.lane] || call.workCount > 0;
        QHash<std::pair<quint32, quint32>, quint32> numbers;
        std::vector<qint64> othersBefore = {0};
        for (const Call &call : calls.all) {
            if (!works[call.lane] || call.origin == Call::Early)
                continue;
            const auto work = calls.workOf(call);
            const Scope &scope = calls.scopes[call.scope];
            const TimelineEvent &named = call.isLayer() || work.empty() ? *call.event : *work[0];
            const std::pair key(calls.names[named.label], scope.module);
            m_items.push_back(*numbers.insert(key, numbers.value(key, quint32(numbers.size()))));
            m_calls.push_back(&call);

            quint16 content = contentOfLabel(call.event->label);
            qint64 matrixWork = calls.work.empty() && (content & MatrixWork) ? 1 : 0;
            bool computes = calls.work.empty();
            for (const TimelineEvent *piece : work) {
                content |= contentOfLabel(piece->label);
                matrixWork += contentOfLabel(piece->label) & MatrixWork ? 1 : 0;
                computes = computes || timeline.labelOf(*piece).kind == EventKind::Kernel;
            }
            content |= scope.isOptimizer ? Optimizer : 0;
            content |= scope.module == Scope::none ? 0 : NamedInstance;
            if (matrixWork > 0)
                content |= scope.isBackward ? Backward : Forward;
            m_contents.push_back(content);
            m_weightsBefore.push_back(m_weightsBefore.back() + matrixWork);
            othersBefore.push_back(othersBefore.back() + (computes ? 1 : 0));
        }
        // Matrix work is the network's own, and set-up has little of it.
        if (m_weightsBefore.back() == 0)
            m_weightsBefore = std::move(othersBefore);
    }

    size_t size() const { return m_items.size(); }

    std::vector<Period> periods(size_t pieces = 0) const
    {
        constexpr double leastShare = 1.0 / 3;
        return m_weightsBefore.back() == 0 && pieces == 0
                   ? std::vector<Period>()
                   : periodsOf(m_items, m_weightsBefore, leastShare, pieces);
    }

    qint64 weightIn(size_t first, size_t end) const
    {
        return m_weightsBefore[end] - m_weightsBefore[first];
    }

    quint16 contentIn(size_t first, size_t end) const
    {
        quint16 content = 0;
        for (size_t index = first; index < end; ++index)
            content |= m_contents[index];
        const TimeSpan span = spanOf(first, end);
        for (const Lane &lane : m_timeline.lanes) {
            auto event =
                std::ranges::lower_bound(lane.events, span.startNs, {}, &TimelineEvent::startNs);
            for (; lane.kind == Lane::Kind::Thread && event != lane.events.end()
                   && event->startNs < span.endNs;
                 ++event) {
                const EventKind kind = m_timeline.labelOf(*event).kind;
                content |= kind == EventKind::DataLoading     ? Loading
                           : kind == EventKind::Synchronising ? Handover
                                                              : 0;
            }
        }
        return content;
    }

    StepMarks marksAt(const std::vector<size_t> &borders, StepSource source) const
    {
        StepMarks marks{.source = source};
        for (size_t next = 1; next < borders.size(); ++next) {
            const Call &first = *m_calls[borders[next - 1]];
            TimeSpan span = spanOf(borders[next - 1], borders[next]);
            const qint64 untilNs = span.endNs - 1;
            if (next + 1 == borders.size())
                span.endNs = std::min(span.endNs, m_calls[borders[next] - 1]->event->endNs());
            marks.all.push_back({Tr::tr("step %1").arg(next), span, untilNs, first.lane});
        }
        return marks;
    }

private:
    quint16 contentOfLabel(quint32 label)
    {
        int &content = m_labelContents[label];
        if (content < 0)
            content = contentOf(m_timeline.labels[label]);
        return quint16(content);
    }

    TimeSpan spanOf(size_t first, size_t end) const
    {
        return {m_calls[first]->startNs,
                end < size() ? m_calls[end]->startNs : m_timeline.span.endNs + 1};
    }

    const Timeline &m_timeline;
    std::vector<int> m_labelContents;
    std::vector<const Call *> m_calls;
    std::vector<quint32> m_items;
    std::vector<quint16> m_contents;
    std::vector<qint64> m_weightsBefore = {0};
};

enum class Evidence { None, Likely, Sure };

// Whether a period is a step, and not one of the network's equal blocks. docs/formulas.md has the
// rules.
Evidence evidenceFor(const Period &period, quint16 content, const CallSequence &sequence,
                     quint16 anywhere)
{
    constexpr qint64 mostProductsOfABlock = 12;
    const size_t first = period.borders[period.typical];
    const quint16 lacking = anywhere & ~content;
    if (lacking & (Optimizer | Forward | Backward))
        return Evidence::None;
    if ((content & (Optimizer | Loading | Embedding))
        || ((content & Forward) && (content & Backward)))
        return Evidence::Sure;
    if (lacking & (Embedding | Convolution | Attention))
        return Evidence::None;

    const qint64 inside = sequence.weightIn(period.borders.front(), period.borders.back());
    const qint64 all = sequence.weightIn(0, sequence.size());
    if (content & Handover)
        return 2 * inside >= all ? Evidence::Likely : Evidence::None;
    const bool isMoreThanABlock =
        (content & NamedInstance)
        || ((content & MatrixWork)
            && sequence.weightIn(first, first + period.length()) > mostProductsOfABlock);
    // Matrix work around the pieces would be the network's stem or head.
    const bool holdsAll = anywhere & MatrixWork ? inside == all : 10 * inside >= 9 * all;
    return isMoreThanABlock && holdsAll && period.pieces() >= 3 ? Evidence::Likely : Evidence::None;
}

// Else some pieces end with the network's head, or with other work of the longer period.
bool piecesWeighTheSame(const Period &period, const CallSequence &sequence)
{
    const auto weightOf = [&](size_t piece) {
        return sequence.weightIn(period.borders[piece], period.borders[piece + 1]);
    };
    for (size_t piece = 1; piece < period.pieces(); ++piece) {
        if (weightOf(piece) != weightOf(period.typical))
            return false;
    }
    return true;
}

StepMarks marksOf(const Period &period, const CallSequence &sequence, StepSource source)
{
    constexpr double mostDifference = 0.5;
    StepMarks marks = sequence.marksAt(period.borders, source);
    for (size_t piece = 1; piece < period.pieces(); ++piece) {
        if (period.differences[piece] > mostDifference)
            marks.all[piece].mark = Step::Mark::Irregular;
    }
    // Only the first fills caches, makes the optimizer's state, or reads the prompt.
    if (period.differences.front()
        > medianOf({period.differences.begin() + 1, period.differences.end()}) * 2)
        marks.all.front().mark = Step::Mark::WarmUp;
    return marks;
}

std::optional<Period> periodOfSteps(const CallSequence &sequence)
{
    const std::vector<Period> periods = sequence.periods();
    const quint16 anywhere = periods.empty() ? 0 : sequence.contentIn(0, sequence.size());
    std::optional<Period> best;
    quint16 bestContent = 0;
    for (const Period &period : periods) {
        const size_t first = period.borders[period.typical];
        const quint16 content = sequence.contentIn(first, first + period.length());
        const Evidence evidence = evidenceFor(period, content, sequence, anywhere);
        if (evidence == Evidence::None || (best && period.agreement() <= best->agreement()))
            continue;
        // What happens every few steps, such as logging, makes a longer period that is no step.
        const bool dividesBest = (evidence == Evidence::Sure || content == bestContent)
                                 && piecesWeighTheSame(period, sequence);
        if (!best || dividesBest || 10 * period.length() >= 9 * best->length()) {
            best = period;
            bestContent = content;
        }
    }
    return best;
}

} // namespace

StepMarks foundMarks(const Timeline &timeline, const Calls &calls)
{
    const CallSequence sequence(timeline, calls);
    const std::optional<Period> period = periodOfSteps(sequence);
    return period ? marksOf(*period, sequence, StepSource::Found) : StepMarks();
}

StepMarks cutMarks(const Timeline &timeline, const Calls &calls, size_t steps)
{
    const CallSequence sequence(timeline, calls);
    if (sequence.size() < steps)
        return {};
    if (const std::vector<Period> periods = sequence.periods(steps); !periods.empty())
        return marksOf(std::ranges::max(periods, {}, &Period::agreement), sequence,
                       StepSource::Cut);
    std::vector<size_t> borders;
    for (size_t step = 0; step <= steps; ++step)
        borders.push_back(step * sequence.size() / steps);
    StepMarks marks = sequence.marksAt(borders, StepSource::Cut);
    marks.areEvenCuts = true;
    return marks;
}

} // namespace Layerscope
