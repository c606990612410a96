#pragma once

#include "linereader.h"
#include "pendinglaunch.h"

namespace Layerscope::Ncu {

// Whether the text has the line with which ncu begins a kernel on the console.
bool hasConsoleLaunch(QByteArrayView text);

// Reads what ncu prints without --csv: the details page, the raw one or a summary.
class ConsoleReader
{
public:
    ConsoleReader(Input &input, const LaunchSink &sink);

    void read(const QString &text, const Line &line);
    void finish();

private:
    void beginLaunch(const QString &kernel, const QString &facts, Place place);
    void readMetric(const QString &text, Place place);

    Input &m_input;
    const LaunchSink &m_sink;
    PendingLaunch m_pending;
    QHash<QString, QString> m_timeRows; // Of the launch, by metric. Another time is of the next.
    bool m_isSummary = false;
    bool m_isInRanges = false;
    bool m_isInTable = false;
};

} // namespace Layerscope::Ncu
