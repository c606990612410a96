#pragma once

#include "input.h"
#include "json.h"
#include "timespan.h"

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
    quint32 externalId = 0; // A wait has the correlation of its event's record here.
    quint32 line = 0;

    qint64 endNs() const { return startNs + durationNs; }
    TimeSpan span() const { return {startNs, endNs()}; }
};

struct Recording
{
    std::vector<Signature> signatures;
    std::deque<Event> events; // In the file's order.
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

} // namespace Layerscope::Trace
