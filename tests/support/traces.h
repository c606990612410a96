#pragma once

#include "load.h"

// Makes PyTorch traces. Times are in microseconds.
namespace Layerscope::Testing {

// In `arguments`, apostrophes are quotes.
QByteArray range(const QString &category, const QString &name, double start, double duration,
                 QString arguments = {}, const QString &thread = "1", const QString &process = "1");
// A launch at one time, and its kernel at another.
QByteArrayList launched(int correlation, double launch, const QString &kernel, double start,
                        double duration);

// Steps of those lengths, one after the other from 1000 on. Each launches one kernel of `kernel`
// microseconds as it begins. Unless they are named, they are the profiler's own.
QByteArrayList stepsOf(const QList<double> &lengths, double kernel, const QStringList &names = {});

// Its GPU 0 has the name `device`.
QByteArray traceOf(const QByteArrayList &events, const QByteArray &device = {});
LoadResult loadEvents(const QByteArrayList &events, const LoadOptions &options = {});

} // namespace Layerscope::Testing
