#include "fixrules.h"

namespace Layerscope {
namespace {

struct FixRule
{
    const char *key;
    const char *name; // Among findings, where some had their names before they were fixes.
    MaybeFinding (*find)(const Evidence &);
    // The share of the step that must be at stake if there are no events to replay.
    std::optional<double> leastShare;
};

constexpr std::array<FixRule, 13> fixRules = {{
    {"loader", "input-bound", findSlowLoader, 0.1},
    {"graphs", "host-bound", findLaunchOverhead, {}},
    {"host-code", "host-bound", findSlowHostCode, {}},
    {"no-sync", "host-bound", findSynchronisations, {}},
    {"async-copy", "async-copy", findBlockingCopies, {}},
    {"allocator", "host-bound", findAllocatorChurn, {}},
    {"tensor-cores", "tensor-cores", findUnusedTensorCores, 0.1},
    {"fused-attention", "fused-attention", findUnfusedAttention, {}},
    {"fusion", "fusion", findElementwiseChains, {}},
    {"fused-optimizer", "fused-optimizer", findUnfusedOptimizer, {}},
    {"align-shapes", "align-shapes", findMisalignedShapes, 0.1},
    {"channels-last", "conversions", findLayoutConversions, 0.05},
    {"overlap", "collectives", findExposedCommunication, 0.1},
}};

} // namespace

Findings candidateFixes(const Evidence &evidence)
{
    Findings findings;
    if (evidence.step.timeS <= 0)
        return findings;
    for (const FixRule &rule : fixRules) {
        const auto leastShare = evidence.hasEvents() ? leastGain : rule.leastShare;
        MaybeFinding found = leastShare ? rule.find(evidence) : std::nullopt;
        if (found && found->stakeS >= *leastShare * evidence.step.timeS) {
            Q_ASSERT(found->fix->key == rule.key);
            findings.emplace_back(std::move(*found)).rule = rule.name;
        }
    }
    if (const MaybeFinding wait = evidence.hasEvents() ? std::nullopt : findWaitForHost(evidence))
        findings += *wait;
    return findings;
}

QStringList fixKeys()
{
    QStringList keys;
    for (const FixRule &rule : fixRules)
        keys += rule.key;
    return keys << "straggler";
}

} // namespace Layerscope
