#pragma once

#include "profile.h"

#include <QHash>
#include <QSet>

#include <deque>

namespace Layerscope {

// Whether a file's figure can be a time: not NaN, not negative, and under about ten days.
bool isPlausibleTime(double seconds);

// What a parser fills. Layers of one profile share their equal strings and workloads.
class ProfileBuilder
{
public:
    // The reference stays valid while more runs are added.
    Run &addRun(RunKind kind);
    Recorded &recorded() { return m_recorded; }

    QString intern(const QString &text);
    // Null for nothing.
    std::shared_ptr<const Workload> intern(const std::optional<Workload> &workload);

    qsizetype runCount() const { return std::ssize(m_runs); }
    qsizetype layerCount() const;

    // Drops empty runs and fills in the conditions that the layers' workloads agree on.
    Profile finish() &&;

private:
    std::deque<Run> m_runs;
    Recorded m_recorded;
    QSet<QString> m_strings;
    QHash<Workload, std::shared_ptr<const Workload>> m_workloads;
};

} // namespace Layerscope
