#include "pendinglaunch.h"

#include "cellnumber.h"
#include "tr.h"

namespace Layerscope::Ncu {

PendingLaunch::PendingLaunch(Input &input, const LaunchSink &sink)
    : m_input(input)
    , m_sink(sink)
{}

Launch &PendingLaunch::begin()
{
    flush();
    return m_launch.emplace();
}

void PendingLaunch::add(const QString &metric, const QString &unit, const QString &text,
                        Place place)
{
    if (!m_decimalMark)
        m_decimalMark = CellNumber(text).decimalMark();
    if (Launch::isUsed(metric) || metric == shortestTime || metric == longestTime)
        m_values += {metric, unit, text, place};
}

void PendingLaunch::flush()
{
    if (!m_launch)
        return;
    for (const Value &value : std::exchange(m_values, {})) {
        // It never prints three decimals, so the mark in "66.048" sets off thousands.
        const QChar mark = m_decimalMark.value_or(value.text.contains(u'.') ? u',' : u'.');
        if (!m_launch->add(value.metric, value.unit, value.text, mark))
            m_input.reportLoss(Tr::tr("the value or unit of %1 is unreadable").arg(value.metric),
                               value.place);
    }
    m_sink.take(*std::exchange(m_launch, {}));
}

} // namespace Layerscope::Ncu
