#pragma once

#include "input.h"
#include "metrics.h"

namespace Layerscope::Ncu {

struct LaunchSink
{
    std::function<void(const Launch &)> take;
    std::function<void()> endRecording; // Called when another one follows in the file.
};

// The launch that is being read. Its values wait as text, since a later one may be the first to
// show the decimal mark.
class PendingLaunch
{
public:
    PendingLaunch(Input &input, const LaunchSink &sink);

    // Hands over the one before.
    Launch &begin();
    // Null unless one has begun.
    Launch *launch() { return m_launch ? &*m_launch : nullptr; }
    void add(const QString &metric, const QString &unit, const QString &text, Place place);
    void flush();

private:
    struct Value
    {
        QString metric;
        QString unit;
        QString text;
        Place place;
    };

    Input &m_input;
    const LaunchSink &m_sink;
    std::optional<QChar> m_decimalMark;
    std::optional<Launch> m_launch;
    QList<Value> m_values;
};

} // namespace Layerscope::Ncu
