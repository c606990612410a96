#include "collectivematching.h"

#include "sendpairing.h"
#include "timelinesummary.h"

#include <QSet>

#include <map>

namespace Layerscope {
namespace {

template<typename T>
T middleOf(std::vector<T> values)
{
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

// A hostile file's times may be centuries apart.
qint64 bounded(double nanoseconds)
{
    constexpr double mostNs = 4e18;
    return qint64(std::clamp(nanoseconds, -mostNs, mostNs));
}

// The calls that are counted off together. The stages of a pipeline make different numbers of
// batched sends and receives, which must not put the group's other calls out of step.
QString sequenceOf(const CollectiveShape &shape)
{
    return shape.name == u"send_recv" ? shape.group + '\n' + shape.name : shape.group;
}

std::vector<MatchedCollective> candidatesOf(const RunViews &job,
                                            const std::vector<qint64> &shiftsNs, qint64 &unmatched)
{
    std::map<std::tuple<QString, QString, int>, MatchedCollective> byPlace;
    QHash<QString, QSet<int>> members; // Of each process group.
    const bool allHaveSteps = std::ranges::all_of(job, [](const RunView &run) {
        return !run.trace()->steps.empty() && run.trace()->leadingKind == StepKind::Plain
               && run.trace()->stepSource == StepSource::Marked;
    });
    for (int position = 0; position < job.size(); ++position) {
        QHash<std::pair<QString, QString>, int> counts;
        for (const Collective &own : job[position].trace()->collectives) {
            if (isPointToPoint(own.shape.name))
                continue;
            // One from before the steps cannot be counted off.
            if (allHaveSteps && own.step.isEmpty()) {
                ++unmatched;
                continue;
            }
            const QString step = allHaveSteps ? own.step : QString();
            const QString sequence = sequenceOf(own.shape);
            members[sequence].insert(position);
            byPlace[{step, sequence, counts[{step, sequence}]++}].parts.push_back(
                {position,
                 &own,
                 {own.span.startNs + shiftsNs[position], own.span.endNs + shiftsNs[position]}});
        }
    }

    std::vector<MatchedCollective> candidates;
    for (auto &entry : byPlace) {
        const std::vector<MatchedCollective::Part> &parts = entry.second.parts;
        const CollectiveShape &shape = parts.front().own->shape;
        const auto agrees = [&](const MatchedCollective::Part &part) {
            const CollectiveShape &own = part.own->shape;
            return own.name == shape.name
                   && (!hasOneSize(shape.name) || !own.bytes || !shape.bytes
                       || own.bytes == shape.bytes);
        };
        if (std::ssize(parts) == members[sequenceOf(shape)].size()
            && std::ranges::all_of(parts, agrees))
            candidates.push_back(std::move(entry.second));
        else
            unmatched += std::ssize(parts);
    }
    return candidates;
}

// A collective ends at about the same time on all ranks. So where its ends are always the same way
// apart, the clocks are.
std::vector<qint64> clockErrorsOf(const std::vector<MatchedCollective> &candidates, size_t ranks)
{
    constexpr size_t fewestCollectives = 3;
    constexpr double leastErrorNs = 100'000;
    constexpr double mostScatterNs = 250'000;
    std::vector<std::vector<std::pair<int, double>>> leads(
        ranks); // Over which lower rank, and how far.
    for (const MatchedCollective &candidate : candidates) {
        const MatchedCollective::Part &first = candidate.parts.front();
        for (const MatchedCollective::Part &part : candidate.parts) {
            // In those with a root, some ranks may be done early.
            const QString &name = first.own->shape.name;
            if (&part != &first && name != u"broadcast" && name != u"reduce")
                leads[part.position].emplace_back(first.position, double(part.span.endNs)
                                                                      - double(first.span.endNs));
        }
    }
    std::vector<qint64> errorsNs(ranks);
    for (size_t rank = 0; rank < ranks; ++rank) {
        std::vector<double> values;
        for (const auto &[lower, leadNs] : leads[rank])
            values.push_back(leadNs + double(errorsNs[lower]));
        if (values.size() < fewestCollectives)
            continue;
        const double errorNs = middleOf(values);
        for (double &value : values)
            value = std::abs(value - errorNs);
        if (const double scatterNs = middleOf(values);
            scatterNs < mostScatterNs && std::abs(errorNs) > std::max(leastErrorNs, 10 * scatterNs))
            errorsNs[rank] = bounded(errorNs);
    }
    return errorsNs;
}

} // namespace

const MatchedCollective::Part &MatchedCollective::lastToArrive() const
{
    return *std::ranges::max_element(parts, {}, [](const Part &part) { return part.span.startNs; });
}

TimeSpan MatchedCollective::heldUp() const
{
    std::vector<qint64> startsNs;
    startsNs.reserve(parts.size());
    for (const Part &part : parts)
        startsNs.push_back(part.span.startNs);
    return {middleOf(startsNs), lastToArrive().span.startNs};
}

CollectiveMatches matchCollectives(const RunViews &job, const std::stop_token &stop)
{
    CollectiveMatches result;
    for (const RunView &run : job)
        result.shiftsNs.push_back(run.trace()->clockBaseNs - job.first().trace()->clockBaseNs);
    std::vector<MatchedCollective> candidates =
        candidatesOf(job, result.shiftsNs, result.unmatched);
    throwIfStopped(stop);
    result.clockErrorsNs = clockErrorsOf(candidates, job.size());
    for (size_t rank = 0; rank < result.shiftsNs.size(); ++rank)
        result.shiftsNs[rank] -= result.clockErrorsNs[rank];

    for (MatchedCollective &candidate : candidates) {
        std::optional<TimeSpan> shared;
        for (MatchedCollective::Part &part : candidate.parts) {
            part.span = {part.own->span.startNs + result.shiftsNs[part.position],
                         part.own->span.endNs + result.shiftsNs[part.position]};
            shared = shared.value_or(part.span).within(part.span);
        }
        if (shared->startNs <= shared->endNs + clockSlackNs)
            result.matched.push_back(std::move(candidate));
        else
            result.unmatched += std::ssize(candidate.parts);
    }
    pairSends(job, result);
    std::ranges::sort(result.matched, {},
                      [](const MatchedCollective &one) { return one.parts.front().span.startNs; });
    return result;
}

} // namespace Layerscope
