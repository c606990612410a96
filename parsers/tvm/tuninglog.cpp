#include "tuninglog.h"

#include "jsonlines.h"
#include "target.h"
#include "text.h"

namespace Layerscope::Tvm {
namespace {

class CatalogCollector
{
public:
    CatalogCollector(ProfileBuilder &builder, const RecordFormat &format)
        : m_builder(builder)
        , m_format(format)
    {}

    void add(const Measurement &measurement, const Line &line)
    {
        Row *&known = m_rowsByTask[measurement.task];
        if (!known)
            known = &rowFor(line);
        Layer &layer = known->layer;
        layer.trials += Trial{float(measurement.timeS), float(measurement.tuningS),
                              quint32(line.place.line), measurement.failure};

        const bool succeeded = measurement.failure == Trial::None;
        const bool isBest = succeeded && (!layer.timeS || measurement.timeS < *layer.timeS);
        if (isBest)
            layer.timeS = measurement.timeS;
        if (isBest || known->record.isEmpty()) {
            known->record = line.bytes.toByteArray();
            layer.place = line.place;
        }
        ++m_trials;
        m_failedTrials += succeeded ? 0 : 1;
    }

    void finish()
    {
        for (Row &row : m_rows) {
            m_format.describe(*m_parser.parse(row.record), row.layer);
            row.layer.type = m_builder.intern(row.layer.type);
            row.layer.sourceText = excerpt(row.record);
            row.run->layers.push_back(std::move(row.layer));
        }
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
    Row &rowFor(const Line &line)
    {
        const Json record = *m_parser.parse(line.bytes);
        Run *run = runFor(m_format.target(record));
        const auto workload = m_builder.intern(m_format.workload(record));
        Row *&row = m_rowsByWorkload[{run, workload.get()}];
        if (!row)
            row = &m_rows.emplace_back(Row{run, {.workload = workload}});
        return *row;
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

std::optional<Measurement> readResult(Json result, size_t task)
{
    const auto error = result[1].integer();
    if (!error)
        return std::nullopt;
    const double spent = result[2].number().value_or(0);
    Measurement measurement{.task = task, .tuningS = isPlausibleTime(spent) ? spent : 0};
    if (*error != 0) {
        // The cost of a failed trial is a dummy.
        const bool isListed = *error > 0 && *error < Trial::UnknownFailure;
        measurement.failure = isListed ? Trial::Failure(*error) : Trial::UnknownFailure;
        return measurement;
    }
    const auto mean = meanCost(result[0]);
    if (!mean)
        return std::nullopt;
    measurement.timeS = *mean;
    return measurement;
}

void readTuningLog(Input &input, ProfileBuilder &builder, const RecordFormat &format)
{
    CatalogCollector collector(builder, format);
    try {
        readJsonLines(
            input, [&](Json record) { return format.measurement(record); },
            [&](const Measurement &measurement, const Line &line) {
                collector.add(measurement, line);
            });
    } catch (const ParseError &error) {
        input.reportLoss(error.cause, error.place);
    }
    collector.finish();
}

} // namespace Layerscope::Tvm
