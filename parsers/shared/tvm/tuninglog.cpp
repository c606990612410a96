#include "tuninglog.h"

#include "jsonlines.h"
#include "jsonrepair.h"
#include "skim.h"
#include "target.h"
#include "text.h"

namespace Layerscope::Tvm {
namespace {

Json parseRepairing(JsonParser &parser, QByteArrayView text)
{
    const auto json = parser.parse(text);
    return json ? *json : parser.parse(repairJson(text).text).value_or(Json());
}

// Whether `a` should stand for a workload rather than `b`.
bool isBetter(const Layer &a, const Layer &b)
{
    return a.timeS
           && (!b.timeS || std::pair(*a.timeS, a.place.line) < std::pair(*b.timeS, b.place.line));
}

class CatalogCollector
{
public:
    CatalogCollector(Input &input, ProfileBuilder &builder, const RecordFormat &format)
        : m_input(input)
        , m_builder(builder)
        , m_format(format)
    {}

    void add(const Measurement &measurement, const Line &line)
    {
        if (!m_last || m_last->key != measurement.task)
            turnTo(measurement.task);
        m_recentTrials.push_back({float(measurement.timeS), float(measurement.tuningS),
                                  quint32(line.place.line), measurement.failure});
        Task &task = *m_last;
        Layer &layer = task.layer;
        const bool isBest = measurement.failure == Trial::None
                            && (!layer.timeS || measurement.timeS < *layer.timeS);
        if (isBest)
            layer.timeS = measurement.timeS;
        if (isBest || task.record.isEmpty()) {
            std::swap(task.record, task.spareRecord);
            task.record.resize(0); // Keeps its memory.
            task.record += line.bytes;
            layer.place = line.place;
        } else if (task.spareRecord.isEmpty()) {
            task.spareRecord += line.bytes;
        }
    }

    void finish()
    {
        storeRecentTrials();
        constexpr qsizetype tasksAtOnce = 128;
        auto next = m_tasks.begin();
        processInOrder(
            [&] {
                const auto first = std::exchange(
                    next, next + std::min<qsizetype>(m_tasks.end() - next, tasksAtOnce));
                return first == next ? std::nullopt : std::optional(std::pair(first, next));
            },
            [this](const auto &tasks) {
                JsonParser parser;
                for (auto task = tasks.first; task != tasks.second; ++task)
                    describe(*task, parser);
                return tasks;
            },
            [this](const auto &tasks) {
                for (auto task = tasks.first; task != tasks.second; ++task)
                    addToCatalog(*task);
            });
        m_builder.recorded().trials = m_trials;
        m_builder.recorded().failedTrials = m_failedTrials;
    }

private:
    struct Task
    {
        size_t key;
        Layer layer;
        QByteArray record; // The best so far, or the first while all have failed.
        QByteArray spareRecord; // Another one, which vouches for the task if that is damaged.
        std::optional<size_t> target; // Its hash, once the task is known to be sound.
    };

    // Tuners try a task many times in a row, so its list grows by all of those trials at once.
    void storeRecentTrials()
    {
        if (m_last)
            m_last->layer.trials += QList<Trial>(m_recentTrials.begin(), m_recentTrials.end());
        m_recentTrials.clear();
    }

    void turnTo(size_t key)
    {
        m_input.checkLayerCount(m_tasksByKey.size());
        storeRecentTrials();
        Task *&task = m_tasksByKey[key];
        if (!task)
            task = &m_tasks.emplace_back(Task{key});
        m_last = task;
    }

    bool isSound(Json record) const { return !record.isCutOff() && m_format.measurement(record); }

    void describe(Task &task, JsonParser &parser) const
    {
        Json record = parseRepairing(parser, task.record);
        if (!isSound(record)) {
            if (!isSound(parseRepairing(parser, task.spareRecord)))
                return;
            record = parseRepairing(parser, task.record);
        }
        task.target = m_format.target(record).hash();
        task.layer.workload = std::make_shared<const Workload>(m_format.workload(record));
        m_format.describe(record, task.layer);
        task.layer.sourceText = excerpt(task.record);
    }

    void addToCatalog(Task &task)
    {
        const QList<Trial> &trials = task.layer.trials;
        if (!task.target) {
            for (const Trial &trial : trials)
                m_input.reportLoss(Tr::tr("invalid JSON; record skipped"), {trial.line});
            return;
        }
        m_trials += trials.size();
        m_failedTrials += trials.size() - std::ranges::count(trials, Trial::None, &Trial::failure);
        Run *&run = m_runsByTarget[*task.target];
        if (!run)
            run = runFor(m_format.target(parseRepairing(m_parser, task.record)));
        addToRun(std::move(task.layer), *run);
        task.record.clear();
        task.spareRecord.clear();
    }

    // Several tasks share a row: other algorithms, layouts and spellings of the target.
    void addToRun(Layer layer, Run &run)
    {
        layer.workload = m_builder.intern(*layer.workload);
        layer.type = m_builder.intern(layer.type);
        size_t &number = m_rows[{&run, layer.workload.get()}];
        if (number == 0) {
            run.layers.push_back(std::move(layer));
            number = run.layers.size();
            return;
        }
        Layer &row = run.layers[number - 1];
        QList<Trial> trials(row.trials.size() + layer.trials.size());
        std::ranges::merge(row.trials, layer.trials, trials.begin(), {}, &Trial::line,
                           &Trial::line);
        if (isBetter(layer, row))
            row = std::move(layer);
        row.trials = trials;
    }

    Run *runFor(Json target)
    {
        const Device device = deviceOf(target);
        Run *&run = m_runsByDevice[device.name];
        if (!run) {
            run = &m_builder.addRun(RunKind::Catalog);
            run->conditions.set(Condition::Device, device.name,
                                device.namesHardware ? Origin::Stated : Origin::Inferred);
            run->conditions.set(Condition::Pass, inferencePass, Origin::Inferred);
            run->conditions.set(Condition::Clock, deviceClock);
            run->conditions.set(Condition::Runtime, m_format.runtime());
        }
        run->details += Detail{Tr::tr("Environment"), Tr::tr("Target"), target.text()};
        return run;
    }

    Input &m_input;
    ProfileBuilder &m_builder;
    const RecordFormat &m_format;
    JsonParser m_parser;
    std::deque<Task> m_tasks;
    QHash<size_t, Task *> m_tasksByKey;
    Task *m_last = nullptr;
    std::vector<Trial> m_recentTrials; // Of that task.
    QHash<std::pair<const Run *, const Workload *>, size_t> m_rows; // Counted from 1.
    QHash<size_t, Run *> m_runsByTarget;
    QHash<QString, Run *> m_runsByDevice;
    qint64 m_trials = 0;
    qint64 m_failedTrials = 0;
};

} // namespace

std::optional<double> meanCost(Json costs)
{
    double sum = 0;
    const QList<Json> repeats = costs.elements();
    for (const Json &repeat : repeats) {
        const auto seconds = repeat.number();
        if (!seconds || !isPlausibleTime(*seconds))
            return std::nullopt;
        sum += *seconds;
    }
    return repeats.isEmpty() ? std::nullopt : std::optional(sum / repeats.size());
}

std::optional<Measurement> measurementOf(double meanS, qint64 error, double spentS, size_t task)
{
    Measurement measurement{.task = task, .tuningS = isPlausibleTime(spentS) ? spentS : 0};
    // The cost of a failed trial is a dummy.
    if (error != 0)
        measurement.failure = error > 0 && error < Trial::UnknownFailure ? Trial::Failure(error)
                                                                         : Trial::UnknownFailure;
    else if (isPlausibleTime(meanS))
        measurement.timeS = meanS;
    else
        return std::nullopt;
    return measurement;
}

std::optional<Measurement> readResult(Json result, size_t task)
{
    const auto error = result[1].integer();
    return error ? measurementOf(meanCost(result[0]).value_or(-1), *error,
                                 result[2].number().value_or(0), task)
                 : std::nullopt;
}

void readTuningLog(Input &input, ProfileBuilder &builder, const RecordFormat &format)
{
    CatalogCollector collector(input, builder, format);
    try {
        readJsonLines(
            input, Skimmer(format.taskItems()),
            [&](Json record) { return format.measurement(record); },
            [&](const Measurement &measurement, const Line &line) {
                collector.add(measurement, line);
            });
    } catch (const ParseError &error) {
        input.reportLoss(error.cause, error.place);
    }
    collector.finish();
}

} // namespace Layerscope::Tvm
