#pragma once

#include "database.h"
#include "rangenames.h"

#include <deque>
#include <map>

namespace Layerscope::Nsys {

// A range or a call of the CUDA API.
struct HostEvent
{
    TimeSpan span;
    quint32 name = 0; // Among the export's ranges, or its calls.
    quint32 correlation = 0;
};

struct Thread
{
    QString name;
    std::vector<HostEvent> ranges; // By start, the longer first.
    std::vector<HostEvent> calls;
};

// A kernel, a copy or a whole CUDA graph.
struct Work
{
    TimeSpan span;
    quint32 kind = 0; // Among the export's.
    quint32 correlation = 0;
};

struct WorkKind
{
    QString name;
    bool isCopy = false;
    bool isGraph = false;
    LaunchShape shape;
    qint64 device = 0;
    qint64 stream = 0;
};

struct Process
{
    std::map<qint64, Thread> threads;
    std::deque<Work> work; // By start.
};

// The events of an Nsight Systems export.
struct Export
{
    std::map<qint64, Process> processes;
    std::vector<RangeName> ranges;
    QStringList calls;
    std::vector<WorkKind> kinds;
    QHash<qint64, QString> deviceNames;
};

Export readExport(Database &database, Input &input);

} // namespace Layerscope::Nsys
