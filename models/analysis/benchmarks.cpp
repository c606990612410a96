#include "benchmarks.h"

#include "matching.h"
#include "quantity.h"
#include "tr.h"

namespace Layerscope {

bool isBenchmark(const RunView &run)
{
    return run.run->isWholeNetwork();
}

QString modelKey(const RunView &run)
{
    return run.conditions[Condition::Model].toLower().removeIf(
        [](QChar letter) { return !letter.isLetterOrNumber(); });
}

bool isSameNetwork(const RunView &a, const RunView &b)
{
    if (!isBenchmark(a) && !isBenchmark(b))
        return haveSameOperators(a, b);
    // A language model's prompts and its generation are different work.
    return modelKey(a) == modelKey(b)
           && (isBenchmark(a) && isBenchmark(b) ? haveSameOperators(a, b) : !modelKey(a).isEmpty());
}

bool areOtherModels(const RunView &a, const RunView &b)
{
    return isBenchmark(a) && isBenchmark(b) && !modelKey(a).isEmpty() && !modelKey(b).isEmpty()
           && modelKey(a) != modelKey(b);
}

QString describeTest(const RunView &run)
{
    const QString &model = run.conditions[Condition::Model];
    const QString network = model.isEmpty() || !isBenchmark(run) ? Tr::tr("this network") : model;
    if (run.run->tokens && isBenchmark(run))
        return QString("%1 (%2)").arg(network, run.layers().front().name);
    const auto batch = run.conditions.batch();
    return batch ? Tr::tr("%1 at batch %2").arg(network, formatCount(*batch)) : network;
}

std::optional<double> itemsPerSecond(const RunView &benchmark)
{
    const double timeS = *benchmark.layers().front().timeS;
    const double items =
        benchmark.run->tokens.value_or(double(benchmark.conditions.batch().value_or(0)));
    return items > 0 && timeS > 0 ? std::optional(benchmark.run->batchesInFlight * items / timeS)
                                  : std::nullopt;
}

QString formatThroughput(const RunView &run, double itemsPerS)
{
    return (run.run->tokens ? Tr::tr("%1 tokens/s") : Tr::tr("%1 samples/s"))
        .arg(formatRate(itemsPerS));
}

QString describeBenchmark(const RunView &benchmark)
{
    const Layer &whole = benchmark.layers().front();
    const auto rate = itemsPerSecond(benchmark);
    QString test = describeTest(benchmark);
    if (modelKey(benchmark).isEmpty())
        test[0] = test[0].toUpper();
    if (benchmark.run->tokens && rate)
        return Tr::tr("%1 runs at %2.").arg(test, formatThroughput(benchmark, *rate));
    QString time = formatTime(*whole.timeS);
    if (const auto &percentilesS = benchmark.run->percentilesS; !percentilesS.isEmpty())
        time += QString(" (%1: %2)")
                    .arg(percentileName(percentilesS.lastKey()), formatTime(percentilesS.last()));
    return rate ? Tr::tr("%1 takes %2, which is %3.")
                      .arg(test, time, formatThroughput(benchmark, *rate))
                : Tr::tr("%1 takes %2, at an unknown batch size.").arg(test, time);
}

std::optional<Spread> measuredSpread(const RunView &run)
{
    if (const auto &percentilesS = run.run->percentilesS; percentilesS.size() > 1) {
        return Spread{percentilesS.first(), percentilesS.last(),
                      Tr::tr("From %1 to %2")
                          .arg(percentileName(percentilesS.firstKey()),
                               percentileName(percentilesS.lastKey()))};
    }
    if (!isBenchmark(run))
        return std::nullopt;
    const Layer &whole = run.layers().front();
    if (whole.spreadS > 0 && whole.spreadS < whole.timeS)
        return Spread{*whole.timeS - *whole.spreadS, *whole.timeS + *whole.spreadS,
                      Tr::tr("± 1 standard deviation")};
    return std::nullopt;
}

QString percentileName(double percent)
{
    return percent == 50 ? Tr::tr("median") : Tr::tr("p%1").arg(percent);
}

} // namespace Layerscope
