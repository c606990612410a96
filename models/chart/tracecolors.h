#pragma once

#include "split.h"

#include <QColor>

namespace Layerscope {

// Time that a GPU loses is warm or grey, and the work that it is there for is cool.
QColor kernelColor(KernelCategory category);
QColor idleColor(IdleCause cause);
QColor eventColor(const EventLabel &label);
// Operators, ranges and Python's frames are too many for one colour each to tell them apart.
bool hasColorOfItsName(const EventLabel &label);
// Equal names get equal colours, in every trace. GPU work gets a shade of its category's.
QColor eventColorByName(const EventLabel &label);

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
