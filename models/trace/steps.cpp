#include "steps.h"

#include "quantity.h"

#include <QRegularExpression>

#include <cmath>

namespace Layerscope {

std::optional<double> meanLoadOf(const std::vector<Step> &steps,
                                 std::optional<qint64> StepLoad::*amount)
{
    double sum = 0;
    for (const Step &step : steps) {
        if (!(step.load.*amount))
            return std::nullopt;
        sum += double(*(step.load.*amount));
    }
    return steps.empty() ? std::nullopt : std::optional(sum / double(steps.size()));
}

double medianOf(std::vector<double> values)
{
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

QString stepKindKey(StepKind kind)
{
    return QStringList{{}, "prefill", "decode", "mixed"}[qsizetype(kind)];
}

QString withoutNumbers(QString name)
{
    static const QRegularExpression number(R"([\s_#:=/\[(-]*\d+[\])]?)");
    return name.remove(number).trimmed();
}

bool namesAStep(const QString &plainName)
{
    static const QRegularExpression step(
        R"((?:^|[^a-z]|Profiler|Train)(?:step|iter|iteration|batch)$)",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression otherWork(
        "optim|opt[._ ]|sched|scaler|get.?batch|next.?batch|load|micro|warm.?up",
        QRegularExpression::CaseInsensitiveOption);
    return plainName.contains(step) && !plainName.contains(otherWork);
}

std::vector<MeanStep> meanSteps(const std::vector<Step> &steps)
{
    std::vector<MeanStep> means;
    for (const StepKind kind : stepKinds) {
        const auto counts = [=](const Step &step) { return step.kind == kind && step.isCounted(); };
        MeanStep mean{kind, int(std::ranges::count_if(steps, counts))};
        if (mean.count == 0)
            continue;
        std::vector<double> lengthsS;
        for (const Step &step : steps) {
            if (!counts(step))
                continue;
            mean.timeS += lengthsS.emplace_back(step.span.seconds()) / mean.count;
            mean.dataLoadingS += step.dataLoadingS / mean.count;
            mean.synchronisations += double(step.synchronisations) / mean.count;
            if (step.split)
                (mean.split ? *mean.split : mean.split.emplace())
                    .add(*step.split, 1.0 / mean.count);
        }
        double squares = 0;
        for (const double lengthS : lengthsS)
            squares += std::pow(lengthS - mean.timeS, 2);
        if (mean.count > 1)
            mean.spreadS = spreadOf(squares, mean.count, mean.timeS);
        mean.medianS = medianOf(lengthsS);
        means.push_back(mean);
    }
    return means;
}

} // namespace Layerscope
