#pragma once

#include "trace.h"
#include "tracebuilder.h"

namespace Layerscope::Chrome {

// Translates a trace that says nothing of GPUs: its threads, asynchronous ranges and counters.
class ChromeEvents
{
public:
    static constexpr const char *instantPhases = "CbeSF";

    explicit ChromeEvents(Input &input)
        : m_input(input)
    {}

    void takeInstant(const Json &event, qint64 timeNs, quint32 line);
    // Returns the number of threads that have any.
    qsizetype takeRanges(Trace::Recording recording);
    TraceBuilder finish() &&;

private:
    // The beginning or the end of an asynchronous range.
    struct Border
    {
        qint64 timeNs = 0;
        bool isEnd = false;
        QString category;
        QString name;
        QString id;
        quint32 line = 0;
    };

    void addCounters(const Json &event, qint64 timeNs, quint32 line);
    quint32 addLabel(const QString &name, const QString &category, Nesting nesting);
    void addAsynchronousRanges();

    Input &m_input;
    TraceBuilder m_trace;
    QStringList m_categories; // By label.
    QHash<std::pair<QString, QString>, LaneId> m_counters; // By process and name.
    std::vector<Border> m_borders;
};

} // namespace Layerscope::Chrome
