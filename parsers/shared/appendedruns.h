#pragma once

#include "profilebuilder.h"

namespace Layerscope {

// Adds the runs of a file to which several recordings may have been appended.
class AppendedRuns
{
public:
    explicit AppendedRuns(ProfileBuilder &builder)
        : m_builder(builder)
    {}

    // The run must have its batch: runs of several batches are a sweep, which variants would tear
    // apart, so only a batch's further runs get one. A benchmark's log may hold several sweeps.
    Run &add(Run run)
    {
        QStringList key = {run.conditions[Condition::Batch], run.variant};
        for (const Condition condition : allConditions) {
            if (run.isWholeNetwork())
                key += run.conditions[condition];
        }
        if (const int earlier = m_counts[key]++; earlier > 0)
            run.variant +=
                QString("%1profile %2").arg(run.variant.isEmpty() ? "" : ", ").arg(earlier + 1);
        return m_builder.addRun(RunKind::Network) = std::move(run);
    }

private:
    ProfileBuilder &m_builder;
    QHash<QStringList, int> m_counts;
};

} // namespace Layerscope
