#include "schema.h"

#include "figures.h"
#include "holdings.h"
#include "timelinesummary.h"
#include "tr.h"
#include "workloadtext.h"

namespace Layerscope::Sql {
namespace {

using Type = Table::Column::Type;

// A table's row: its run, and what `Item` says of it.
template<typename Item>
struct Row
{
    RunRecords &records;
    qint64 firstId;
    Item item;

    Value idOf(EventId id) const { return id == EventId::None ? Value() : firstId + qint64(id); }
    Value idOfLayer(int layer) const { return layer < 0 ? Value() : firstId + layer; }
};

// Collects the columns of a table, whose first is always the run.
template<typename Item>
class TableMaker
{
public:
    TableMaker(std::vector<RunRecords> &runs, const QByteArray &name, const QString &meaning,
               const std::function<size_t(RunRecords &)> &rows,
               Item (*itemAt)(RunRecords &, size_t row))
        : m_runs(&runs)
        , m_itemAt(itemAt)
        , m_table{name, meaning, [runs = &runs, rows](size_t run) { return rows((*runs)[run]); }}
    {
        add("run", Type::Text, Tr::tr("The run’s label"),
            [](const Row<Item> &row) { return row.records.name(); });
    }

    template<typename Get>
    TableMaker &add(const QByteArray &name, Type type, const QString &meaning, Get get)
    {
        m_table.columns.push_back(
            {name, type, meaning, [runs = m_runs, itemAt = m_itemAt, get](size_t run, size_t row) {
                 RunRecords &records = (*runs)[run];
                 return Value(
                     get(Row<Item>{records, qint64(run) * idsPerRun, itemAt(records, row)}));
             }});
        return *this;
    }

    // For the span that `get` gives.
    template<typename Get>
    TableMaker &addTimes(Get get)
    {
        add("start_s", Type::Real, Tr::tr("Since the run’s recording began"),
            [=](const Row<Item> &row) { return orNull(row.records.secondsAt(get(row).startNs)); });
        return add("time_s", Type::Real, Tr::tr("Its length"),
                   [=](const Row<Item> &row) { return get(row).seconds(); });
    }

    Table table() const { return m_table; }

private:
    std::vector<RunRecords> *m_runs;
    Item (*m_itemAt)(RunRecords &, size_t);
    Table m_table;
};

using EventRow = Row<EventId>;

const TimelineEvent &eventOf(const EventRow &row)
{
    return row.records.timeline().event(row.item);
}

const EventLabel &eventLabelOf(const EventRow &row)
{
    return row.records.timeline().labelOf(eventOf(row));
}

TableMaker<EventId> &withEventColumns(TableMaker<EventId> &maker)
{
    return maker
        .add("id", Type::EventId, Tr::tr("Unique over all runs"),
             [](const EventRow &row) { return row.idOf(row.item); })
        .add("parent_id", Type::EventId, Tr::tr("The event around it in its lane"),
             [](const EventRow &row) { return row.idOf(row.records.parentOf(row.item)); })
        .add("name", Type::Text, Tr::tr("As the file has it"),
             [](const EventRow &row) { return QByteArrayView(row.records.labelOf(row.item).name); })
        .add("category", Type::Text, Tr::tr("As in the timeline, such as operator, matmul or idle"),
             [](const EventRow &row) {
                 return QByteArrayView(row.records.labelOf(row.item).category);
             })
        .addTimes([](const EventRow &row) { return eventOf(row).span(); })
        .add("own_time_s", Type::Real, Tr::tr("Less the events inside it"),
             [](const EventRow &row) { return double(row.records.ownNsOf(row.item)) / 1e9; })
        .add("step", Type::Integer, Tr::tr("From 1. GPU work is of the step that launched it"),
             [](const EventRow &row) { return orNull(row.records.stepOf(row.item)); })
        .add("lane", Type::Text, Tr::tr("Its thread or stream"),
             [](const EventRow &row) { return row.records.timeline().laneOf(row.item).title(); })
        .add("layer_id", Type::LayerId, Tr::tr("Its layer, if it is in a counted step"),
             [](const EventRow &row) { return row.idOfLayer(eventOf(row).layer); });
}

Table eventsTable(std::vector<RunRecords> &runs)
{
    TableMaker<EventId> maker(
        runs, "events", Tr::tr("Everything in the timeline but its counters"),
        [](RunRecords &run) { return run.events().size(); },
        [](RunRecords &run, size_t row) { return run.events()[row]; });
    return withEventColumns(maker).table();
}

Table kernelsTable(std::vector<RunRecords> &runs)
{
    TableMaker<EventId> maker(
        runs, "kernels", Tr::tr("The events that are kernels, without copies and fills"),
        [](RunRecords &run) { return run.kernels().size(); },
        [](RunRecords &run, size_t row) { return run.kernels()[row]; });
    return withEventColumns(maker)
        .add("launch_id", Type::EventId, Tr::tr("The call that launched it"),
             [](const EventRow &row) { return row.idOf(eventOf(row).link); })
        .add("grid", Type::Text, Tr::tr("In blocks"),
             [](const EventRow &row) { return eventLabelOf(row).shape.grid; })
        .add("block", Type::Text, Tr::tr("In threads"),
             [](const EventRow &row) { return eventLabelOf(row).shape.block; })
        .table();
}

Table edgesTable(std::vector<RunRecords> &runs)
{
    static constexpr std::array kinds = {"launch", "record", "stream_wait", "synchronisation",
                                         "backward"};
    return TableMaker<Edge>(
               runs, "edges", Tr::tr("What had to come before what"),
               [](RunRecords &run) { return run.timeline().edges.size(); },
               [](RunRecords &run, size_t row) { return run.timeline().edges[row]; })
        .add("kind", Type::Text, Tr::tr("launch, record, stream_wait, synchronisation or backward"),
             [](const Row<Edge> &row) { return QByteArrayView(kinds[size_t(row.item.kind)]); })
        .add("from_id", Type::EventId, Tr::tr("The earlier event"),
             [](const Row<Edge> &row) { return row.idOf(row.item.from); })
        .add("to_id", Type::EventId, Tr::tr("The later event"),
             [](const Row<Edge> &row) { return row.idOf(row.item.to); })
        .table();
}

Table argumentsTable(std::vector<RunRecords> &runs)
{
    using ArgumentRow = Row<RunRecords::Argument>;
    return TableMaker<RunRecords::Argument>(
               runs, "arguments", Tr::tr("One row for each argument of an event"),
               [](RunRecords &run) { return run.arguments().size(); },
               [](RunRecords &run, size_t row) { return run.arguments()[row]; })
        .add("event_id", Type::EventId, Tr::tr("Its event"),
             [](const ArgumentRow &row) { return row.idOf(row.item.event); })
        .add("name", Type::Text, Tr::tr("Such as Input Dims"),
             [](const ArgumentRow &row) { return row.records.detailOf(row.item).name; })
        .add("value", Type::Text, Tr::tr("Lists are JSON"),
             [](const ArgumentRow &row) { return row.records.detailOf(row.item).value; })
        .table();
}

Table layersTable(std::vector<RunRecords> &runs)
{
    using LayerRow = Row<int>;
    static constexpr auto layerOf = [](const LayerRow &row) -> const Layer & {
        return row.records.run().layers()[row.item];
    };
    const auto figure = [](std::optional<double> Figures::*member) {
        return [=](const LayerRow &row) {
            return orNull(figuresOf(row.records.run(), layerOf(row)).*member);
        };
    };
    return TableMaker<int>(
               runs, "layers", Tr::tr("The rows of Layers, of every format"),
               [](RunRecords &run) { return run.run().layers().size(); },
               [](RunRecords &, size_t row) { return int(row); })
        .add("id", Type::LayerId, Tr::tr("Unique over all runs"),
             [](const LayerRow &row) { return row.idOfLayer(row.item); })
        .add("name", Type::Text, {}, [](const LayerRow &row) { return layerOf(row).name; })
        .add("type", Type::Text, {}, [](const LayerRow &row) { return layerOf(row).type; })
        .add("module", Type::Text, Tr::tr("The path of its parent"),
             [](const LayerRow &row) { return layerOf(row).module; })
        .add("workload", Type::Text, Tr::tr("As in CSV, without the batch; it joins files"),
             [](const LayerRow &row) {
                 return layerOf(row).workload ? spellGeometry(layerOf(row).workload->geometry)
                                              : QString();
             })
        .add("time_s", Type::Real, Tr::tr("Its own time per iteration"), figure(&Figures::timeS))
        .add("calls", Type::Real, Tr::tr("Per iteration"), figure(&Figures::calls))
        .add("flops", Type::Real, Tr::tr("Nominal, and forward"), figure(&Figures::flops))
        .add("parameters", Type::Real, {}, figure(&Figures::parameters))
        .table();
}

Table stepsTable(std::vector<RunRecords> &runs)
{
    using StepRow = Row<const Step *>;
    const auto part = [](double (*secondsOf)(const Split &)) {
        return [=](const StepRow &row) {
            return row.item->split ? Value(secondsOf(*row.item->split)) : Value();
        };
    };
    return TableMaker<const Step *>(
               runs, "steps", Tr::tr("A trace’s steps, marked or inferred"),
               [](RunRecords &run) {
                   return run.run().trace() ? run.run().trace()->steps.size() : 0;
               },
               [](RunRecords &run, size_t row) { return &run.run().trace()->steps[row]; })
        .add("step", Type::Integer, Tr::tr("From 1"),
             [](const StepRow &row) {
                 return qint64(row.item - row.records.run().trace()->steps.data()) + 1;
             })
        .add("name", Type::Text, {}, [](const StepRow &row) { return row.item->name; })
        .add("kind", Type::Text, Tr::tr("prefill, decode or mixed, of a serving engine"),
             [](const StepRow &row) { return stepKindKey(row.item->kind); })
        .add("counted", Type::Integer, Tr::tr("0 for warm-up and for steps that are not whole"),
             [](const StepRow &row) { return qint64(row.item->isCounted()); })
        .addTimes([](const StepRow &row) { return row.item->span; })
        .add("compute_s", Type::Real, Tr::tr("While any kernel computes"),
             part([](const Split &split) { return split.computeS; }))
        .add("exposed_communication_s", Type::Real, Tr::tr("Not overlapped with compute"),
             part([](const Split &split) { return split.communicationS; }))
        .add("idle_s", Type::Real, Tr::tr("While nothing runs on the GPU"),
             part([](const Split &split) { return split.idleS(); }))
        .table();
}

Table collectivesSqlTable(std::vector<RunRecords> &runs)
{
    using CollectiveRow = Row<const Collective *>;
    return TableMaker<const Collective *>(
               runs, "collectives", Tr::tr("Each rank’s calls, with its waits for the others"),
               [](RunRecords &run) {
                   return run.run().trace() ? run.run().trace()->collectives.size() : 0;
               },
               [](RunRecords &run, size_t row) { return &run.run().trace()->collectives[row]; })
        .add("name", Type::Text, Tr::tr("Such as all_reduce"),
             [](const CollectiveRow &row) { return row.item->shape.name; })
        .add("process_group", Type::Text, {},
             [](const CollectiveRow &row) { return row.item->shape.group; })
        .add("bytes", Type::Real, Tr::tr("The larger of its input and output"),
             [](const CollectiveRow &row) { return orNull(row.item->shape.bytes); })
        .addTimes([](const CollectiveRow &row) { return row.item->span; })
        .add("overlapped_s", Type::Real, Tr::tr("In which the GPU also computed"),
             [](const CollectiveRow &row) { return orNull(row.item->overlappedS); })
        .table();
}

Table allocationsTable(std::vector<RunRecords> &runs)
{
    struct Block
    {
        const Memory::Use &use;
        const Memory::Allocation &own;
    };
    using BlockRow = Row<Block>;
    const auto count = [](RunRecords &run) {
        size_t all = 0;
        for (const auto &use : run.run().run->memory)
            all += use->allocations.size();
        return all;
    };
    const auto blockAt = [](RunRecords &run, size_t row) {
        auto use = run.run().run->memory.begin();
        for (; row >= (*use)->allocations.size(); ++use)
            row -= (*use)->allocations.size();
        return Block{**use, (*use)->allocations[row]};
    };
    const auto timeOf = [](Memory::Tick Memory::Allocation::*member) {
        return [=](const BlockRow &row) {
            const Memory::Tick tick = row.item.own.*member;
            return tick == 0 || tick == Memory::never ? Value()
                                                      : orNull(row.item.use.secondsAt(tick));
        };
    };
    return TableMaker<Block>(runs, "allocations",
                             Tr::tr("The blocks of traces and memory snapshots"), count, blockAt)
        .add("device", Type::Text, Tr::tr("Such as cuda:0"),
             [](const BlockRow &row) { return row.item.use.device; })
        .add("owner", Type::Text, Tr::tr("As in Memory"),
             [](const BlockRow &row) {
                 return row.item.use.stacks->ownerOf(row.item.own.stack).name;
             })
        .add("purpose", Type::Text, Tr::tr("Inferred"),
             [](const BlockRow &row) { return purposeKey(row.item.own.purpose); })
        .add("bytes", Type::Integer, {}, [](const BlockRow &row) { return row.item.own.bytes; })
        .add("start_s", Type::Real, Tr::tr("Null if it is older than the recording"),
             timeOf(&Memory::Allocation::begin))
        .add("end_s", Type::Real, Tr::tr("Null if no release is known"),
             timeOf(&Memory::Allocation::end))
        .add("layer_id", Type::LayerId, {},
             [](const BlockRow &row) {
                 return row.idOfLayer(row.item.use.stackOf(row.item.own).layer);
             })
        .table();
}

Table runsTable(std::vector<RunRecords> &runs)
{
    using RunRow = Row<const RunView *>;
    TableMaker<const RunView *> maker(
        runs, "runs", Tr::tr("The runs in use"), [](RunRecords &) { return 1; },
        [](RunRecords &run, size_t) { return &run.run(); });
    maker
        .add("file", Type::Text, {},
             [](const RunRow &row) { return row.item->profile->fileName(); })
        .add("format", Type::Text, {}, [](const RunRow &row) { return row.item->profile->format; });
    for (const Condition condition :
         {Condition::Model, Condition::Device, Condition::Pass, Condition::Clock})
        maker.add(conditionKey(condition).toUtf8(), Type::Text, {},
                  [=](const RunRow &row) { return row.item->conditions[condition]; });
    return maker
        .add("batch", Type::Integer, {},
             [](const RunRow &row) { return orNull(row.item->conditions.batch()); })
        .add("rank", Type::Integer, Tr::tr("In its job"),
             [](const RunRow &row) {
                 return row.item->run->rank ? Value(qint64(row.item->run->rank->rank)) : Value();
             })
        .add("step_time_s", Type::Real, Tr::tr("The mean of its counted steps"),
             [](const RunRow &row) { return orNull(row.item->run->stepTimeS); })
        .table();
}

} // namespace

std::vector<Table> tablesOf(std::vector<RunRecords> &runs)
{
    return {eventsTable(runs),         kernelsTable(runs),     layersTable(runs),
            stepsTable(runs),          edgesTable(runs),       argumentsTable(runs),
            collectivesSqlTable(runs), allocationsTable(runs), runsTable(runs)};
}

} // namespace Layerscope::Sql
