#include "samenetwork.h"

#include "workloadtext.h"

#include <QHash>

namespace Layerscope {
namespace {

struct Work
{
    double calls = 0;
    double timeS = 0;
};

struct Tally
{
    QHash<QString, Work> byKey;
    double timeS = 0;

    void add(const QString &key, const Layer &layer)
    {
        byKey[key].calls += layer.calls.value_or(1);
        byKey[key].timeS += layer.timeS.value_or(0);
        timeS += layer.timeS.value_or(0);
    }

    // Of its time, in work that the other does equally often.
    double shareIn(const Tally &other) const
    {
        double sharedS = 0;
        for (const auto &[key, work] : byKey.asKeyValueRange()) {
            if (std::abs(other.byKey.value(key).calls - work.calls) <= 0.01 * work.calls)
                sharedS += work.timeS;
        }
        return timeS > 0 ? sharedS / timeS : 0;
    }
};

// A run's work by its shapes, whatever its data types, and by its names.
struct Tallies
{
    explicit Tallies(const RunView &run)
    {
        QHash<const Workload *, QString> spellings;
        for (const Layer &layer : run.layers()) {
            // Runtimes add conversions as each device needs them.
            if (layer.role == Role::Conversion)
                continue;
            byName.add(layer.name, layer);
            const Workload *workload = layer.workload.get();
            if (!workload || workload->geometry.op == Operator::Opaque)
                continue;
            QString &spelling = spellings[workload];
            if (spelling.isEmpty())
                spelling = spellGeometry(workload->geometry) + ' '
                           + QString::number(workload->batch.value_or(0));
            byShape.add(spelling, layer);
        }
    }

    bool hasShapes() const { return byShape.timeS >= byName.timeS / 4; }

    Tally byShape;
    Tally byName;
};

// Back ends fuse and split a few operators in their own ways. But a table whose rows are only
// fewer may have left some out, and what is missing is never a gain.
bool agree(const Tally &one, const Tally &other, bool mayLackRows)
{
    constexpr double leastShare = 0.9;
    constexpr double nearlyAll = 0.99;
    const auto [less, more] = std::minmax({one.shareIn(other), other.shareIn(one)});
    return less >= (mayLackRows && more >= nearlyAll ? nearlyAll : leastShare);
}

bool isWhole(const RunView &run)
{
    return !run.isCatalog() && (run.profile->isComplete() || run.run->isWholeNetwork())
           && run.run->caveat != Caveat::LostKernels
           && std::ranges::all_of(run.layers(),
                                  [](const Layer &layer) { return layer.timeS.has_value(); });
}

bool mayBeEqual(const RunViews &runs, Condition condition)
{
    QSet<QString> values;
    for (const RunView &run : runs)
        values += run.conditions[condition];
    values.remove({});
    return values.size() < 2;
}

} // namespace

bool areOneNetwork(const RunViews &runs)
{
    if (runs.size() < 2 || !std::ranges::all_of(runs, isWhole)
        || !mayBeEqual(runs, Condition::Batch))
        return false;
    const Tallies first(runs.first());
    return std::ranges::all_of(runs.sliced(1), [&](const RunView &run) {
        const Tallies other(run);
        const bool mayLackRows = !run.trace() || !runs.first().trace();
        return first.hasShapes() && other.hasShapes()
                   ? agree(first.byShape, other.byShape, mayLackRows)
                   : agree(first.byName, other.byName, mayLackRows);
    });
}

} // namespace Layerscope
