#include "database.h"

#include "text.h"
#include "tr.h"

#include <QFileInfo>
#include <QUrl>
#include <QtEndian>

#include <sqlite3.h>

namespace Layerscope::Nsys {
namespace {

// Places in the file's header.
constexpr qsizetype pageSizeAt = 16;
constexpr qsizetype journalModeAt = 18;
constexpr qsizetype pageCountAt = 28;
constexpr qsizetype headerSize = 100;

qint64 statedSize(QByteArrayView head)
{
    const qint64 pageSize = qFromBigEndian<quint16>(head.data() + pageSizeAt);
    return (pageSize == 1 ? 65536 : pageSize) * qFromBigEndian<quint32>(head.data() + pageCountAt);
}

ParseError lockedError()
{
    return ParseError(Tr::tr(
        "the database is locked or still being written; open it once the export has finished"));
}

} // namespace

std::optional<qint64> Row::integer(int column) const
{
    sqlite3_value *value = sqlite3_column_value(m_statement, column);
    if (sqlite3_value_type(value) != SQLITE_INTEGER)
        return std::nullopt;
    return sqlite3_value_int64(value);
}

QByteArrayView Row::text(int column) const
{
    const unsigned char *bytes = sqlite3_column_text(m_statement, column);
    return {bytes, sqlite3_column_bytes(m_statement, column)};
}

Database::Database(Input &input)
    : m_input(input)
    , m_connection(nullptr, sqlite3_close_v2)
    , m_stringQuery(nullptr, sqlite3_finalize)
{
    if (input.head().size() < headerSize)
        throw ParseError(Tr::tr("the file is cut off"));
    open();
    // The first lets it read a file that is cut off. No table may run code of the file's own.
    run("PRAGMA writable_schema = ON", {});
    run("PRAGMA trusted_schema = OFF", {});
    run("PRAGMA cell_size_check = ON", {});
    run("BEGIN", {});
    if (!run("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0",
             [this](const Row &row) { m_tables += decodeText(row.text(0)); })) {
        const int code = sqlite3_errcode(m_connection.get());
        if (code == SQLITE_BUSY || code == SQLITE_LOCKED || code == SQLITE_READONLY)
            throw lockedError();
        throw ParseError(Tr::tr("the database is damaged (%1); export it again")
                             .arg(sqlite3_errmsg(m_connection.get())));
    }
    if (hasTable("StringIds"))
        m_stringQuery = prepare("SELECT value FROM StringIds WHERE id = ?");
}

void Database::open()
{
    const QString &path = m_input.path();
    const bool usesLog = m_input.head()[journalModeAt] == 2;
    const qint64 size = statedSize(m_input.head());
    const bool isFile = m_input.isStoredAsIs();
    if (isFile && usesLog && QFileInfo(path + "-wal").size() > 0)
        throw lockedError();
    // Unless it is immutable, SQLite makes files beside one that keeps a write-ahead log.
    const QByteArray name =
        isFile ? QUrl::fromLocalFile(QFileInfo(path).absoluteFilePath()).toEncoded()
                     + (usesLog ? "?immutable=1" : "")
               : ":memory:";
    sqlite3 *connection = nullptr;
    int status = sqlite3_open_v2(
        name, &connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    m_connection.reset(connection);
    if (!isFile && status == SQLITE_OK) {
        m_bytes = m_input.readAll();
        m_bytes.replace(journalModeAt, 2, "\1\1");
        status = sqlite3_deserialize(connection, "main",
                                     reinterpret_cast<unsigned char *>(m_bytes.data()),
                                     m_bytes.size(), m_bytes.size(), SQLITE_DESERIALIZE_READONLY);
    }
    if (status != SQLITE_OK)
        throw ParseError(Tr::tr("the database cannot be opened (%1)").arg(sqlite3_errstr(status)));
    if (const qint64 actual = isFile ? QFileInfo(path).size() : m_bytes.size(); actual < size)
        m_input.reportLoss(Tr::tr("the file is cut off"), {.offset = actual});
}

Database::Statement Database::prepare(const QString &sql) const
{
    sqlite3_stmt *statement = nullptr;
    sqlite3_prepare_v2(m_connection.get(), sql.toUtf8(), -1, &statement, nullptr);
    return {statement, sqlite3_finalize};
}

bool Database::run(const QString &sql, const std::function<void(const Row &)> &take)
{
    constexpr qint64 rowsPerReport = 4096;
    const Statement statement = prepare(sql);
    int status = SQLITE_ERROR;
    while (statement && (status = sqlite3_step(statement.get())) == SQLITE_ROW) {
        if (take)
            take(Row(statement.get()));
        if (++m_rows % rowsPerReport == 0)
            m_input.reportProgress(std::min(double(m_rows) / m_expectedRows, 1.0));
    }
    return status == SQLITE_DONE;
}

void Database::expect(const QStringList &tables)
{
    for (const QString &table : tables) {
        if (hasTable(table))
            run("SELECT max(rowid) FROM " + table,
                [this](const Row &row) { m_expectedRows += double(std::max<qint64>(row[0], 0)); });
    }
}

void Database::forEachRow(const QString &table, const QStringList &columns,
                          const std::function<void(const Row &)> &take)
{
    if (!hasTable(table))
        return;
    // This leaves out generated columns.
    QSet<QString> present;
    run("PRAGMA table_info(" + table + ')',
        [&](const Row &row) { present += decodeText(row.text(1)); });
    QStringList selected;
    for (const QString &column : columns)
        selected += present.contains(column) ? '"' + column + '"' : "NULL";
    if (!run("SELECT " + selected.join(u',') + " FROM " + table + " NOT INDEXED", take))
        m_input.reportLoss(
            Tr::tr("the table %1 is damaged; the rest of it was skipped").arg(table));
}

QString Database::stringOf(qint64 id)
{
    if (const auto found = m_strings.constFind(id); found != m_strings.cend())
        return *found;
    QString text;
    sqlite3_stmt *query = m_stringQuery.get();
    if (query && sqlite3_bind_int64(query, 1, id) == SQLITE_OK && sqlite3_step(query) == SQLITE_ROW)
        text = decodeText(Row(query).text(0));
    else
        m_input.reportLoss(Tr::tr("a name is missing from the table StringIds"));
    sqlite3_reset(query);
    // With emit_nvtx, each call has a string of its own.
    constexpr qsizetype mostKept = 100'000;
    if (m_strings.size() < mostKept)
        m_strings.insert(id, text);
    return text;
}

} // namespace Layerscope::Nsys
