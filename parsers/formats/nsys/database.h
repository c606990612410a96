#pragma once

#include "input.h"
#include "timespan.h"

#include <QSet>

#include <sqlite3.h>

namespace Layerscope::Nsys {

// One row of a query, by the positions of the columns that were asked for.
class Row
{
public:
    explicit Row(sqlite3_value **values)
        : m_values(values)
    {}

    // Nothing for null, and for a column that the table lacks.
    std::optional<qint64> integer(int column) const
    {
        return sqlite3_value_type(m_values[column]) == SQLITE_INTEGER
                   ? std::optional((*this)[column])
                   : std::nullopt;
    }
    qint64 operator[](int column) const { return sqlite3_value_int64(m_values[column]); }
    QByteArrayView text(int column) const;

private:
    sqlite3_value **m_values;
};

// An SQLite file that is only read: nothing is written to it, or beside it.
struct DatabaseFile
{
    // Throws ParseError if it is still being written.
    explicit DatabaseFile(Input &input);

    QByteArray uri;
    QByteArray bytes; // Of a compressed or piped one.
};

// A connection, for one thread. It collects its losses, since an Input serves only one thread.
class Database
{
public:
    // `report` gets the fraction that is read, and may throw. Throws ParseError if the file is
    // locked, or too damaged to list its tables.
    Database(const DatabaseFile &file, std::function<void(double)> report);

    Q_DISABLE_COPY_MOVE(Database)

    bool hasTable(const QString &table) const { return m_tables.contains(table); }
    // For the progress, which goes by the rows of these tables.
    void expect(const QStringList &tables);
    // A missing table has no rows. Damage is a loss, and ends the table.
    void forEachRow(const QString &table, const QStringList &columns,
                    const std::function<void(const Row &)> &take);
    // Only strings that are asked for are read, since others hold the host's name and environment.
    QString stringOf(qint64 id);
    // From the first two columns. An impossible one is a loss.
    std::optional<TimeSpan> spanOf(const Row &row);
    void reportLosses(Input &input) const;

private:
    using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt *)>;

    Statement prepare(const QString &sql) const;
    // Returns whether it got to the end.
    bool select(const QString &columns, const QString &source,
                const std::function<void(const Row &)> &take);

    std::function<void(double)> m_report;
    std::unique_ptr<sqlite3, int (*)(sqlite3 *)> m_connection;
    Statement m_stringQuery;
    QSet<QString> m_tables;
    QHash<qint64, QString> m_strings;
    QMap<QString, qint64> m_losses;
    const std::function<void(const Row &)> *m_take = nullptr;
    std::exception_ptr m_failure;
    double m_expectedRows = 1;
    qint64 m_rows = 0;
};

} // namespace Layerscope::Nsys
