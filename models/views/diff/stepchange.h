#pragma once

#include "columnsmodel.h"
#include "diff.h"

namespace Layerscope {

// How one part of the step changed.
struct PartChange
{
    QString key;
    QString title;
    double oldS = 0;
    double newS = 0;

    double lostS() const { return newS - oldS; }
};

// They add up to the change in the step. Empty unless both steps are split.
std::vector<PartChange> partChanges(const Diff &diff);
// The part that moved most in the step's own direction, if the step changed notably.
std::optional<PartChange> mainPartChange(const Diff &diff);
// Where the idle time changed most, it reads the events to find the functions that caused that.
Diff withWaits(Diff diff, const std::stop_token &stop = {});
// Empty unless both runs have a step time that can be compared.
QString describeStepChange(const Diff &diff);
std::shared_ptr<ColumnsModel> partChangesTable(const Diff &diff);
std::shared_ptr<ColumnsModel> waitChangesTable(const Diff &diff);

} // namespace Layerscope
