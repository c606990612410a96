#pragma once

#include "input.h"
#include "json.h"
#include "lane.h"
#include "steptimes.h"

#include <QHash>
#include <QSet>
#include <deque>

// The Chrome trace format, which PyTorch, ONNX Runtime and many other tools write.
namespace Layerscope::Trace {

// What many events have in common. It is stored once, so that an event takes 32 bytes.
struct Signature
{
    char phase = 'X';
    QString category;
    QString name;
    QString process; // As text, since one file can have both 7 and "7".
    int lane = 0; // A number for each thread of each process.
    QByteArray arguments; // A JSON object with those that were asked for.
};

// A range of time. Whole nanoseconds, since as doubles neighbours would overlap.
struct Event
{
    qint64 startNs = 0;
    qint64 durationNs = 0;
    quint32 signature = 0;
    // 0 for none, as is the next. An operator has one more than its sequence number here.
    quint32 correlation = 0;
    quint32 externalId = 0;
    quint32 line = 0;

    qint64 endNs() const { return startNs + durationNs; }
};

inline TimelineEvent onTimeline(const Event &event, quint32 label, int layer = -1)
{
    return {.startNs = event.startNs,
            .durationNs = event.durationNs,
            .label = label,
            .layer = layer,
            .line = event.line};
}

struct Recording
{
    std::vector<Signature> signatures;
    std::deque<Event> events; // In the file's order.
    int lanes = 0;
    QHash<std::pair<QString, QString>, int> laneNumbers; // By process and thread.
    QStringList laneNames; // As the file names each thread, or else by its id.
    QSet<int> namedLanes;
    QHash<QString, QString> processNames;
    bool isCutOff = false; // Among its events.
    QByteArrayList metadata; // JSON objects with the keys before and after the events.

    const Signature &signatureOf(const Event &event) const { return signatures[event.signature]; }
};

struct Request
{
    QByteArrayList arguments; // The keys of "args" to keep. Ids among them would bloat the table.
    std::function<bool(const Signature &)> keeps; // Null to keep all events.
    QByteArray instantPhases; // Such as "C" for counters. Their events go to `takeInstant`.
    std::function<void(const Json &event, qint64 timeNs, quint32 line)> takeInstant;
};

// Streams the events, on several threads. Pairs of B and E become ranges like X events, and phases
// that were not asked for are skipped. Invalid JSON is repaired or skipped event by event.
Recording readRecording(Input &input, const Request &request);

// The events of each lane, ordered so that a range comes before those inside it.
std::vector<std::vector<const Event *>>
eventsByLane(const Recording &recording, const std::function<bool(const Event &)> &includes);

// A layer's kernels for the inspector, costliest first, from nanoseconds by signature.
QList<Detail> kernelDetails(const Recording &recording,
                            const QList<std::pair<quint32, qint64>> &kernels, int steps);

} // namespace Layerscope::Trace
