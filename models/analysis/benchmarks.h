#pragma once

#include "runview.h"

// What is particular to a benchmark's runs, which have the whole network's time and no layers.
namespace Layerscope {

bool isBenchmark(const RunView &run);
// Equal for two spellings of one model's name.
QString modelKey(const RunView &run);
// By their operators, or by their models' names if either has no layers.
bool isSameNetwork(const RunView &a, const RunView &b);
// Whether they are benchmarks whose models have different names.
bool areOtherModels(const RunView &a, const RunView &b);

// What was measured: "resnet18 at batch 8", "qwen2 7B (tg128)".
QString describeTest(const RunView &run);
// Samples or tokens. Nothing without a batch.
std::optional<double> itemsPerSecond(const RunView &benchmark);
// "1,354 tokens/s", "2,904 samples/s"
QString formatThroughput(const RunView &run, double itemsPerS);
// The answer for one run, in a sentence.
QString describeBenchmark(const RunView &benchmark);

// How much a run's whole time varies.
struct Spread
{
    double lowS = 0;
    double highS = 0;
    QString meaning; // For a legend.
};
// Nothing unless the file measured it.
std::optional<Spread> measuredSpread(const RunView &run);
// "median", "p99"
QString percentileName(double percent);

} // namespace Layerscope
