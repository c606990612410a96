#pragma once

#include "schema.h"

struct sqlite3;

namespace Layerscope::Sql {

struct QueryResult
{
    struct Column
    {
        QString name;
        QString key; // The name, with a number if an earlier column has it too.
        std::optional<Table::Column::Type> origin; // If it is a table's column, unchanged.
    };

    static constexpr qsizetype mostCells = 20'000'000;

    QList<Column> columns;
    std::vector<QVariant> cells; // Row after row.
    bool isCut = false; // At mostCells, or at the rows that were asked for.
    QString error; // With its place, if SQLite knows that.
    qsizetype errorOffset = -1; // In the query's text.

    qsizetype rows() const { return columns.isEmpty() ? 0 : std::ssize(cells) / columns.size(); }
};

// Some runs as the tables of an SQLite database. Its functions throw Stopped.
class RunDatabase
{
public:
    // A file that write() made has these four bytes there.
    static constexpr QByteArrayView signature = "Lscp";
    static constexpr qint64 signatureOffset = 68;

    explicit RunDatabase(const RunViews &runs, const std::stop_token &stop = {});
    Q_DISABLE_COPY_MOVE(RunDatabase)

    const std::vector<Table> &tables() const { return m_tables; }
    // It can only read: no statement can attach, write or load anything.
    QueryResult query(const QString &sql, std::optional<qint64> mostRows = {});
    // Copies the tables into a new or empty file. Gives the cause if that fails.
    std::optional<QString> write(const QString &path);

    // The traces whose events were wanted, and could not be read again.
    RunViews runsWithLostEvents() const;

private:
    using Connection = std::unique_ptr<sqlite3, int (*)(sqlite3 *)>;

    Connection connect(const QString &path);

    std::stop_token m_stop;
    std::vector<RunRecords> m_runs;
    std::vector<Table> m_tables;
};

} // namespace Layerscope::Sql
