#pragma once

#include "tracepipeline.h"

namespace Layerscope::Testing {

// Makes a trace without any file format. Times are in microseconds.
class MadeTrace
{
public:
    // Later events go on that thread, or later work on that stream.
    MadeTrace &onThread(int thread);
    MadeTrace &onStream(int stream);

    void add(const EventLabel &label, qint64 start, qint64 length, const EventIds &ids = {});
    void range(const QString &name, qint64 start, qint64 length);
    // These three return the call's correlation. A call takes 1.
    quint32 call(const QString &name, qint64 start);
    quint32 launch(qint64 at, const QString &kernel, qint64 start, qint64 length);
    // An operator of 3 whose kernel starts as it ends.
    quint32 operation(const QString &name, qint64 at, const QString &kernel, qint64 length);
    void work(const EventLabel &label, qint64 start, qint64 length, quint32 correlation);

    LaneId stream(int number) { return builder.stream("0", QString::number(number)); }
    TraceDraft linked() &&;
    Run analysed(const QString &stepRange = {}, int iterations = 0) &&;

    TraceBuilder builder;

private:
    quint32 numberOf(const EventLabel &label);

    QHash<int, LaneId> m_threads;
    QHash<QString, quint32> m_labels;
    int m_thread = 0;
    int m_stream = 7;
    quint32 m_correlation = 0;
};

// "module|name" and the time in microseconds.
QStringList rowsOf(const Run &run);
// "name@start", in microseconds.
QString describe(const Timeline &timeline, EventId id);
// Those of one kind, as "from@start > to@start".
QStringList edgesOf(const Timeline &timeline, Edge::Kind kind);

} // namespace Layerscope::Testing
