#pragma once

#include "cellreader.h"
#include "profilebuilder.h"

#include <mutex>

namespace Layerscope::Csv {

// Lets several threads intern workloads with one builder.
class SharedInterner
{
public:
    explicit SharedInterner(ProfileBuilder &builder)
        : m_builder(builder)
    {}

    std::shared_ptr<const Workload> intern(const Workload &workload)
    {
        const std::scoped_lock lock(m_mutex);
        return m_builder.intern(workload);
    }

private:
    ProfileBuilder &m_builder;
    std::mutex m_mutex;
};

// Makes a layer of a row. Each thread needs one of its own.
class LayerReader
{
public:
    LayerReader(const Mapping &mapping, CellReader &cells, SharedInterner &interner);
    // Fills a layer that is still empty.
    void read(const Row &row, Layer &layer);

private:
    // The columns, each looked up once.
    struct Columns
    {
        qsizetype name, type, module, workload, batch, dataType, parameters, flops, time, spread,
            samples, calls, phase, role, arithmetic, sharesWeights, allocatedBytes, keptBytes,
            measuredFlops, measuredBytes, measuredType;
    };
    using WorkloadKey = std::tuple<const QChar *, const QChar *, std::optional<qint64>>;

    Columns findColumns() const;
    // The reference is valid until the next call.
    const QString &shared(const Row &row, qsizetype column);
    std::shared_ptr<const Workload> workloadOf(const Row &row);
    std::shared_ptr<const MeasuredCost> measuredCostOf(const Row &row);

    const Mapping &m_mapping;
    CellReader &m_cells;
    SharedInterner &m_interner;
    Columns m_columns;
    // Not the builder's, since threads that share a string fight over its reference count.
    QHash<QStringView, QString> m_strings; // Each key is a view of its value.
    std::map<WorkloadKey, std::shared_ptr<const Workload>> m_workloads; // By shared texts.
};

} // namespace Layerscope::Csv
