#include "tuning.h"

#include "tr.h"

namespace Layerscope {

std::optional<bool> TuningProgress::isStillImproving() const
{
    constexpr qint64 fewestTrials = 20;
    if (trials < fewestTrials || !within5Percent)
        return std::nullopt;
    return 4 * *within5Percent > 3 * trials;
}

TuningProgress progressOf(const QList<Trial> &trials)
{
    TuningProgress progress{trials.size()};
    // Without branches, since failures come at random.
    constexpr float never = std::numeric_limits<float>::infinity();
    float bestS = never;
    for (const Trial &trial : trials) {
        const bool hasFailed = trial.failure != Trial::None;
        progress.tuningS += trial.tuningS;
        progress.failed += int(hasFailed);
        bestS = std::min(bestS, hasFailed ? never : trial.timeS);
    }
    if (progress.failed == progress.trials)
        return progress;
    const auto firstWithin = [&](float share) {
        const auto isClose = [&](const Trial &trial) {
            return trial.failure == Trial::None && trial.timeS <= bestS * (1 + share);
        };
        return std::ranges::find_if(trials, isClose) - trials.begin() + 1;
    };
    progress.within5Percent = firstWithin(0.05F);
    progress.within1Percent = firstWithin(0.01F);
    progress.best = firstWithin(0);
    return progress;
}

TuningCurve curveOf(const QList<Trial> &trials, TuningAxis axis)
{
    TuningCurve curve;
    curve.trials.reserve(trials.size());
    curve.numbers.reserve(trials.size());
    double position = 0;
    for (qsizetype index = 0; index < trials.size(); ++index) {
        const Trial &trial = trials[index];
        position += axis == TuningAxis::TrialNumber ? 1 : trial.tuningS;
        if (trial.failure != Trial::None) {
            curve.failures += position;
            continue;
        }
        curve.trials.emplace_back(position, trial.timeS);
        curve.numbers += index + 1;
        if (curve.bestSoFar.isEmpty() || trial.timeS < curve.bestSoFar.last().y())
            curve.bestSoFar.emplace_back(position, trial.timeS);
    }
    if (!curve.bestSoFar.isEmpty() && position > curve.bestSoFar.last().x())
        curve.bestSoFar += QPointF(position, curve.bestSoFar.last().y());
    return curve;
}

QList<std::pair<Trial::Failure, qint64>> failuresByCause(const RunView &run)
{
    std::array<qint64, Trial::UnknownFailure + 1> counts{};
    for (const Layer &layer : run.layers()) {
        for (const Trial &trial : layer.trials)
            ++counts[trial.failure];
    }
    QList<std::pair<Trial::Failure, qint64>> failures;
    for (size_t cause = Trial::None + 1; cause < counts.size(); ++cause) {
        if (counts[cause] > 0)
            failures.emplace_back(Trial::Failure(cause), counts[cause]);
    }
    std::ranges::stable_sort(failures, std::greater(), &std::pair<Trial::Failure, qint64>::second);
    return failures;
}

QString describeFailure(Trial::Failure failure)
{
    const QStringList texts = {{},
                               Tr::tr("invalid configuration"),
                               Tr::tr("host compilation failed"),
                               Tr::tr("device compilation failed"),
                               Tr::tr("run-time error"),
                               Tr::tr("wrong answer"),
                               Tr::tr("build timed out"),
                               Tr::tr("run timed out"),
                               Tr::tr("cause not recorded")};
    return texts[failure];
}

bool hasTrials(const RunView &run)
{
    return run.isCatalog() && !run.layers().empty() && !run.layers().front().trials.isEmpty();
}

} // namespace Layerscope
