#include "queryview.h"

#include "columnsmodel.h"
#include "notices.h"
#include "rundatabase.h"
#include "tr.h"

#include <cmath>

namespace Layerscope {
namespace {

using SqlType = Sql::Table::Column::Type;

struct QueryOptions
{
    QString sql;
    bool isRun = false;
    QStringList history;
    std::optional<qint64> mostRows; // The window would pause for millions.
};

std::shared_ptr<ColumnsModel> schemaTable(const std::vector<Sql::Table> &tables)
{
    struct Entry
    {
        QString name;
        QString type;
        QString meaning;
    };
    std::vector<Entry> entries;
    std::vector<int> parents;
    for (const Sql::Table &table : tables) {
        const int parent = int(entries.size());
        entries.push_back({table.name, {}, table.meaning});
        parents.push_back(-1);
        for (const Sql::Table::Column &column : table.columns) {
            entries.push_back({column.name, column.sqlType().toLower(), column.meaning});
            parents.push_back(parent);
        }
    }
    const SharedRows rows(std::move(entries));
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        .caption = {.headline = Tr::tr("The tables and their columns:")},
        .key = "schema",
        .columns = {{"name", Tr::tr("Table or column"), Unit::None, {}, rows.cells(&Entry::name)},
                    {"type", Tr::tr("Type"), Unit::None, {}, rows.cells(&Entry::type)},
                    {"meaning", Tr::tr("Holds"), Unit::None, {}, rows.cells(&Entry::meaning)}},
        .rows = rows.size(),
        .parents = parents});
}

// A column's name says its unit, as the tables' own names do.
Column resultColumn(const std::shared_ptr<const Sql::QueryResult> &result, qsizetype position)
{
    const auto &[name, key, origin] = result->columns[position];
    const auto valueAt = [=](qsizetype row) -> const QVariant & {
        return result->cells[row * result->columns.size() + position];
    };
    bool hasText = false;
    for (qsizetype row = 0; row < result->rows() && !hasText; ++row)
        hasText = valueAt(row).typeId() == QMetaType::QString;
    const bool isId = origin == SqlType::EventId || origin == SqlType::LayerId;
    const Unit unit = hasText                                             ? Unit::None
                      : name.endsWith(u"_s") && !name.endsWith(u"_per_s") ? Unit::Seconds
                      : name.endsWith(u"bytes")                           ? Unit::Bytes
                                                                          : Unit::Count;
    return {key, key, unit, {}, [=](int row) {
                Cell cell;
                cell.value = valueAt(row);
                if (cell.value.typeId() == QMetaType::Double
                    && !std::isfinite(cell.value.toDouble()))
                    cell.value = {};
                if (isId && cell.value.isValid())
                    cell.text = QString::number(cell.value.toLongLong());
                return cell;
            }};
}

// Turns the ids in a result into places in the timeline and the layers.
class ResultLinks
{
public:
    ResultLinks(std::shared_ptr<const Sql::QueryResult> result, RunViews runs,
                const std::stop_token &stop)
        : m_result(std::move(result))
        , m_runs(std::move(runs))
        , m_eventColumn(columnOf(SqlType::EventId))
        , m_layerColumn(columnOf(SqlType::LayerId))
    {
        QHash<qsizetype, std::vector<EventId>> events;
        for (qsizetype row = 0; row < m_result->rows(); ++row) {
            if (const auto id = idAt(row, m_eventColumn); id && m_runs.at(id->first).trace())
                events[id->first].push_back(EventId(id->second));
        }
        for (auto [run, ids] : events.asKeyValueRange()) {
            std::ranges::sort(ids);
            m_events[run] = {m_runs.at(run).timeline(stop),
                             std::make_shared<const std::vector<EventId>>(std::move(ids))};
        }
    }

    bool hasEvents() const { return !m_events.isEmpty(); }

    LayerSet operator()(int row) const
    {
        if (const auto id = idAt(row, m_eventColumn)) {
            const auto [timeline, all] = m_events[id->first];
            if (!timeline || id->second >= timeline->eventCount())
                return {};
            const TimelineEvent &event = timeline->event(EventId(id->second));
            Moment moment(event.span(), EventId(id->second), timeline);
            moment.fellows = all;
            return {m_runs[id->first].id, event.layer < 0 ? QList<int>() : QList{event.layer},
                    moment};
        }
        const auto id = idAt(row, m_layerColumn);
        return id ? LayerSet{m_runs[id->first].id, {int(id->second)}} : LayerSet();
    }

private:
    qsizetype columnOf(SqlType type) const
    {
        return std::ranges::find(m_result->columns, type, &Sql::QueryResult::Column::origin)
               - m_result->columns.begin();
    }

    // Its run's position, and its number there. A union can put any value into a column of ids.
    std::optional<std::pair<qsizetype, quint32>> idAt(qsizetype row, qsizetype column) const
    {
        if (column == m_result->columns.size())
            return std::nullopt;
        const QVariant &cell = m_result->cells[row * m_result->columns.size() + column];
        const double id = cell.typeId() == QMetaType::Double ? cell.toDouble() : -1;
        if (id < 0 || id >= double(m_runs.size() * Sql::idsPerRun)
            || qint64(id) % Sql::idsPerRun > std::numeric_limits<int>::max())
            return std::nullopt;
        return std::pair(qint64(id) / Sql::idsPerRun, quint32(qint64(id) % Sql::idsPerRun));
    }

    std::shared_ptr<const Sql::QueryResult> m_result;
    RunViews m_runs;
    qsizetype m_eventColumn;
    qsizetype m_layerColumn;
    QHash<qsizetype,
          std::pair<std::shared_ptr<const Timeline>, std::shared_ptr<const std::vector<EventId>>>>
        m_events;
};

Caption queryCaption(const Sql::QueryResult &result, const Sql::RunDatabase &database,
                     const RunViews &runs)
{
    Caption caption{.sources = sourceFiles(runs)};
    if (!result.error.isEmpty()) {
        caption.headline = Tr::tr("The query failed: %1.").arg(result.error);
        return caption;
    }
    caption.headline = result.isCut
                           ? Tr::tr("The query gives more than %Ln row(s).", nullptr, result.rows())
                           : Tr::tr("The query gives %Ln row(s).", nullptr, result.rows());
    if (result.isCut)
        caption.notices +=
            Tr::tr("Only the first rows are kept; “layerscope query -o” writes whole tables.");
    for (const RunView &run : database.runsWithLostEvents())
        caption.notices +=
            (run.trace() ? Tr::tr("%1 has changed or is gone, so its events are missing.")
                         : Tr::tr("%1 has too many calls, so they are missing."))
                .arg(run.profile->fileName());
    RunViews doubtful = runs;
    doubtful.removeIf([](const RunView &run) {
        return run.profile->isComplete() && run.run->caveat != Caveat::LostKernels;
    });
    caption.notices += sourceNotices(doubtful);
    if (std::ranges::any_of(
            runs, [](const RunView &run) { return !run.trace() && !run.kernels().empty(); }))
        caption.notices += Tr::tr(
            "A table of kernels has only totals, so each call has the mean time of its kernel.");
    return caption;
}

Answer answerQuery(const Subject &subject, const QueryOptions &options, const std::stop_token &stop)
{
    throwIfStopped(stop);
    Sql::RunDatabase database(subject.runs, stop);
    Answer answer{.isWorthReporting = false};
    ColumnsModel::Definition table{
        .caption =
            {.headline = Tr::tr(
                 "These tables hold the %Ln run(s) in use, and a query reads them in SQLite’s SQL.",
                 nullptr, subject.runs.size())},
        .key = "rows"};
    if (options.isRun) {
        const auto result =
            std::make_shared<const Sql::QueryResult>(database.query(options.sql, options.mostRows));
        table.caption = queryCaption(*result, database, subject.runs);
        for (qsizetype position = 0; position < result->columns.size(); ++position)
            table.columns += resultColumn(result, position);
        table.rows = result->rows();
        const ResultLinks links(result, subject.runs, stop);
        table.layersOf = links;
        table.followsLayers = false;
        table.furtherContent = [=] { return Record{{"all_rows", !result->isCut}}; };
        answer.applied["sql"] = {.value = options.sql,
                                 .largest = result->errorOffset,
                                 .objection = result->error,
                                 .isOffered = links.hasEvents()};
    }
    using enum Answer::Table::InText;
    answer.tables = {{"main", table.rows > 0 ? Tr::tr("Result") : QString(),
                      std::make_shared<ColumnsModel>(table)},
                     {"schema", Tr::tr("Schema"), schemaTable(database.tables()),
                      options.isRun ? Never : After}};
    answer.frontTable = table.rows > 0 ? "main" : "schema";
    answer.chart = [] { return ChartSpec(); };
    return answer;
}

} // namespace

View queryView()
{
    View view{.name = "query",
              .title = Tr::tr("Query"),
              .purpose = Tr::tr("Ask about events, kernels, layers and steps in SQL."),
              .inReport = View::InReport::Never,
              .files = View::Files::Tables,
              .readsEvents = true,
              .fits = [](const RunViews &runs) { return !runs.isEmpty(); },
              .tableFlags = {{"schema", {}, Tr::tr("List the tables and their columns.")}}};
    const Option sql{
        .key = "sql",
        .title = Tr::tr("Query"),
        .flag = {"sql", "TEXT", Tr::tr("For query: one SELECT statement."), {{"running", true}}}};
    // A workspace may come from someone else, and its query may never end.
    const Option running{.key = "running", .isRestored = false};
    view.define(answerQuery,
                {{&QueryOptions::sql, sql},
                 {&QueryOptions::isRun, running},
                 {&QueryOptions::history, {.key = "history"}},
                 {&QueryOptions::mostRows, {.key = "most_rows", .isRestored = false}}});
    return view;
}

} // namespace Layerscope
