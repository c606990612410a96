#include "export.h"

#include "nvtxranges.h"
#include "text.h"
#include "tr.h"

#include <QRegularExpression>
#include <QScopeGuard>

#include <future>

namespace Layerscope::Nsys {
namespace {

const QString activity = "CUPTI_ACTIVITY_KIND_";

// The number within its process of a thread, or within its machine of a process.
qint64 ownNumberOf(qint64 id)
{
    return id & ((1 << idFieldBits) - 1);
}

class ExportReader
{
public:
    explicit ExportReader(Database &database)
        : m_database(database)
    {}

    Export read(std::future<NvtxRanges> &ranges, const Input &input) &&
    {
        m_database.expect(
            {activity + "KERNEL", activity + "MEMCPY", activity + "MEMSET", activity + "RUNTIME"});
        m_database.forEachRow("TARGET_INFO_CUDA_DEVICE", {"pid", "cudaId", "gpuId"},
                              [this](const Row &row) {
                                  if (row.integer(2))
                                      m_gpus[{row[0], row[1]}] = row[2];
                              });
        m_database.forEachRow("ThreadNames", {"globalTid", "nameId"},
                              [this](const Row &row) { m_threadNames[row[0]] = row[1]; });
        readKernels();
        readCopies();
        readCalls();
        readGraphNodes();
        if (input.keepsEvents())
            readWaits();
        while (ranges.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout)
            input.reportProgress(1);
        addRanges(ranges.get());
        Export recording;
        m_database.forEachRow("TARGET_INFO_GPU", {"id", "name"}, [&](const Row &row) {
            recording.deviceNames[row[0]] = decodeText(row.text(1));
        });
        for (auto &[id, process] : m_processes)
            recording.processes.push_back(std::move(process));
        return recording;
    }

private:
    struct OpenProcess : Process
    {
        QHash<qint64, LaneId> threads;
        QHash<qint64, quint32> calls; // Labels, by the name's id.
    };

    // Null for one that does not use the GPU.
    OpenProcess *processOf(qint64 threadOrProcess)
    {
        const auto found = m_processes.find(threadOrProcess >> idFieldBits);
        return found == m_processes.end() ? nullptr : &found->second;
    }

    LaneId streamOf(qint64 process, qint64 device, qint64 stream)
    {
        OpenProcess &own = m_processes[process >> idFieldBits];
        const qint64 gpu = m_gpus.value({ownNumberOf(process >> idFieldBits), device}, device);
        own.device = std::min(own.device, gpu);
        return own.trace.stream(QString::number(gpu), QString::number(stream));
    }

    LaneId threadOf(OpenProcess &process, qint64 id)
    {
        auto lane = process.threads.constFind(id);
        if (lane == process.threads.cend()) {
            const QString name =
                m_threadNames.contains(id) ? m_database.stringOf(m_threadNames[id]) : QString();
            lane = process.threads.insert(
                id,
                process.trace.addThread(
                    QString("%1 %2").arg(name.isEmpty() ? "thread" : name).arg(ownNumberOf(id))));
        }
        return *lane;
    }

    // `describe` is asked once for each combination of the further columns.
    void readWork(const QString &table, const QStringList &further,
                  const std::function<EventLabel(const Row &, int first)> &describe)
    {
        enum { Correlation = 2, ProcessId, Device, Stream, Graph, GraphNode, Further };
        const QStringList columns =
            QStringList{"start",    "end",      "correlationId", "globalPid",
                        "deviceId", "streamId", "graphId",       "graphNodeId"}
            + further;
        QHash<QList<qint64>, std::tuple<TraceBuilder *, LaneId, quint32>> targets;
        QList<qint64> key(columns.size() - ProcessId);
        m_database.forEachRow(activity + table, columns, [&](const Row &row) {
            const auto span = m_database.spanOf(row);
            if (!span)
                return;
            for (int column = ProcessId; column < columns.size(); ++column)
                key[column - ProcessId] = row[column];
            auto target = targets.constFind(key);
            if (target == targets.cend()) {
                const LaneId lane = streamOf(row[ProcessId], row[Device], row[Stream]);
                OpenProcess &process = *processOf(row[ProcessId]);
                EventLabel label = describe(row, Further);
                label.graph = row[Graph];
                label.graphNode = row[GraphNode];
                process.hasWholeGraphs = process.hasWholeGraphs || label.isWholeGraph;
                target = targets.insert(key, {&process.trace, lane, process.trace.addLabel(label)});
            }
            const auto &[trace, lane, label] = *target;
            trace->add(lane, label, *span, {quint32(row[Correlation])});
        });
    }

    void readKernels()
    {
        readWork("KERNEL",
                 {"demangledName", "gridX", "gridY", "gridZ", "blockX", "blockY", "blockZ"},
                 [this](const Row &row, int first) {
                     const auto sizes = [&](int at) {
                         return row.integer(at) ? shapeText({row[at], row[at + 1], row[at + 2]})
                                                : QString();
                     };
                     return labelOfKernel(m_database.stringOf(row[first]), {},
                                          {sizes(first + 1), sizes(first + 4)});
                 });
        readWork("GRAPH_TRACE", {"graphId"}, [](const Row &row, int first) {
            EventLabel label = labelOfKernel(QString("CUDA graph %1").arg(row[first]));
            label.isWholeGraph = true;
            return label;
        });
    }

    void readCopies()
    {
        const auto copy = [](const QString &name, std::optional<qint64> bytes) {
            EventLabel label = labelOfCopy(name);
            label.bytes = bytes;
            return label;
        };
        readWork("MEMCPY", {"copyKind", "bytes"}, [&](const Row &row, int first) {
            static const QHash<qint64, QString> ways = {{1, " HtoD"},  {2, " DtoH"},  {8, " DtoD"},
                                                        {9, " HtoH"},  {10, " PtoP"}, {11, " HtoD"},
                                                        {12, " DtoH"}, {13, " DtoD"}};
            return copy("Memcpy" + ways.value(row[first]), row.integer(first + 1));
        });
        readWork("MEMSET", {"bytes"},
                 [&](const Row &row, int first) { return copy("Memset", row.integer(first)); });
    }

    void readCalls()
    {
        static const QRegularExpression version(R"(_v\d+$)");
        const auto take = [this](const Row &row) {
            OpenProcess *process = processOf(row[2]);
            const auto span = process ? m_database.spanOf(row) : std::nullopt;
            if (!span)
                return;
            auto label = process->calls.constFind(row[4]);
            if (label == process->calls.cend())
                label = process->calls.insert(
                    row[4], process->trace.addLabel(
                                labelOfApiCall(m_database.stringOf(row[4]).remove(version))));
            process->trace.add(threadOf(*process, row[2]), *label, *span, {quint32(row[3])});
        };
        m_database.forEachRow(activity + "RUNTIME",
                              {"start", "end", "globalTid", "correlationId", "nameId"}, take);
    }

    // A graph that is replayed is a copy of the one that was captured, or a copy of a copy.
    void readGraphNodes()
    {
        enum { Start, Thread, Node, Original };
        std::map<std::pair<qint64, qint64>, std::pair<qint64, qint64>>
            made; // The thread and the time, by process and node.
        m_database.forEachRow(
            "CUDA_GRAPH_NODE_EVENTS", {"start", "globalTid", "graphNodeId", "originalGraphNodeId"},
            [&](const Row &row) {
                const qint64 id = row[Thread] >> idFieldBits;
                const auto original = made.find({id, row[Original]});
                made.try_emplace({id, row[Node]}, original == made.end()
                                                      ? std::pair(row[Thread], row[Start])
                                                      : original->second);
            });
        for (const auto &[node, place] : made) {
            if (OpenProcess *process = processOf(place.first);
                process && node.second != 0 && place.second >= 0)
                process->trace.addGraphNode(node.second, threadOf(*process, place.first),
                                            place.second);
        }
    }

    void addRanges(NvtxRanges ranges)
    {
        // Names differ from one process to the next.
        std::vector<std::optional<quint32>> labels(ranges.names.size());
        for (auto &[thread, own] : ranges.byThread) {
            OpenProcess *process = processOf(thread);
            if (!process)
                continue;
            const LaneId lane = threadOf(*process, thread);
            process->trace.reserve(lane, own.size());
            for (; !own.empty(); own.pop_front()) {
                const auto &[span, name, sequence] = own.front();
                if (!labels[name]) {
                    labels[name] = process->trace.addLabel(ranges.names[name].label);
                    process->ranges.emplace(*labels[name], ranges.names[name]);
                }
                process->trace.add(lane, *labels[name], span, {.sequence = sequence});
            }
        }
    }

    void readWaits()
    {
        enum { Correlation, ProcessId, Device, Stream, Event, Type };
        enum { ForEvent = 1, StreamForEvent = 2, ForStream = 3, ForContext = 4 };
        const QStringList columns = {"correlationId", "globalPid", "deviceId",
                                     "streamId",      "eventId",   "syncType"};
        const auto stream = [this](const Row &row) {
            return streamOf(row[ProcessId], row[Device], row[Stream]);
        };
        // An event is recorded again and again, and a wait is for its latest record.
        std::map<std::tuple<qint64, qint64, quint32>, LaneId> records;
        m_database.forEachRow(activity + "CUDA_EVENT", columns, [&](const Row &row) {
            if (processOf(row[ProcessId]))
                records[{row[ProcessId], row[Event], quint32(row[Correlation])}] = stream(row);
        });
        m_database.forEachRow(activity + "SYNCHRONIZATION", columns, [&](const Row &row) {
            OpenProcess *process = processOf(row[ProcessId]);
            if (!process)
                return;
            Wait wait{quint32(row[Correlation])};
            if (row[Type] == ForEvent || row[Type] == StreamForEvent) {
                auto record = records.lower_bound({row[ProcessId], row[Event], wait.correlation});
                if (record == records.lower_bound({row[ProcessId], row[Event], 0}))
                    return;
                wait.awaitedStream = (--record)->second;
                wait.recordCorrelation = std::get<2>(record->first);
            }
            if (row[Type] == StreamForEvent || row[Type] == ForStream)
                (row[Type] == ForStream ? wait.awaitedStream : wait.waitingStream) = stream(row);
            if (wait.awaitedStream || row[Type] == ForContext)
                process->trace.addWait(wait);
        });
    }

    Database &m_database;
    std::map<qint64, OpenProcess> m_processes;
    QHash<qint64, qint64> m_threadNames;
    // The machine's number of a GPU, by a process's id and its own number for it. They differ under
    // CUDA_VISIBLE_DEVICES.
    QHash<std::pair<qint64, qint64>, qint64> m_gpus;
};

} // namespace

Export readExport(Input &input)
{
    const DatabaseFile file(input);
    Database database(file, [&](double fraction) { input.reportProgress(fraction); });
    if (!database.hasTable("StringIds"))
        throw ParseError(Tr::tr("this database is not an export of Nsight Systems, since it lacks "
                                "the table StringIds"));
    // The ranges are about half of the work, and a second thread reads them.
    std::atomic<bool> isGivenUp = false;
    Database ofRanges(file, [&](double) {
        if (isGivenUp)
            throw Cancelled();
    });
    auto ranges = std::async(std::launch::async, readRanges, std::ref(ofRanges));
    const QScopeGuard giveUp([&] { isGivenUp = true; });
    Export recording = ExportReader(database).read(ranges, input);
    database.reportLosses(input);
    ofRanges.reportLosses(input);
    return recording;
}

} // namespace Layerscope::Nsys
