#pragma once

#include "fix.h"
#include "record.h"

namespace Layerscope {

// The findings as JSON, with their layers by name. `runs` must include theirs.
inline QVariantList findingRecords(const Findings &findings, const RunViews &runs)
{
    QVariantList records;
    for (const Finding &finding : findings) {
        const RunView &run = *findRun(runs, finding.layers.run);
        QStringList names;
        for (const int layer : finding.layers.layers)
            names += run.layers()[layer].name;
        records += toVariant({{"rule", finding.rule},
                              {"run", run.label},
                              {"text", finding.fullText()},
                              {"time_at_stake_s", finding.stakeS},
                              {"layers", names},
                              {"fix", finding.fix ? finding.fix->key : QVariant()}});
    }
    return records;
}

} // namespace Layerscope
