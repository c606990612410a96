#pragma once

#include "sqltable.h"

struct sqlite3;

namespace Layerscope::Sql {

// Lets the connection's queries read the table under its name. The table must outlive it.
void addVirtualTable(sqlite3 *connection, const Table &table, size_t runs);

} // namespace Layerscope::Sql
