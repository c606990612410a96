#pragma once

#include "sqltable.h"

#include <QList>

namespace Layerscope::Sql {

struct Position
{
    quint32 run = 0;
    quint32 row = 0;

    auto operator<=>(const Position &) const = default;
};

// A table's rows in the order of a key.
using RowIndex = std::vector<std::pair<size_t, Position>>;

size_t hashOf(const Value &value);
// SQLite indexes no virtual table by itself, so a join would read one table again for each row of
// the other. The keys are the hashes of the column's values.
RowIndex indexByHash(const Table &table, size_t runs, int column);
// In the order of those columns, which must hold whole numbers or text. A few thousand names are
// sorted far sooner than SQLite sorts the million rows that have them.
RowIndex indexByValues(const Table &table, size_t runs, const QList<int> &columns);

} // namespace Layerscope::Sql
