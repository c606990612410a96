#pragma once

#include "scaling.h"
#include "steps.h"

namespace Layerscope {

// All of a trace's steps of one kind.
struct ServingPhase
{
    std::optional<double> tokensPerS() const
    {
        return tokens && timeS > 0 ? std::optional(*tokens / timeS) : std::nullopt;
    }

    StepKind kind = StepKind::Decode;
    qint64 recorded = 0;
    std::vector<Step> steps; // That the figures are of: the counted ones, or else all.
    double timeS = 0;
    double medianS = 0;
    double tailS = 0; // The 95th percentile.
    std::optional<double> requests; // Means, as is the next.
    std::optional<double> tokens;
    bool isSpeculative = false;
    std::optional<Fit> byTokens;
    std::optional<Fit> byCache;
};

// A part of a decode step. They add up to it.
struct DecodeCost
{
    bool isIdle() const { return key == u"host" || key == u"gaps"; }

    QString key;
    QString title;
    QString inSentence;
    double timeS = 0;
    std::optional<double> bytesPerS; // Where the shapes of most of it are known.
};

// For how long prefills keep requests that decode from their next token.
struct PrefillStalls
{
    qint64 count = 0;
    double timeS = 0;
    double share = 0; // Of the time of all steps.
    double longestS = 0;
    TimeSpan longest;
};

struct Serving
{
    // Null if the trace has no such step.
    const ServingPhase *phase(StepKind kind) const;

    std::vector<ServingPhase> phases;
    std::vector<DecodeCost> costs; // Largest first.
    std::optional<PrefillStalls> stalls;
};

// Whether it is a trace with prefill or decode steps.
bool servesText(const RunView &run);
Serving servingOf(const RunView &run);
// "A decode step takes 10.7 ms …", or the same of prefill if it has none.
QString describeServing(const Serving &serving, const RunView &run);

// The run with the layers and the step of that kind. Unless that is its leading kind, it has no id,
// since its layers are not those that a selection refers to.
std::optional<RunView> inPhase(const RunView &run, StepKind kind);
// The runs, and for each trace that decodes several batch sizes a run for each of those.
RunViews withDecodeBatches(const RunViews &runs);

} // namespace Layerscope
