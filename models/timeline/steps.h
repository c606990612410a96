#pragma once

#include "gpuactivity.h"

namespace Layerscope {

// A serving engine's iterations do such different work that they are never averaged together.
enum class StepKind : quint8 { Plain, Prefill, Decode, Mixed };

// "prefill"; empty for a plain step.
QString stepKindKey(StepKind kind);
// Nothing unless it is the name that vLLM or SGLang gives to the range of one iteration.
std::optional<StepKind> servingStepKind(const QString &name);

// A step as the file marks it on the host.
struct StepMark
{
    QString name;
    StepKind kind = StepKind::Plain;
    TimeSpan span;
    size_t lane = 0;
    bool isWhole = true; // Else some of its events are missing.
    bool isKnownWarmUp = false;
    // It waits for its own GPU work, and the time until the next one is not its own.
    bool isBlockingCall = false;
    bool isOnDevice = false; // It is around its work there, and not around the launches.
};

// The position of the mark around that time, among marks that are in order.
std::optional<size_t> markAt(const std::vector<StepMark> &marks, qint64 timeNs);

struct Step
{
    enum class Mark : quint8 {
        None,
        Outlier,
        // These are in no mean.
        WarmUp,
        OpenEnded, // No step follows at once, so it lacks the wait for the next one.
        Incomplete,
    };

    QString name;
    StepKind kind = StepKind::Plain;
    TimeSpan span;
    std::optional<Split> split; // Nothing without a GPU.
    double dataLoadingS = 0; // On the host, whether or not a GPU waited for it.
    int synchronisations = 0;
    Mark mark = Mark::None;

    bool isCounted() const { return mark == Mark::None || mark == Mark::Outlier; }
};

// The mean of the counted steps of one kind.
struct MeanStep
{
    StepKind kind = StepKind::Plain;
    int count = 0;
    double timeS = 0;
    double medianS = 0;
    std::optional<double> spreadS;
    std::optional<Split> split;
    double dataLoadingS = 0;
    double synchronisations = 0;
};

// The marks must be in order. One without any GPU work gives no step, if others have some.
std::vector<Step> findSteps(const Timeline &timeline, const std::vector<StepMark> &marks,
                            const HostActivity &host, const GpuActivity &gpu);
// One for each kind that has a counted step.
std::vector<MeanStep> meanSteps(const std::vector<Step> &steps);

} // namespace Layerscope
