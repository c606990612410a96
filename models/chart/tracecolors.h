#pragma once

#include "split.h"

#include <QColor>

namespace Layerscope {

// Time that a GPU loses is warm or grey, and the work that it is there for is cool.
QColor kernelColor(KernelCategory category);
QColor idleColor(IdleCause cause);
QColor eventColor(const EventLabel &label);

// One part of a split, as charts and tables show it.
struct SplitPart
{
    QString key;
    QString title;
    QString meaning;
    QColor color;
    double (*secondsIn)(const Split &);
};
// Compute, communication, copies, idle and unknown, which add up to the whole.
const QList<SplitPart> &splitParts();

} // namespace Layerscope
