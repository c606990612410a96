#include "chrometimeline.h"
#include <cmath>

namespace Layerscope::Chrome {

void ChromeTimeline::addCounters(const Json &event, qint64 timeNs, quint32 line)
{
    const QList<Json::Member> members = event["args"].members();
    for (const auto &[key, value] : members) {
        if (!std::isfinite(value.number().value_or(qQNaN())))
            continue;
        const QString name = event["name"].string() + (members.size() > 1 ? ' ' + key : QString());
        auto lane = m_counters.constFind({event["pid"].text(), name});
        if (lane == m_counters.cend())
            lane = m_counters.insert({event["pid"].text(), name},
                                     m_builder.addLane(Lane::Kind::Counter, name));
        m_builder.addSample(*lane, timeNs, *value.number(), line);
    }
}

void ChromeTimeline::addThreads(const Trace::Recording &recording,
                                const QHash<QString, int> &layersByName)
{
    std::vector<TimelineEvent> patterns; // By signature.
    patterns.reserve(recording.signatures.size());
    for (const Trace::Signature &signature : recording.signatures)
        patterns.push_back({.label = m_builder.addLabel({signature.name}),
                            .layer = layersByName.value(signature.name, -1)});
    const bool hasOneProcess =
        std::ranges::all_of(recording.signatures, [&](const Trace::Signature &signature) {
            return signature.process == recording.signatures.front().process;
        });
    for (const auto &events :
         Trace::eventsByLane(recording, [](const Trace::Event &) { return true; })) {
        if (events.empty())
            continue;
        const Trace::Signature &first = recording.signatureOf(*events.front());
        const QString &thread = recording.laneNames[first.lane];
        const size_t lane = m_builder.addLane(
            Lane::Kind::Thread, hasOneProcess ? thread : first.process + ": " + thread);
        m_builder.reserve(lane, events.size());
        for (const Trace::Event *event : events)
            m_builder.add(lane, Trace::onTimeline(*event, patterns[event->signature].label,
                                                  patterns[event->signature].layer));
    }
}

void ChromeTimeline::finish(const Trace::Recording &recording,
                            const QHash<QString, int> &layersByName, bool keepsEvents, Run &run) &&
{
    addThreads(recording, layersByName);
    std::move(m_builder).finish(run, {.keepsEvents = keepsEvents});
}

} // namespace Layerscope::Chrome
