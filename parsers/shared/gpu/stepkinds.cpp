#include "stepkinds.h"

#include "tr.h"

namespace Layerscope {

StepKind chooseStepKind(const std::vector<StepMark> &marks, ParseContext &context,
                        QStringList &notes)
{
    QMap<StepKind, int> counts;
    for (const StepMark &mark : marks)
        counts[mark.kind] += mark.isWhole ? 1 : 0;
    if (counts.size() < 2)
        return counts.isEmpty() ? StepKind::Plain : counts.firstKey();
    QStringList keys;
    for (const StepKind kind : counts.keys())
        keys += stepKindKey(kind);
    const QString named =
        context.setting("step-kind", Tr::tr("Kind of step that the layers are of"), keys);
    const StepKind kind = named.isEmpty() ? counts.key(std::ranges::max(counts.values()))
                                          : counts.keys()[keys.indexOf(named)];
    notes += Tr::tr("Layers and step time are of the %1 steps, %2 of %3; the setting “step-kind” "
                    "changes that.")
                 .arg(stepKindKey(kind), formatCount(counts[kind]), formatCount(std::ssize(marks)));
    return kind;
}

} // namespace Layerscope
