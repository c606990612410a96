#include "steps.h"

#include "quantity.h"

#include <QRegularExpression>

#include <cmath>

namespace Layerscope {

double medianOf(std::vector<double> values)
{
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

QString stepKindKey(StepKind kind)
{
    return QStringList{{}, "prefill", "decode", "mixed"}[qsizetype(kind)];
}

std::optional<StepKind> servingStepKind(const QString &name)
{
    if (name.startsWith(u"step[")) {
        if (name.contains(u"MIXED"))
            return StepKind::Mixed;
        return name.contains(u"EXTEND") || name.contains(u"PREFILL") ? StepKind::Prefill
                                                                     : StepKind::Decode;
    }
    // The numbers count the requests in each phase.
    static const QRegularExpression vllm(
        R"(^execute_(?:\d+_)?(?:context|new)_(\d+).*_(?:generation|cached)_(\d+))");
    const auto match = name.startsWith(u"execute_") ? vllm.match(name) : QRegularExpressionMatch();
    if (!match.hasMatch())
        return std::nullopt;
    if (match.captured(1).toInt() == 0)
        return StepKind::Decode;
    return match.captured(2).toInt() == 0 ? StepKind::Prefill : StepKind::Mixed;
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
