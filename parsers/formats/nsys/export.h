#pragma once

#include "input.h"
#include "rangenames.h"
#include "tracebuilder.h"

#include <map>

namespace Layerscope::Nsys {

// The events of one process that uses a GPU.
struct Process
{
    TraceBuilder trace;
    std::map<quint32, RangeName> ranges; // By label.
    qint64 device = std::numeric_limits<qint64>::max(); // The first of those that it uses.
    bool hasWholeGraphs = false;
};

struct Export
{
    std::vector<Process> processes;
    QHash<qint64, QString> deviceNames;
};

Export readExport(Input &input);

} // namespace Layerscope::Nsys
