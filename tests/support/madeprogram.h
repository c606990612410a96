#pragma once

#include "runview.h"

namespace Layerscope::Testing {

// A program for a simulated job, which shares no code with the replay. Times are in microseconds.
struct MadeProgram
{
    struct Action
    {
        enum Kind { Host, Launch, Collective, StreamWait, StreamSync, DeviceSync };

        Kind kind = Host;
        QString name; // Of a range or a kernel.
        qint64 length = 0; // Of a collective, the transfer.
        int stream = 0;
        int awaitedStream = 0;
        int thread = 0; // Threads take turns.
        int slowRank = -1; // It takes three times as long there.
    };

    // Makes those of that name faster. A factor of 0 removes them.
    MadeProgram with(const QString &name, double factor) const;
    MadeProgram withoutSynchronisations() const;

    // One run for each rank.
    RunViews record(int steps = 8) const;
    // From a long run, once it has settled.
    double steadyStepS() const;

    QList<Action> step;
    int ranks = 1;
    qint64 dispatch = 4; // Host time before each launch.
    int unmarkedSteps = 0; // The first ones, in which it settles.
    bool recordsWaits = false; // Else the trace has only the calls, as by default.
};

} // namespace Layerscope::Testing
