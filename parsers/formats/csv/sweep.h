#pragma once

#include "header.h"

namespace Layerscope::Csv {

// A column of a sweep from which the time of a whole batch follows.
struct SweepColumn
{
    enum class Holds { BatchTime, SampleTime, SampleRate };

    qsizetype position = 0;
    QString runtime; // What sets its title apart, if there are several.
    std::optional<double> secondsPerUnit;
    Holds holds = Holds::BatchTime;
};

// Those whose titles promise the time of a batch.
QList<SweepColumn> sweepColumnsOf(const Header &header);
// The one that the user has chosen.
SweepColumn sweepColumnAt(const Header &header, qsizetype position);
// The sheet's samples per second, if they show that `time` is of as many samples at every batch
// size, such as a whole data set.
std::optional<SweepColumn> rateThatContradicts(const SweepColumn &time, const Header &header,
                                               const QList<QStringList> &rows);

// A sweep has no names that repeat, so only a column's key can show that it is a setting.
bool isSweepSetting(const QString &key);
// "resnet_bs16" and "resnet_bs32" are one series.
QString withoutBatch(QString label);

} // namespace Layerscope::Csv
