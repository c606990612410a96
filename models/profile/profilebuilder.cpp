#include "profilebuilder.h"

namespace Layerscope {
namespace {

void fillConditionsFromWorkloads(Run &run)
{
    QSet<qint64> batches;
    QSet<QString> dataTypes;
    for (const Layer &layer : run.layers) {
        if (!layer.workload)
            continue;
        batches.insert(layer.workload->batch.value_or(unknownSize));
        dataTypes.insert(layer.workload->dataType);
    }
    Conditions &conditions = run.conditions;
    if (run.kind == RunKind::Catalog && batches.size() == 1 && !conditions.batch())
        conditions.setBatch(*batches.cbegin());
    if (dataTypes.size() == 1 && conditions[Condition::Precision].isEmpty())
        conditions.set(Condition::Precision, *dataTypes.cbegin());
}

} // namespace

bool isPlausibleTime(double seconds)
{
    return seconds >= 0 && seconds < 1e6;
}

Run &ProfileBuilder::addRun(RunKind kind)
{
    return m_runs.emplace_back(Run{.kind = kind});
}

QString ProfileBuilder::intern(const QString &text)
{
    return *m_strings.insert(text);
}

std::shared_ptr<const Workload> ProfileBuilder::intern(const std::optional<Workload> &workload)
{
    if (!workload)
        return nullptr;
    auto &shared = m_workloads[*workload];
    if (!shared)
        shared = std::make_shared<const Workload>(*workload);
    return shared;
}

qsizetype ProfileBuilder::layerCount() const
{
    qsizetype count = 0;
    for (const Run &run : m_runs)
        count += std::ssize(run.layers);
    return count;
}

Profile ProfileBuilder::finish() &&
{
    Profile profile{.recorded = m_recorded};
    for (Run &run : m_runs) {
        if (run.layers.empty() && run.parameters.empty())
            continue;
        fillConditionsFromWorkloads(run);
        profile.runs.push_back(std::move(run));
    }
    return profile;
}

} // namespace Layerscope
