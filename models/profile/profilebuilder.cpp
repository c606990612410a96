#include "profilebuilder.h"

#include "operatorkinds.h"
#include "tr.h"

namespace Layerscope {
namespace {

bool isIndexType(const QString &dataType)
{
    return dataType == u"int64" || dataType == u"int32" || dataType == u"bool";
}

void fillConditionsFromWorkloads(Run &run)
{
    QSet<qint64> batches;
    QSet<QString> dataTypes;
    bool hasMatrixWork = false;
    QSet<const Workload *> seen{nullptr};
    for (const Layer &layer : run.layers) {
        if (seen.contains(layer.workload.get()))
            continue;
        seen.insert(layer.workload.get());
        const bool isMatrix = isMatrixWork(layer.workload->geometry.op);
        hasMatrixWork = hasMatrixWork || isMatrix;
        batches.insert(layer.workload->batch.value_or(unknownSize));
        if (isMatrix || !isIndexType(layer.workload->dataType))
            dataTypes.insert(layer.workload->dataType);
    }
    Conditions &conditions = run.conditions;
    if (run.kind == RunKind::Catalog && batches.size() == 1 && !conditions.batch())
        conditions.setBatch(*batches.cbegin());
    // The cheap layers around costly ones of unknown type say nothing about those.
    const auto isUnseen = [](const Layer &layer) { return !layer.workload && mayBeCostly(layer); };
    if (dataTypes.size() == 1 && conditions[Condition::Precision].isEmpty()
        && (hasMatrixWork || std::ranges::none_of(run.layers, isUnseen)))
        conditions.set(Condition::Precision, *dataTypes.cbegin());
}

void noteBackwardOnly(Run &run)
{
    const auto isBackward = [](const Layer &layer) { return layer.phase == Phase::Backward; };
    const auto isOtherWork = [&](const Layer &layer) {
        return !isBackward(layer) && mayBeCostly(layer);
    };
    run.isBackwardOnly = std::ranges::none_of(run.layers, isOtherWork)
                         && std::ranges::any_of(run.layers, [&](const Layer &layer) {
                                return isBackward(layer) && layer.workload && mayBeCostly(layer);
                            });
    if (run.isBackwardOnly)
        run.addNote(
            Tr::tr("No forward pass was recorded, so FLOPs are those of the backward pass."));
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
        noteBackwardOnly(run);
        profile.runs.push_back(std::move(run));
    }
    return profile;
}

} // namespace Layerscope
