#pragma once

#include "runrecords.h"
#include "sqltable.h"

namespace Layerscope::Sql {

// The id of an event or a layer has its run's position in its upper digits, so ids are unique
// across runs and can be worked out without reading any other run.
constexpr qint64 idsPerRun = 10'000'000'000;

// They read `runs`, which must outlive them.
std::vector<Table> tablesOf(std::vector<RunRecords> &runs);

} // namespace Layerscope::Sql
