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

class CatalogCollector
{
public:
    CatalogCollector(ProfileBuilder &builder, const RecordFormat &format)
        : m_builder(builder)
        , m_format(format)
    {}

    // False if the record turns out to be damaged where it was skimmed.
    bool add(const Measurement &measurement, const Line &line)
    {
        Row *&known = m_rowsByTask[measurement.task];
        if (!known)
            known = rowFor(line);
        if (!known)
            return false;
        Layer &layer = known->layer;
        layer.trials += Trial{float(measurement.timeS), float(measurement.tuningS),
                              quint32(line.place.line), measurement.failure};

        const bool succeeded = measurement.failure == Trial::None;
        const bool isBest = succeeded && (!layer.timeS || measurement.timeS < *layer.timeS);
        if (isBest)
            layer.timeS = measurement.timeS;
        if (isBest || known->record.isEmpty()) {
            known->record.resize(0); // Keeps its memory.
            known->record += line.bytes;
            layer.place = line.place;
        }
        ++m_trials;
        m_failedTrials += succeeded ? 0 : 1;
        return true;
    }

    void finish()
    {
        constexpr qsizetype rowsPerTask = 256;
        auto next = m_rows.begin();
        processInOrder(
            [&] {
                const auto first = std::exchange(
                    next, next + std::min<qsizetype>(m_rows.end() - next, rowsPerTask));
                return first == next ? std::nullopt : std::optional(std::pair(first, next));
            },
            [this](const auto &rows) {
                JsonParser parser;
                for (auto row = rows.first; row != rows.second; ++row) {
                    m_format.describe(parseRepairing(parser, row->record), row->layer);
                    row->layer.sourceText = excerpt(std::exchange(row->record, {}));
                }
                return rows;
            },
            [this](const auto &rows) {
                for (auto row = rows.first; row != rows.second; ++row) {
                    row->layer.type = m_builder.intern(row->layer.type);
                    row->run->layers.push_back(std::move(row->layer));
                }
            });
        m_builder.recorded().trials = m_trials;
        m_builder.recorded().failedTrials = m_failedTrials;
    }

private:
    struct Row
    {
        Run *run;
        Layer layer;
        QByteArray record; // The best so far, or the first while all have failed.
    };

    // Several tasks share a row: other algorithms, layouts and spellings of the target.
    Row *rowFor(const Line &line)
    {
        const Json record = parseRepairing(m_parser, line.bytes);
        if (record.isCutOff() || !m_format.measurement(record))
            return nullptr;
        Run *run = runFor(m_format.target(record));
        const auto workload = m_builder.intern(m_format.workload(record));
        Row *&row = m_rowsByWorkload[{run, workload.get()}];
        if (!row)
            row = &m_rows.emplace_back(Row{run, {.workload = workload}});
        return row;
    }

    Run *runFor(Json target)
    {
        Run *&known = m_runsByTarget[target.hash()];
        if (known)
            return known;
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
        return known = run;
    }

    ProfileBuilder &m_builder;
    const RecordFormat &m_format;
    JsonParser m_parser;
    std::deque<Row> m_rows;
    QHash<size_t, Row *> m_rowsByTask;
    QHash<std::pair<Run *, const Workload *>, Row *> m_rowsByWorkload;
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
    CatalogCollector collector(builder, format);
    const int taskItems = format.taskItems();
    try {
        readJsonLines(
            input,
            [&](QByteArrayView text) {
                return taskItems > 0 ? skimRecord(text, taskItems) : std::nullopt;
            },
            [&](Json record) { return format.measurement(record); },
            [&](const Measurement &measurement, const Line &line) {
                if (!collector.add(measurement, line))
                    input.reportLoss(Tr::tr("invalid JSON; record skipped"), line.place);
            });
    } catch (const ParseError &error) {
        input.reportLoss(error.cause, error.place);
    }
    collector.finish();
}

} // namespace Layerscope::Tvm
