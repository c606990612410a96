#pragma once

#include "split.h"
#include "timespan.h"

namespace Layerscope {

// A serving engine's iterations do such different work that they are never averaged together.
enum class StepKind : quint8 { Plain, Prefill, Decode, Mixed };

inline constexpr std::array stepKinds = {StepKind::Plain, StepKind::Prefill, StepKind::Decode,
                                         StepKind::Mixed};

// "prefill"; empty for a plain step.
QString stepKindKey(StepKind kind);

// What a serving engine says that an iteration works on.
struct StepLoad
{
    std::optional<qint64> requests;
    std::optional<qint64> tokens; // Those that go into the model.
    std::optional<qint64> cachedTokens; // Of all the requests that decode.
    bool isSpeculative = false; // Some of its tokens are drafts, which may be rejected.
};

// The time of a step's kernels, each counted in full.
struct StepKernels
{
    double productsS = 0;
    double attentionS = 0;
    double othersS = 0; // That compute.
};

// "batch 17" gives "batch".
QString withoutNumbers(QString name);
// Whether people give such a name, without its numbers, to the range around a step.
bool namesAStep(const QString &plainName);

enum class StepSource : quint8 {
    Marked,
    Found, // From what repeats.
    Cut, // Into as many as the user said.
};

struct Step
{
    enum class Mark : quint8 {
        None,
        Outlier,
        // These are in no mean.
        WarmUp,
        OpenEnded, // No step follows at once, so it lacks the wait for the next one.
        Incomplete,
        Irregular, // It was inferred, and holds other work than the rest.
    };

    QString name;
    StepKind kind = StepKind::Plain;
    TimeSpan span;
    TimeSpan onHost; // In which its work was launched.
    std::optional<Split> split; // Nothing without a GPU.
    double dataLoadingS = 0; // On the host, whether or not a GPU waited for it.
    int synchronisations = 0;
    Mark mark = Mark::None;
    StepLoad load;
    StepKernels kernels;

    bool isCounted() const { return mark == Mark::None || mark == Mark::Outlier; }
    // An open-ended step lacks only a wait, and so its layers are as good as any.
    bool countsInLayers() const { return isCounted() || mark == Mark::OpenEnded; }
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

// Nothing unless every one of the steps has that amount.
std::optional<double> meanLoadOf(const std::vector<Step> &steps,
                                 std::optional<qint64> StepLoad::*amount);
double medianOf(std::vector<double> values);
// One for each kind that has a counted step.
std::vector<MeanStep> meanSteps(const std::vector<Step> &steps);

} // namespace Layerscope
