#include "assignment.h"

#include "console.h"
#include "tr.h"

namespace Layerscope {

Assignment::Assignment(const QString &text)
    : key(text.section(u'=', 0, 0))
    , value(text.section(u'=', 1))
    , condition(conditionFromKey(key.section(u':', -1)))
    , peak(peakFromKey(key.section(u':', -1)))
{
    if (key.isEmpty() || !text.contains(u'='))
        failUsage(Tr::tr("--set takes KEY=VALUE, not “%1”").arg(text));
    if (condition || peak)
        scope = key.section(u':', 0, -2);
    const bool isPlausible = value.toDouble() > 0 && value.toDouble() < 1e9;
    if (peak && !isPlausible)
        failUsage(Tr::tr("--set %1 takes a positive number, not “%2”").arg(key, value));
    if (!condition)
        return;
    const auto normalized = normalizedCondition(*condition, value);
    if (!normalized) {
        const QStringList choices = conditionChoices(*condition);
        failUsage(Tr::tr("--set %1 takes %2, not “%3”")
                      .arg(key,
                           choices.isEmpty() ? Tr::tr("a positive whole number")
                                             : choices.join(Tr::tr(" or ")),
                           value));
    }
    value = *normalized;
}

} // namespace Layerscope
