#include "chromeevents.h"

#include "tr.h"

#include <cmath>

namespace Layerscope::Chrome {

void ChromeEvents::takeInstant(const Json &event, qint64 timeNs, quint32 line)
{
    const std::string_view phase = event["ph"].utf8();
    if (phase == "C") {
        addCounters(event, timeNs, line);
        return;
    }
    const Json local = event["id2"]["local"];
    const QString id = local.isNull() ? event["id"].text() + event["id2"]["global"].text()
                                      : event["pid"].text() + ' ' + local.text();
    m_borders.push_back({timeNs, phase == "e" || phase == "F", event["cat"].string(),
                         event["name"].string(), id, line});
}

// Each of the arguments is one counter.
void ChromeEvents::addCounters(const Json &event, qint64 timeNs, quint32 line)
{
    const QList<Json::Member> members = event["args"].members();
    for (const auto &[key, value] : members) {
        if (!std::isfinite(value.number().value_or(qQNaN())))
            continue;
        const QString name = event["name"].string() + (members.size() > 1 ? ' ' + key : QString());
        auto lane = m_counters.constFind({event["pid"].text(), name});
        if (lane == m_counters.cend())
            lane = m_counters.insert({event["pid"].text(), name}, m_trace.addCounter(name));
        m_trace.addSample(*lane, timeNs, *value.number(), line);
    }
}

quint32 ChromeEvents::addLabel(const QString &name, const QString &category, Nesting nesting)
{
    m_categories += category;
    return m_trace.addLabel({.name = name, .nesting = nesting, .layerKey = '\n' + name});
}

qsizetype ChromeEvents::takeRanges(Trace::Recording recording)
{
    const bool hasOneProcess =
        std::ranges::all_of(recording.signatures, [&](const Trace::Signature &signature) {
            return signature.process == recording.signatures.front().process;
        });
    QHash<int, LaneId> threads;
    std::vector<std::optional<std::pair<LaneId, quint32>>> targets(recording.signatures.size());
    for (; !recording.events.empty(); recording.events.pop_front()) {
        const Trace::Event &event = recording.events.front();
        auto &target = targets[event.signature];
        if (!target) {
            const Trace::Signature &signature = recording.signatureOf(event);
            const QString &name = recording.laneNames[signature.lane];
            if (!threads.contains(signature.lane))
                threads[signature.lane] =
                    m_trace.addThread(hasOneProcess ? name : signature.process + ": " + name);
            target = {threads[signature.lane],
                      addLabel(signature.name, signature.category, Nesting::Timer)};
        }
        m_trace.add(target->first, target->second, event.span(), {.line = event.line});
    }
    return threads.size();
}

// They overlap the threads' ranges, so they are layers only in a file that has nothing else.
void ChromeEvents::addAsynchronousRanges()
{
    constexpr qint64 longestNs = 1'000'000'000'000'000;
    const Nesting nesting = m_categories.isEmpty() ? Nesting::Timer : Nesting::None;
    QHash<QString, LaneId> lanes; // By category.
    QHash<std::pair<QString, QString>, quint32> labels; // By category and name.
    std::map<std::pair<QString, QString>, std::vector<const Border *>> open; // By category and id.
    std::ranges::stable_sort(m_borders, {}, &Border::timeNs);
    for (const Border &border : m_borders) {
        std::vector<const Border *> &begun = open[{border.category, border.id}];
        if (!border.isEnd) {
            begun.push_back(&border);
            continue;
        }
        if (begun.empty() || border.timeNs - begun.back()->timeNs > longestNs) {
            m_input.warn(Tr::tr("a range ends that never began, and was ignored"), {border.line});
            continue;
        }
        const Border &start = *begun.back();
        begun.pop_back();
        const std::pair key(start.category, start.name);
        if (!lanes.contains(start.category))
            lanes[start.category] =
                m_trace.addThread(Tr::tr("async %1").arg(start.category).trimmed());
        if (!labels.contains(key))
            labels[key] = addLabel(start.name, start.category, nesting);
        m_trace.add(lanes[start.category], labels[key], {start.timeNs, border.timeNs},
                    {.line = start.line});
    }
    for (const auto &[key, begun] : open) {
        for (const Border *start : begun)
            m_input.warn(Tr::tr("an asynchronous range never ends, and was ignored"),
                         {start->line});
    }
}

TraceBuilder ChromeEvents::finish() &&
{
    addAsynchronousRanges();
    m_trace.facts().describeLayer = [categories = m_categories](const LayerCall &call,
                                                                Layer &layer) {
        layer.type = categories[call.events.front().label];
    };
    return std::move(m_trace);
}

} // namespace Layerscope::Chrome
