#include "database.h"

#include "text.h"
#include "tr.h"

#include <QFileInfo>
#include <QScopedValueRollback>
#include <QUrl>
#include <QtEndian>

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

QString textOf(sqlite3_stmt *statement, int column)
{
    const unsigned char *bytes = sqlite3_column_text(statement, column);
    return decodeText(QByteArrayView(bytes, sqlite3_column_bytes(statement, column)));
}

} // namespace

QByteArrayView Row::text(int column) const
{
    const unsigned char *bytes = sqlite3_value_text(m_values[column]);
    return {bytes, sqlite3_value_bytes(m_values[column])};
}

DatabaseFile::DatabaseFile(Input &input)
{
    if (input.head().size() < headerSize)
        throw ParseError(Tr::tr("the file is cut off"));
    const QString &path = input.path();
    const bool usesLog = input.head()[journalModeAt] == 2;
    const qint64 size = statedSize(input.head());
    const bool isFile = input.isStoredAsIs();
    if (isFile && usesLog && QFileInfo(path + "-wal").size() > 0)
        throw lockedError();
    // Unless it is immutable, SQLite makes files beside one that keeps a write-ahead log.
    uri = isFile ? QUrl::fromLocalFile(QFileInfo(path).absoluteFilePath()).toEncoded()
                       + (usesLog ? "?immutable=1" : "")
                 : ":memory:";
    if (!isFile)
        bytes = input.readAll().replace(journalModeAt, 2, "\1\1");
    if (const qint64 actual = isFile ? QFileInfo(path).size() : bytes.size(); actual < size)
        input.reportLoss(Tr::tr("the file is cut off"), {.offset = actual});
}

Database::Database(const DatabaseFile &file, std::function<void(double)> report)
    : m_report(std::move(report))
    , m_connection(nullptr, sqlite3_close_v2)
    , m_stringQuery(nullptr, sqlite3_finalize)
{
    sqlite3 *connection = nullptr;
    int status =
        sqlite3_open_v2(file.uri, &connection,
                        SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    m_connection.reset(connection);
    if (!file.bytes.isEmpty() && status == SQLITE_OK)
        status = sqlite3_deserialize(
            connection, "main",
            reinterpret_cast<unsigned char *>(const_cast<char *>(file.bytes.data())),
            file.bytes.size(), file.bytes.size(), SQLITE_DESERIALIZE_READONLY);
    if (status != SQLITE_OK)
        throw ParseError(Tr::tr("the database cannot be opened (%1)").arg(sqlite3_errstr(status)));

    // Rows come through an aggregate function, which takes half the time of stepping through them.
    const auto takeRow = [](sqlite3_context *context, int, sqlite3_value **values) {
        constexpr qint64 rowsPerReport = 4096;
        auto &self = *static_cast<Database *>(sqlite3_user_data(context));
        try {
            (*self.m_take)(Row(values));
            if (++self.m_rows % rowsPerReport == 0)
                self.m_report(std::min(double(self.m_rows) / self.m_expectedRows, 1.0));
        } catch (...) {
            self.m_failure = std::current_exception();
            sqlite3_result_error(context, "", 0);
        }
    };
    sqlite3_create_function(connection, "take", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, this, nullptr,
                            takeRow, [](sqlite3_context *) {});
    // The first lets it read a file that is cut off. No table may run code of the file's own.
    for (const char *sql : {"PRAGMA writable_schema = ON", "PRAGMA trusted_schema = OFF",
                            "PRAGMA cell_size_check = ON", "BEGIN"})
        sqlite3_exec(connection, sql, nullptr, nullptr, nullptr);
    if (!select("name", "sqlite_master WHERE type = 'table' AND rootpage > 0",
                [this](const Row &row) { m_tables += decodeText(row.text(0)); })) {
        const int code = sqlite3_errcode(connection);
        if (code == SQLITE_BUSY || code == SQLITE_LOCKED || code == SQLITE_READONLY)
            throw lockedError();
        throw ParseError(Tr::tr("the database is damaged (%1); export it again")
                             .arg(sqlite3_errmsg(connection)));
    }
    if (hasTable("StringIds"))
        m_stringQuery = prepare("SELECT value FROM StringIds WHERE id = ?");
}

Database::Statement Database::prepare(const QString &sql) const
{
    sqlite3_stmt *statement = nullptr;
    sqlite3_prepare_v2(m_connection.get(), sql.toUtf8(), -1, &statement, nullptr);
    return {statement, sqlite3_finalize};
}

bool Database::select(const QString &columns, const QString &source,
                      const std::function<void(const Row &)> &take)
{
    const QScopedValueRollback taking(m_take, &take);
    const Statement statement = prepare("SELECT take(" + columns + ") FROM " + source);
    const bool isWhole = statement && sqlite3_step(statement.get()) == SQLITE_ROW;
    if (m_failure)
        std::rethrow_exception(std::exchange(m_failure, {}));
    return isWhole;
}

void Database::expect(const QStringList &tables)
{
    for (const QString &table : tables) {
        if (hasTable(table))
            select(
                "rows", "(SELECT max(rowid) AS rows FROM " + table + ')',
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
    const Statement info = prepare("PRAGMA table_info(" + table + ')');
    while (info && sqlite3_step(info.get()) == SQLITE_ROW)
        present += textOf(info.get(), 1);
    QStringList selected;
    for (const QString &column : columns)
        selected += present.contains(column) ? '"' + column + '"' : "NULL";
    if (!select(selected.join(u','), table + " NOT INDEXED", take))
        ++m_losses[Tr::tr("the table %1 is damaged; the rest of it was skipped").arg(table)];
}

std::optional<TimeSpan> Database::spanOf(const Row &row)
{
    // With these bounds no sum of times overflows.
    constexpr qint64 farthestNs = qint64(1) << 61;
    constexpr qint64 longestNs = qint64(1) << 46;
    const auto start = row.integer(0);
    const auto end = row.integer(1);
    if (start && end && *start > -farthestNs && *end < farthestNs && *end >= *start
        && *end - *start < longestNs)
        return TimeSpan{*start, *end};
    ++m_losses[Tr::tr("an event’s time is impossible, so it was skipped")];
    return std::nullopt;
}

void Database::reportLosses(Input &input) const
{
    for (const auto &[cause, count] : m_losses.asKeyValueRange()) {
        for (qint64 reported = 0; reported < count; ++reported)
            input.reportLoss(cause);
    }
}

QString Database::stringOf(qint64 id)
{
    if (const auto found = m_strings.constFind(id); found != m_strings.cend())
        return *found;
    QString text;
    sqlite3_stmt *query = m_stringQuery.get();
    if (query && sqlite3_bind_int64(query, 1, id) == SQLITE_OK && sqlite3_step(query) == SQLITE_ROW)
        text = textOf(query, 0);
    else
        ++m_losses[Tr::tr("a name is missing from the table StringIds")];
    sqlite3_reset(query);
    // With emit_nvtx, each call has a string of its own.
    constexpr qsizetype mostKept = 100'000;
    if (m_strings.size() < mostKept)
        m_strings.insert(id, text);
    return text;
}

} // namespace Layerscope::Nsys
