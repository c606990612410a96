#include "rundatabase.h"

#include "stop.h"
#include "tr.h"
#include "virtualtable.h"

#include <QtEndian>

#include <sqlite3.h>

namespace Layerscope::Sql {
namespace {

using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt *)>;

int allowOnlyReading(void *, int action, const char *table, const char *detail, const char *,
                     const char *)
{
    // SQLite asks this when a statement first uses a virtual table, and writes nothing.
    const bool declaresTable = action == SQLITE_UPDATE && qstrcmp(table, "sqlite_master") == 0;
    const bool isHarmless = action == SQLITE_FUNCTION && qstrcmp(detail, "load_extension") != 0
                            && qstrcmp(detail, "fts3_tokenizer") != 0;
    return action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE
                   || isHarmless || declaresTable
               ? SQLITE_OK
               : SQLITE_DENY;
}

QVariant cellOf(sqlite3_stmt *statement, int column)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL: return {};
    case SQLITE_INTEGER:
    case SQLITE_FLOAT: return sqlite3_column_double(statement, column);
    default: break;
    }
    const unsigned char *text = sqlite3_column_text(statement, column);
    return QString::fromUtf8(QByteArrayView(text, sqlite3_column_bytes(statement, column)));
}

QList<QueryResult::Column> columnsOf(sqlite3_stmt *statement, const std::vector<Table> &tables)
{
    QList<QueryResult::Column> columns;
    QHash<QString, int> uses;
    for (int index = 0; index < sqlite3_column_count(statement); ++index) {
        // JSON and CSV find a column by its name, and a join often has one twice.
        const QString name = QString::fromUtf8(sqlite3_column_name(statement, index));
        QString unique = name;
        while (uses[unique]++ > 0)
            unique = QString("%1_%2").arg(name).arg(uses[name]);
        QueryResult::Column &column = columns.emplace_back(QueryResult::Column{name, unique});
        const auto table = std::ranges::find(
            tables, QByteArray(sqlite3_column_table_name(statement, index)), &Table::name);
        if (table == tables.end())
            continue;
        const auto own = std::ranges::find(table->columns,
                                           QByteArray(sqlite3_column_origin_name(statement, index)),
                                           &Table::Column::name);
        if (own != table->columns.end())
            column.origin = own->type;
    }
    return columns;
}

QueryResult failureAt(const QString &cause, const QByteArray &sql, qsizetype byteOffset)
{
    if (byteOffset < 0 || byteOffset > sql.size())
        return {.error = cause};
    const QString before = QString::fromUtf8(sql.first(byteOffset));
    return {.error = Tr::tr("line %1, column %2: %3")
                         .arg(QString::number(before.count(u'\n') + 1),
                              QString::number(before.size() - before.lastIndexOf(u'\n')), cause),
            .errorOffset = before.size()};
}

} // namespace

RunDatabase::RunDatabase(const RunViews &runs, const std::stop_token &stop)
    : m_stop(stop)
{
    for (const RunView &run : runs)
        m_runs.emplace_back(run, stop);
    m_tables = tablesOf(m_runs);
}

RunDatabase::Connection RunDatabase::connect(const QString &path)
{
    // A runaway query must fail before the machine swaps.
    sqlite3_hard_heap_limit64(4'000'000'000);
    sqlite3 *connection = nullptr;
    sqlite3_open_v2(path.toUtf8(), &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                    nullptr);
    if (!connection)
        throw std::bad_alloc();
    sqlite3_exec(connection, "PRAGMA temp_store = MEMORY", nullptr, nullptr, nullptr);
    sqlite3_progress_handler(
        connection, 10'000,
        [](void *stop) { return int(static_cast<std::stop_token *>(stop)->stop_requested()); },
        &m_stop);
    return {connection, sqlite3_close_v2};
}

QueryResult RunDatabase::query(const QString &sql, std::optional<qint64> mostRows)
{
    const Connection owned = connect(":memory:");
    sqlite3 *connection = owned.get();
    for (const Table &table : m_tables)
        addVirtualTable(connection, table, m_runs.size());
    sqlite3_limit(connection, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_set_authorizer(connection, allowOnlyReading, nullptr);

    const QByteArray text = sql.toUtf8();
    const char *rest = text.constData();
    int status = SQLITE_OK;
    const auto prepareNext = [&] {
        sqlite3_stmt *statement = nullptr;
        status = sqlite3_prepare_v2(connection, rest, -1, &statement, &rest);
        return Statement(statement, sqlite3_finalize);
    };
    const Statement statement = prepareNext();
    if (status == SQLITE_AUTH || (statement && sqlite3_stmt_readonly(statement.get()) == 0))
        return {.error = Tr::tr("a query can only read")};
    if (status != SQLITE_OK)
        return failureAt(QString::fromUtf8(sqlite3_errmsg(connection)), text,
                         sqlite3_error_offset(connection));
    if (!statement)
        return {.error = Tr::tr("the query is empty")};
    if (const qsizetype end = rest - text.constData(); prepareNext() || status != SQLITE_OK)
        return failureAt(Tr::tr("only one statement can be run at a time"), text, end);

    QueryResult result{columnsOf(statement.get(), m_tables)};
    constexpr qsizetype cellsPerText = 16; // So that long texts count towards the limit too.
    qsizetype cells = 0;
    while ((status = sqlite3_step(statement.get())) == SQLITE_ROW && cells < QueryResult::mostCells
           && result.rows() != mostRows) {
        for (int column = 0; column < result.columns.size(); ++column) {
            const QVariant &cell = result.cells.emplace_back(cellOf(statement.get(), column));
            cells +=
                1
                + (cell.typeId() == QMetaType::QString ? cell.toString().size() / cellsPerText : 0);
        }
    }
    throwIfStopped(m_stop);
    result.isCut = status == SQLITE_ROW;
    if (status != SQLITE_DONE && !result.isCut)
        return {.error = QString::fromUtf8(sqlite3_errmsg(connection))};
    return result;
}

std::optional<QString> RunDatabase::write(const QString &path)
{
    const Connection connection = connect(path);
    QByteArray script =
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA application_id = "
        + QByteArray::number(qFromBigEndian<qint32>(signature.data())) + "; BEGIN;";
    // The file's tables take the names, so those that are read get others.
    std::vector<Table> sources = m_tables;
    for (Table &source : sources) {
        const QByteArray name = std::exchange(source.name, "open_" + source.name);
        addVirtualTable(connection.get(), source, m_runs.size());
        QByteArrayList columns;
        for (const Table::Column &column : source.columns)
            columns +=
                column.name + ' ' + column.sqlType() + (column.name == "id" ? " PRIMARY KEY" : "");
        script += "CREATE TABLE " + name + '(' + columns.join(", ") + "); INSERT INTO " + name
                  + " SELECT * FROM " + source.name + ';';
    }
    const int status =
        sqlite3_exec(connection.get(), QByteArray(script + "COMMIT"), nullptr, nullptr, nullptr);
    throwIfStopped(m_stop);
    return status == SQLITE_OK ? std::nullopt
                               : std::optional(QString::fromUtf8(sqlite3_errmsg(connection.get())));
}

RunViews RunDatabase::runsWithLostEvents() const
{
    RunViews lost;
    for (const RunRecords &records : m_runs) {
        if (records.hasLostEvents())
            lost += records.run();
    }
    return lost;
}

} // namespace Layerscope::Sql
