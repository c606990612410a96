#include "virtualtable.h"

#include <QHash>

#include <sqlite3.h>

#include <map>
#include <span>

namespace Layerscope::Sql {
namespace {

struct Position
{
    quint32 run = 0;
    quint32 row = 0;

    auto operator<=>(const Position &) const = default;
};

// The rows in the order of one column's hashes. SQLite indexes no virtual table by itself, so
// without this a join would read one table again for each row of the other.
using Index = std::vector<std::pair<size_t, Position>>;

size_t hashOfText(QByteArrayView text)
{
    return qHashBits(text.data(), text.size(), 1);
}

struct ValueHash
{
    size_t operator()(std::monostate) const { return 0; }
    size_t operator()(qint64 number) const { return size_t(number); }
    size_t operator()(double) const { return 0; } // Such columns get no index.
    size_t operator()(QByteArrayView text) const { return hashOfText(text); }
    size_t operator()(const QString &text) const { return hashOfText(text.toUtf8()); }
};

struct Source
{
    const Table &table;
    size_t runs;
    std::map<int, Index> indexes; // By column.

    const Index &indexOf(int column)
    {
        const auto [entry, isNew] = indexes.try_emplace(column);
        for (quint32 run = 0; run < runs && isNew; ++run) {
            for (quint32 row = 0, rows = quint32(table.rows(run)); row < rows; ++row)
                entry->second.push_back(
                    {std::visit(ValueHash(), table.columns[column].cell(run, row)), {run, row}});
        }
        // Ids are in order as they are.
        if (isNew && !std::ranges::is_sorted(entry->second))
            std::ranges::sort(entry->second);
        return entry->second;
    }
};

struct VirtualTable : sqlite3_vtab
{
    Source *source = nullptr;
};

// It goes through all rows, or through those of an index.
struct Cursor : sqlite3_vtab_cursor
{
    Position position;
    size_t rowsOfRun = 0;
    std::optional<std::span<const Index::value_type>> matches;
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

// Takes the equality that narrows most. SQLite still checks it, since hashes may collide.
int planSearch(sqlite3_vtab *table, sqlite3_index_info *plan)
{
    using enum Table::Column::Type;
    const std::vector<Table::Column> &columns =
        static_cast<VirtualTable *>(table)->source->table.columns;
    plan->idxNum = -1;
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
    plan->estimatedCost = double(plan->estimatedRows);
    return SQLITE_OK;
}

// Nothing where SQLite would convert the value before it compares.
std::optional<size_t> hashOfWanted(sqlite3_value *value, Table::Column::Type type)
{
    const int own = sqlite3_value_type(value);
    if (own == SQLITE_TEXT && type == Table::Column::Type::Text) {
        const unsigned char *text = sqlite3_value_text(value);
        return hashOfText({text, sqlite3_value_bytes(value)});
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
                cursor.source().indexOf(column), *hash, {}, &Index::value_type::first));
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
