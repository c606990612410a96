#include "predictor.h"

#include "notices.h"

namespace Layerscope {

// Of one kind of workload on one device.
class Predictor::Model
{
public:
    using Workloads = std::vector<const WorkloadSizes *>;

    Model(const Measurements &own, QList<const Measurements *> others, const std::stop_token &stop)
        : m_own(own)
        , m_others(std::move(others))
        , m_stop(stop)
    {
        // The time to fit grows with the cube of this.
        constexpr size_t mostWorkloads = 400;
        const size_t count = std::min(own.workloads.size(), mostWorkloads);
        for (size_t index = 0; index < count; ++index)
            m_workloads.push_back(&own.workloads[index * own.workloads.size() / count]);
    }

    std::vector<std::optional<Prediction>> predict(const Workloads &queries)
    {
        keepHelpfulDevices(queries);
        holdOut();
        std::vector<std::optional<Prediction>> predictions;
        predictions.reserve(queries.size());
        for (const Guesses &guesses : guess(m_workloads, queries)) {
            if (guesses.withOthers && m_errorsWithOthers.size() >= fewest)
                predictions.emplace_back(withRange(*guesses.withOthers, m_errorsWithOthers, 1.3))
                    ->usesOtherDevices = true;
            else if (guesses.alone && m_errorsAlone.size() >= fewest)
                predictions.emplace_back(withRange(*guesses.alone, m_errorsAlone, 1.7));
            else
                predictions.emplace_back();
        }
        return predictions;
    }

private:
    static constexpr size_t fewest = 8;

    // Logarithms of times.
    struct Guesses
    {
        std::optional<double> alone;
        std::optional<double> withOthers;
    };

    void keepHelpfulDevices(const Workloads &queries)
    {
        constexpr qsizetype mostDevices = 4;
        QHash<const Measurements *, size_t> usefulness;
        for (const Measurements *other : std::as_const(m_others)) {
            const size_t shared = positionsIn(*other, m_workloads).size();
            usefulness[other] = shared < fewest ? 0 : shared * positionsIn(*other, queries).size();
        }
        m_others.removeIf([&](const Measurements *other) { return usefulness[other] == 0; });
        std::ranges::stable_sort(m_others, std::greater(),
                                 [&](const Measurements *other) { return usefulness[other]; });
        m_others = m_others.mid(0, mostDevices);
    }

    static std::vector<size_t> positionsIn(const Measurements &device, const Workloads &workloads)
    {
        std::vector<size_t> positions;
        for (size_t index = 0; index < workloads.size(); ++index) {
            if (device.logTimes.contains(workloads[index]->key))
                positions.push_back(index);
        }
        return positions;
    }

    // From the ratio to another device's times, or with none from the sizes alone. A query that the
    // other device lacks gets no guess.
    std::vector<std::optional<GaussianProcess::Guess>>
    guessFrom(const Measurements *other, const Workloads &known, const Workloads &queries) const
    {
        throwIfStopped(m_stop);
        const auto baseOf = [=](const WorkloadSizes *workload) -> std::optional<double> {
            if (other && !other->logTimes.contains(workload->key))
                return std::nullopt;
            return other ? other->logTimes[workload->key] : 0;
        };
        std::vector<GaussianProcess::Point> points;
        std::vector<double> values;
        SizeRange range;
        for (const WorkloadSizes *workload : known) {
            if (const auto base = baseOf(workload)) {
                points.push_back(workload->point);
                values.push_back(m_own.logTimes[workload->key] - *base);
                range.include(*workload);
            }
        }
        std::vector<size_t> positions;
        std::vector<GaussianProcess::Point> asked;
        for (size_t index = 0; index < queries.size() && points.size() >= fewest; ++index) {
            if (baseOf(queries[index]) && range.reaches(*queries[index])) {
                positions.push_back(index);
                asked.push_back(queries[index]->point);
            }
        }
        std::vector<std::optional<GaussianProcess::Guess>> guesses(queries.size());
        if (asked.empty())
            return guesses;
        constexpr GaussianProcess::Prior ofTimes{.variation = 0.6, .slope = 0.2, .noise = 0.2};
        constexpr GaussianProcess::Prior ofRatios{.variation = 0.25, .slope = 0.05, .noise = 0.2};
        const auto found =
            GaussianProcess::guess(points, values, asked, other ? ofRatios : ofTimes);
        for (size_t index = 0; index < found.size(); ++index) {
            guesses[positions[index]] = found[index];
            guesses[positions[index]]->mean += *baseOf(queries[positions[index]]);
        }
        return guesses;
    }

    std::vector<Guesses> guess(const Workloads &known, const Workloads &queries) const
    {
        std::vector<Guesses> result(queries.size());
        std::vector<double> sums(queries.size());
        std::vector<double> weights(queries.size());
        for (const Measurements *other : QList<const Measurements *>{nullptr} + m_others) {
            const auto guesses = guessFrom(other, known, queries);
            for (size_t index = 0; index < queries.size(); ++index) {
                if (!guesses[index])
                    continue;
                // The guesses are not independent, so the surest should count for most.
                const double weight = std::pow(guesses[index]->variance, -2);
                sums[index] += weight * guesses[index]->mean;
                weights[index] += weight;
                (other ? result[index].withOthers : result[index].alone) =
                    sums[index] / weights[index];
            }
        }
        return result;
    }

    // Workloads of one network are so alike that leaving out single ones would flatter the model.
    void holdOut()
    {
        const auto groupedBy = [this](int WorkloadSizes::*member) {
            QMap<int, Workloads> groups;
            for (const WorkloadSizes *workload : m_workloads)
                groups[workload->*member].push_back(workload);
            return groups.values();
        };
        QList<Workloads> groups = groupedBy(&WorkloadSizes::family);
        m_hasOneFamily = std::ranges::any_of(groups, [this](const Workloads &group) {
            return double(group.size()) > 0.85 * double(m_workloads.size());
        });
        if (m_hasOneFamily)
            groups = groupedBy(&WorkloadSizes::octave);
        for (const Workloads &heldOut : std::as_const(groups)) {
            Workloads rest;
            std::ranges::set_difference(m_workloads, heldOut, std::back_inserter(rest));
            const std::vector<Guesses> guesses = guess(rest, heldOut);
            for (size_t index = 0; index < heldOut.size(); ++index) {
                const double measured = m_own.logTimes[heldOut[index]->key];
                if (const auto alone = guesses[index].alone)
                    m_errorsAlone.push_back(std::abs(*alone - measured));
                if (const auto withOthers = guesses[index].withOthers)
                    m_errorsWithOthers.push_back(std::abs(*withOthers - measured));
            }
        }
        std::ranges::sort(m_errorsAlone);
        std::ranges::sort(m_errorsWithOthers);
    }

    // Errors within one family understate those on another, by about `understatement`.
    Prediction withRange(double logTime, const std::vector<double> &errors,
                         double understatement) const
    {
        const double widening = m_hasOneFamily ? understatement : 1;
        return {.timeS = std::exp(logTime),
                .rangeFactor = std::exp(widening * errors[errors.size() * 4 / 5]),
                .usualError = std::expm1(errors[errors.size() / 2])};
    }

    const Measurements &m_own;
    QList<const Measurements *> m_others;
    const std::stop_token &m_stop;
    Workloads m_workloads; // In the order of their addresses.
    std::vector<double> m_errorsAlone;
    std::vector<double> m_errorsWithOthers;
    bool m_hasOneFamily = false;
};

Predictor::Predictor(const RunViews &catalogs)
    : m_catalogs(catalogs)
{
    for (const RunView &catalog : catalogs) {
        QHash<QString, Measurements> &byKind = m_measurements[catalog.id];
        for (const Layer &layer : catalog.layers()) {
            const auto sizes = layer.timeS > 0 ? WorkloadSizes::of(catalog, layer) : std::nullopt;
            if (!sizes || byKind[sizes->kind].logTimes.contains(sizes->key))
                continue;
            byKind[sizes->kind].workloads.push_back(*sizes);
            byKind[sizes->kind].logTimes[sizes->key] =
                std::log(*layer.timeS / layer.calls.value_or(1));
        }
    }
}

std::vector<std::optional<Prediction>>
Predictor::predict(RunId device, const std::vector<WorkloadSizes> &workloads,
                   const std::stop_token &stop) const
{
    const auto measurementsOf = [this](RunId run, const QString &kind) -> const Measurements * {
        const QHash<QString, Measurements> &byKind = *m_measurements.constFind(run);
        const auto found = byKind.constFind(kind);
        return found == byKind.cend() ? nullptr : &*found;
    };
    QHash<QString, Model::Workloads> queriesByKind;
    for (const WorkloadSizes &workload : workloads)
        queriesByKind[workload.kind].push_back(&workload);

    std::vector<std::optional<Prediction>> predictions(workloads.size());
    for (const auto &[kind, queries] : queriesByKind.asKeyValueRange()) {
        const Measurements *own = measurementsOf(device, kind);
        if (!own)
            continue;
        QList<const Measurements *> others;
        for (const RunView &catalog : m_catalogs) {
            if (catalog.id != device && areComparable(catalog, *findRun(m_catalogs, device)))
                others += measurementsOf(catalog.id, kind);
        }
        others.removeAll(nullptr);
        const auto found = Model(*own, others, stop).predict(queries);
        for (size_t index = 0; index < queries.size(); ++index)
            predictions[queries[index] - workloads.data()] = found[index];
    }
    return predictions;
}

} // namespace Layerscope
