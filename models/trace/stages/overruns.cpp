#include "overruns.h"

#include "steps.h"
#include "tr.h"

#include <QHash>

#include <span>

namespace Layerscope {
namespace {

// The branches of a graph may share a stream, and a kernel may begin as the one before it ends.
bool overruns(const std::vector<TimelineEvent> &stream, size_t index)
{
    constexpr size_t coveredKernels = 2;
    if (index + coveredKernels >= stream.size())
        return false;
    const TimelineEvent &work = stream[index];
    return std::ranges::all_of(std::span(stream).subspan(index + 1, coveredKernels),
                               [&](const TimelineEvent &later) {
                                   return later.endNs() < work.endNs() && later.durationNs > 0
                                          && later.link != work.link && later.link != EventId::None;
                               });
}

} // namespace

bool shortenOverruns(Timeline &timeline, QStringList &notes)
{
    constexpr double leastFactor = 4;
    qint64 count = 0;
    double removedS = 0;
    for (Lane &lane : timeline.lanes) {
        std::vector<size_t> suspects;
        for (size_t index = 0; index < lane.events.size() && lane.kind == Lane::Kind::Stream;
             ++index) {
            if (overruns(lane.events, index))
                suspects.push_back(index);
        }
        if (suspects.empty())
            continue;
        QHash<quint32, std::vector<double>> soundNs; // By label.
        for (size_t index = 0; index < lane.events.size(); ++index) {
            if (!overruns(lane.events, index))
                soundNs[lane.events[index].label].push_back(double(lane.events[index].durationNs));
        }
        for (std::vector<double> &durationsNs : soundNs)
            durationsNs = {medianOf(durationsNs)};
        for (const size_t index : suspects) {
            TimelineEvent &work = lane.events[index];
            const qint64 roomNs = lane.events[index + 1].startNs - work.startNs;
            const double usualNs = soundNs.value(work.label, {double(roomNs)}).front();
            if (double(work.durationNs) < leastFactor * usualNs)
                continue;
            const qint64 durationNs = std::min(roomNs, qRound64(usualNs));
            removedS += double(std::exchange(work.durationNs, durationNs) - durationNs) / 1e9;
            ++count;
        }
    }
    if (count > 0)
        notes += Tr::tr("%Ln kernel(s) had an impossible time, which covered later kernels of the "
                        "same stream; %1 of it is left out.",
                        nullptr, count)
                     .arg(formatTime(removedS));
    return count > 0;
}

} // namespace Layerscope
