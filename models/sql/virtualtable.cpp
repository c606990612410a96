#include "virtualtable.h"

#include "rowindex.h"

#include <sqlite3.h>

#include <map>
#include <span>

namespace Layerscope::Sql {
namespace {

struct Source
{
    const Table &table;
    size_t runs;
    std::map<int, RowIndex> searches; // By column.
    std::map<QList<int>, RowIndex> groupings;
    QList<QList<int>> plannedGroupings;

    const RowIndex &searchOf(int column)
    {
        const auto known = searches.find(column);
        return known != searches.end() ? known->second
                                       : searches[column] = indexByHash(table, runs, column);
    }

    const RowIndex &groupingOf(const QList<int> &columns)
    {
        const auto known = groupings.find(columns);
        return known != groupings.end() ? known->second
                                        : groupings[columns] = indexByValues(table, runs, columns);
    }
};

// A plan's number is the column to search, or this for a plain scan, or less for a grouping.
constexpr int plainScan = -1;

struct VirtualTable : sqlite3_vtab
{
    Source *source = nullptr;
};

// It goes through all rows, or through those of an index.
struct Cursor : sqlite3_vtab_cursor
{
    Position position;
    size_t rowsOfRun = 0;
    std::optional<std::span<const RowIndex::value_type>> matches;
    int searches = 0;

    Source &source() const { return *static_cast<VirtualTable *>(pVtab)->source; }
    Position current() const { return matches ? matches->front().second : position; }

    void enterRun(quint32 run)
    {
        for (position = {run}; position.run < source().runs; ++position.run) {
            rowsOfRun = source().table.rows(position.run);
            if (rowsOfRun > 0)
                return;
        }
    }
};

Cursor &cursorOf(sqlite3_vtab_cursor *cursor)
{
    return *static_cast<Cursor *>(cursor);
}

// No exception may pass through SQLite.
template<typename Work>
int guarded(const Work &work)
{
    try {
        work();
        return SQLITE_OK;
    } catch (const std::bad_alloc &) {
        return SQLITE_NOMEM;
    }
}

int connectTable(sqlite3 *connection, void *source, int, const char *const *, sqlite3_vtab **table,
                 char **)
{
    QByteArrayList columns;
    for (const Table::Column &column : static_cast<Source *>(source)->table.columns)
        columns += column.name + ' ' + column.sqlType();
    const int status =
        sqlite3_declare_vtab(connection, QByteArray("CREATE TABLE x(" + columns.join(", ") + ')'));
    if (status == SQLITE_OK)
        *table = new VirtualTable{{}, static_cast<Source *>(source)};
    return status;
}

void planGrouping(Source &source, sqlite3_index_info *plan)
{
    constexpr int isGroupBy = 1;
    QList<int> columns;
    for (const auto &term : std::span(plan->aOrderBy, plan->nOrderBy)) {
        if (term.iColumn < 0 || term.desc != 0
            || source.table.columns[term.iColumn].type == Table::Column::Type::Real)
            return;
        columns += term.iColumn;
    }
    if (columns.isEmpty() || sqlite3_vtab_distinct(plan) != isGroupBy)
        return;
    source.plannedGroupings += columns;
    plan->idxNum = plainScan - int(source.plannedGroupings.size());
    plan->orderByConsumed = 1;
}

// Takes the equality that narrows most. SQLite still checks it, since hashes may collide.
int planSearch(sqlite3_vtab *table, sqlite3_index_info *plan)
{
    using enum Table::Column::Type;
    const std::vector<Table::Column> &columns =
        static_cast<VirtualTable *>(table)->source->table.columns;
    plan->idxNum = plainScan;
    plan->estimatedRows = 1'000'000;
    std::optional<int> best;
    for (int index = 0; index < plan->nConstraint; ++index) {
        const auto &constraint = plan->aConstraint[index];
        if (constraint.usable == 0 || constraint.op != SQLITE_INDEX_CONSTRAINT_EQ
            || constraint.iColumn < 0 || columns[constraint.iColumn].type == Real
            || qstricmp(sqlite3_vtab_collation(plan, index), "BINARY") != 0)
            continue;
        const Table::Column &column = columns[constraint.iColumn];
        const bool isConstant = [&] {
            sqlite3_value *value = nullptr;
            return sqlite3_vtab_rhs_value(plan, index, &value) == SQLITE_OK;
        }();
        const qint64 rows = column.type == EventId               ? 1
                            : column.type == LayerId             ? 100
                            : column.name == "run" || isConstant ? 500'000
                                                                 : 10'000;
        if (rows < plan->estimatedRows) {
            best = index;
            plan->idxNum = constraint.iColumn;
            plan->estimatedRows = rows;
        }
    }
    if (best)
        plan->aConstraintUsage[*best].argvIndex = 1;
    else
        planGrouping(*static_cast<VirtualTable *>(table)->source, plan);
    plan->estimatedCost = double(plan->estimatedRows);
    return SQLITE_OK;
}

// Nothing where SQLite would convert the value before it compares.
std::optional<size_t> hashOfWanted(sqlite3_value *value, Table::Column::Type type)
{
    const int own = sqlite3_value_type(value);
    if (own == SQLITE_TEXT && type == Table::Column::Type::Text) {
        const unsigned char *text = sqlite3_value_text(value);
        return hashOf(QByteArrayView(text, sqlite3_value_bytes(value)));
    }
    return own == SQLITE_INTEGER && type != Table::Column::Type::Text
               ? std::optional(size_t(sqlite3_value_int64(value)))
               : std::nullopt;
}

int startSearch(sqlite3_vtab_cursor *raw, int column, const char *, int, sqlite3_value **values)
{
    Cursor &cursor = cursorOf(raw);
    return guarded([&] {
        cursor.matches.reset();
        if (column < plainScan) {
            cursor.matches = cursor.source().groupingOf(
                cursor.source().plannedGroupings.at(plainScan - column - 1));
            return;
        }
        if (column >= 0 && sqlite3_value_type(values[0]) == SQLITE_NULL) {
            cursor.matches.emplace();
            return;
        }
        // One search is quicker without building an index.
        const auto hash = column < 0 || cursor.searches++ == 0
                              ? std::nullopt
                              : hashOfWanted(values[0], cursor.source().table.columns[column].type);
        if (hash)
            cursor.matches = std::span(std::ranges::equal_range(
                cursor.source().searchOf(column), *hash, {}, &RowIndex::value_type::first));
        else
            cursor.enterRun(0);
    });
}

int advance(sqlite3_vtab_cursor *raw)
{
    Cursor &cursor = cursorOf(raw);
    return guarded([&] {
        if (cursor.matches)
            cursor.matches = cursor.matches->subspan(1);
        else if (++cursor.position.row == cursor.rowsOfRun)
            cursor.enterRun(cursor.position.run + 1);
    });
}

struct ResultSetter
{
    sqlite3_context *context;

    void operator()(std::monostate) const {}
    void operator()(qint64 number) const { sqlite3_result_int64(context, number); }
    void operator()(double number) const { sqlite3_result_double(context, number); }
    void operator()(QByteArrayView text) const { setText(text, SQLITE_STATIC); }
    void operator()(const QString &text) const { setText(text.toUtf8(), SQLITE_TRANSIENT); }

    void setText(QByteArrayView text, sqlite3_destructor_type owner) const
    {
        if (!text.isEmpty())
            sqlite3_result_text(context, text.data(), int(text.size()), owner);
    }
};

int readCell(sqlite3_vtab_cursor *raw, sqlite3_context *context, int column)
{
    const Cursor &cursor = cursorOf(raw);
    return guarded([&] {
        const auto [run, row] = cursor.current();
        std::visit(ResultSetter{context}, cursor.source().table.columns[column].cell(run, row));
    });
}

// Without xCreate, the table exists under the module's name and cannot be changed.
constexpr sqlite3_module readOnlyModule = {
    .xConnect = connectTable,
    .xBestIndex = planSearch,
    .xDisconnect =
        [](sqlite3_vtab *table) {
            delete static_cast<VirtualTable *>(table);
            return SQLITE_OK;
        },
    .xOpen = [](sqlite3_vtab *,
                sqlite3_vtab_cursor **cursor) { return guarded([=] { *cursor = new Cursor(); }); },
    .xClose =
        [](sqlite3_vtab_cursor *cursor) {
            delete &cursorOf(cursor);
            return SQLITE_OK;
        },
    .xFilter = startSearch,
    .xNext = advance,
    .xEof =
        [](sqlite3_vtab_cursor *raw) {
            const Cursor &cursor = cursorOf(raw);
            return int(cursor.matches ? cursor.matches->empty()
                                      : cursor.position.run >= cursor.source().runs);
        },
    .xColumn = readCell,
    .xRowid =
        [](sqlite3_vtab_cursor *cursor, sqlite3_int64 *id) {
            const auto [run, row] = cursorOf(cursor).current();
            *id = qint64(run) << 32 | row;
            return SQLITE_OK;
        }};

} // namespace

void addVirtualTable(sqlite3 *connection, const Table &table, size_t runs)
{
    sqlite3_create_module_v2(connection, table.name, &readOnlyModule, new Source{table, runs},
                             [](void *source) { delete static_cast<Source *>(source); });
}

} // namespace Layerscope::Sql
