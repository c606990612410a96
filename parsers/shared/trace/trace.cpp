#include "trace.h"

#include "quantity.h"
#include "tr.h"

namespace Layerscope::Trace {
namespace {

// Writers list a range when it starts or when it ends, so most are at or near their place.
void sortNearlySorted(std::vector<const Event *> &events)
{
    const auto isBefore = [](const Event *a, const Event *b) {
        return std::tie(a->startNs, b->durationNs, a->externalId)
               < std::tie(b->startNs, a->durationNs, b->externalId);
    };
    qint64 movesLeft = 16 * std::ssize(events);
    for (auto next = events.begin(); next != events.end() && movesLeft > 0; ++next) {
        const Event *event = *next;
        auto place = next;
        for (; place != events.begin() && isBefore(event, *(place - 1)); --place, --movesLeft)
            *place = *(place - 1);
        *place = event;
    }
    if (movesLeft <= 0)
        std::ranges::stable_sort(events, isBefore);
}

} // namespace

std::vector<std::vector<const Event *>>
eventsByLane(const Recording &recording, const std::function<bool(const Event &)> &includes)
{
    std::vector<std::vector<const Event *>> lanes(recording.lanes);
    for (const Event &event : recording.events) {
        if (includes(event))
            lanes[recording.signatureOf(event).lane].push_back(&event);
    }
    for (auto &events : lanes)
        sortNearlySorted(events);
    return lanes;
}

QList<Detail> kernelDetails(const Recording &recording,
                            const QList<std::pair<quint32, qint64>> &kernels, int steps)
{
    QMap<QString, qint64> byName; // One kernel has a signature for each stream.
    for (const auto &[signature, nanoseconds] : kernels)
        byName[recording.signatures[signature].name] += nanoseconds;
    QStringList names = byName.keys();
    std::ranges::stable_sort(names, std::greater(),
                             [&](const QString &name) { return byName[name]; });

    static const QString section = Tr::tr("Kernels");
    QList<Detail> details;
    for (const QString &name : std::as_const(names))
        details += Detail{section, formatTime(byName[name] / 1e9 / steps), name};
    return details;
}

} // namespace Layerscope::Trace
