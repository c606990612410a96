#pragma once

#include "input.h"

#include <QSet>

struct sqlite3;
struct sqlite3_stmt;

namespace Layerscope::Nsys {

// One row of a query, by the positions of the columns that were asked for.
class Row
{
public:
    explicit Row(sqlite3_stmt *statement)
        : m_statement(statement)
    {}

    // Nothing for null, and for a column that the table lacks.
    std::optional<qint64> integer(int column) const;
    qint64 operator[](int column) const { return integer(column).value_or(0); }
    QByteArrayView text(int column) const;

private:
    sqlite3_stmt *m_statement;
};

// An SQLite file that is only read: nothing is written to it, or beside it.
class Database
{
public:
    // Throws ParseError if it is locked, or too damaged to list its tables.
    explicit Database(Input &input);

    bool hasTable(const QString &table) const { return m_tables.contains(table); }
    // For the progress, which goes by the rows of these tables.
    void expect(const QStringList &tables);
    // A missing table has no rows. Damage is reported as a loss, and ends the table.
    void forEachRow(const QString &table, const QStringList &columns,
                    const std::function<void(const Row &)> &take);
    // Only strings that are asked for are read, since others hold the host's name and environment.
    QString stringOf(qint64 id);

private:
    using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt *)>;

    void open();
    Statement prepare(const QString &sql) const;
    // Returns whether it got to the end.
    bool run(const QString &sql, const std::function<void(const Row &)> &take);

    Input &m_input;
    QByteArray m_bytes; // Of a compressed or piped one.
    std::unique_ptr<sqlite3, int (*)(sqlite3 *)> m_connection;
    Statement m_stringQuery;
    QSet<QString> m_tables;
    QHash<qint64, QString> m_strings;
    double m_expectedRows = 1;
    qint64 m_rows = 0;
};

} // namespace Layerscope::Nsys
