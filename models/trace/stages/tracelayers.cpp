#include "tracelayers.h"

#include "scopepaths.h"
#include "steptimes.h"
#include "tr.h"

#include <QSet>

namespace Layerscope {
namespace {

struct Row
{
    const Call *call = nullptr; // Its first.
    const TimelineEvent *event = nullptr; // That call's own, or else its kernel.
    int slot = 0;
    int occurrence = 0;
    bool changesShapes = false;
    StepTimes times;
    qint64 inclusiveNs = 0;
    QList<std::pair<quint32, qint64>> kernelsNs; // By name.
    const Layer *ofGraph = nullptr; // Where it is of replayed work whose layer is known.
    const Call *lastReplay = nullptr;
};

// The calls that have one name in one module and phase.
struct Slot
{
    std::vector<int> rows; // By occurrence.
    int step = -1;
    int callsInStep = 0;
};

class LayerMaker
{
public:
    LayerMaker(TraceDraft &draft, const Calls &calls, const StepChoice &steps,
               const GraphLayers &ofGraphs)
        : m_timeline(draft.timeline)
        , m_facts(draft.facts)
        , m_calls(calls)
        , m_steps(steps)
        , m_ofGraphs(ofGraphs)
        , m_rowsOfGraphs(ofGraphs.layers.size(), -1)
        , m_paths(draft.timeline, calls, steps)
        , m_hasOperators(std::ranges::count(calls.all, Call::Operator, &Call::origin) > 0)
    {}

    std::vector<Layer> describe(std::span<const Call *const> operators) &&
    {
        for (const Call *call : operators)
            setLayer(*call, rowOf(*call, *call->event));
        std::vector<Layer> layers;
        layers.reserve(m_rows.size());
        const bool hasBackward = this->hasBackward();
        for (const Row &row : m_rows)
            layers.push_back(layerOf(row, hasBackward, -1));
        return layers;
    }

    void fill(Run &run, bool isLeading) &&
    {
        // Calls of a runtime on several threads overlap.
        std::vector<const Call *> counted;
        for (const Call &call : m_calls.all) {
            setLayer(call, -1);
            if (call.step >= 0)
                counted.push_back(&call);
        }
        if (!std::ranges::is_sorted(counted, {}, &Call::step))
            std::ranges::stable_sort(counted, {}, &Call::step);
        for (const Call *call : counted)
            call->isLayer() ? addOperator(*call) : addKernels(*call);

        const bool hasBackward = this->hasBackward();
        run.layers.reserve(m_rows.size());
        for (const Row &row : m_rows) {
            run.layers.push_back(
                row.ofGraph ? *row.ofGraph
                            : layerOf(row, hasBackward, isLeading ? int(run.layers.size()) : -1));
            addTimes(row, run.layers.back());
        }
        if (std::ranges::count(run.layers, Phase::Backward, &Layer::phase) > 0)
            run.conditions.set(Condition::Pass, trainingPass, Origin::Inferred);
        if (m_hasOperators || !m_calls.work.empty())
            run.conditions.set(Condition::Clock, m_calls.work.empty() ? hostClock : deviceClock);
        if (std::ranges::any_of(m_rows, &Row::changesShapes))
            run.notes += Tr::tr(
                "Some layers change their shapes from step to step, and so have no workload.");
    }

private:
    void setLayer(const Call &call, int layer) const
    {
        for (TimelineEvent &event : call.events())
            event.layer = layer;
        for (TimelineEvent *work : m_calls.workOf(call))
            work->layer = layer;
    }

    bool isBackward(const Call &call) const
    {
        return m_calls.scopes[call.scope].isBackward || m_timeline.labelOf(*call.event).isBackward;
    }

    bool hasBackward() const
    {
        return std::ranges::any_of(m_rows,
                                   [this](const Row &row) { return isBackward(*row.call); });
    }

    int slotOf(const Call &call, const TimelineEvent &event)
    {
        const quint32 name = m_calls.names[event.label];
        int &slot =
            m_slotsByScope[quint64(name) << 32 | call.scope]; // One more, so that 0 is none.
        if (slot > 0)
            return slot - 1;
        // Ranges may count the steps in their names, so an operator's place is its module.
        QString place;
        if (m_timeline.labelOf(event).layerKey.isEmpty())
            place = QString::number(int(isBackward(call))
                                    + 2 * int(m_calls.scopes[call.scope].isOptimizer))
                    + (call.isLayer() ? m_paths.moduleOf(call.scope) : m_paths.pathOf(call.scope));
        int &known = m_slotsByPlace[{name, place}];
        if (known == 0) {
            m_slots.emplace_back();
            known = int(m_slots.size());
        }
        return (slot = known) - 1;
    }

    int rowOf(const Call &call, const TimelineEvent &event)
    {
        const int slotIndex = slotOf(call, event);
        Slot &slot = m_slots[slotIndex];
        if (std::exchange(slot.step, call.step) != call.step)
            slot.callsInStep = 0;
        const bool isCountedOff =
            call.origin == Call::Operator && m_timeline.labelOf(event).layerKey.isEmpty();
        const int occurrence = isCountedOff ? slot.callsInStep++ : 0;
        if (occurrence == std::ssize(slot.rows)) {
            slot.rows.push_back(int(m_rows.size()));
            m_rows.push_back({&call, &event, slotIndex, occurrence});
        }
        return slot.rows[occurrence];
    }

    void addKernelTime(Row &row, const TimelineEvent &work) const
    {
        const QString &name = m_timeline.labelOf(work).name;
        const auto known = std::ranges::find_if(row.kernelsNs, [&](const auto &kernel) {
            return kernel.first == work.label || m_timeline.labels[kernel.first].name == name;
        });
        (known == row.kernelsNs.end() ? row.kernelsNs.emplace_back(work.label, 0) : *known)
            .second += work.durationNs;
    }

    void addOperator(const Call &call)
    {
        const int index = rowOf(call, *call.event);
        Row &row = m_rows[index];
        setLayer(call, index);
        row.times.add(call.step, m_calls.timeNsOf(call));
        row.inclusiveNs += call.isRecursive ? 0 : call.event->durationNs;
        for (const TimelineEvent *work : m_calls.workOf(call))
            addKernelTime(row, *work);
        if (call.event->label != row.event->label && !row.changesShapes && m_facts.computeTheSame)
            row.changesShapes = !m_facts.computeTheSame(row.event->label, call.event->label);
    }

    // An operator's kernels in one replay are one call of it.
    void addReplayed(const Call &call, TimelineEvent &work, qint32 layer)
    {
        int &index = m_rowsOfGraphs[layer];
        if (index < 0) {
            index = int(m_rows.size());
            m_rows.push_back({.call = &call, .event = &work, .ofGraph = &m_ofGraphs.layers[layer]});
        }
        Row &row = m_rows[work.layer = index];
        const bool continuesCall =
            std::exchange(row.lastReplay, &call) == &call && !row.ofGraph->type.startsWith(u'(');
        row.times.add(call.step, work.durationNs, continuesCall ? 0 : 1);
        addKernelTime(row, work);
    }

    void addKernels(const Call &call)
    {
        for (quint32 at = call.firstWork; at < call.firstWork + call.workCount; ++at) {
            TimelineEvent *work = m_calls.work[at];
            if (!m_ofGraphs.ofWork.empty() && m_ofGraphs.ofWork[at] >= 0) {
                addReplayed(call, *work, m_ofGraphs.ofWork[at]);
                continue;
            }

            work->layer = rowOf(call, *work);
            // The kernels of one call of a keyed layer follow each other, and none follows itself.
            const bool continuesCall =
                m_lastWork && m_lastWork->layer == work->layer
                && m_timeline.labelOf(*m_lastWork).name != m_timeline.labelOf(*work).name;
            m_rows[work->layer].times.add(call.step, work->durationNs, continuesCall ? 0 : 1);
            addKernelTime(m_rows[work->layer], *work);
            m_lastWork = work;
        }
    }

    // Graph replays and functions launch kernels without an operator by design.
    bool ownsItsKernels(const Call &call) const
    {
        const quint32 label = m_calls.scopes[call.scope].label;
        const Nesting around =
            label == Scope::none ? Nesting::None : m_timeline.labels[label].nesting;
        return m_timeline.labelOf(*call.event).launchesGraph() || around == Nesting::Function
               || around == Nesting::CompiledRegion;
    }

    Layer namedLayerOf(const Row &row) const
    {
        const Call &call = *row.call;
        const EventLabel &label = m_timeline.labelOf(*row.event);
        Layer layer{.name = label.name, .type = label.name};
        if (call.isLayer() && label.layerKey.isEmpty()) {
            if (const QString module = m_paths.moduleOf(call.scope); !module.isEmpty())
                layer.name.prepend(module + ' ');
            if (m_slots[row.slot].rows.size() > 1)
                layer.name += " #" + QString::number(row.occurrence + 1);
        } else if (!call.isLayer() && !m_hasOperators) {
            layer = layerOfKernel(label);
        } else if (!call.isLayer()) {
            layer.role = ownsItsKernels(call) ? Role::Generated : Role::Unattributed;
            layer.type = layer.role == Role::Generated ? "(kernel)" : "(unattributed)";
        }
        if (label.isCollective || label.collective || m_calls.scopes[call.scope].isCollective)
            layer.role = Role::Collective;
        return layer;
    }

    QString longestKernelOf(const Row &row) const
    {
        const auto longest =
            std::ranges::max_element(row.kernelsNs, {}, &std::pair<quint32, qint64>::second);
        return longest == row.kernelsNs.end() ? QString() : m_timeline.labels[longest->first].name;
    }

    Layer layerOf(const Row &row, bool hasBackward, int position)
    {
        const Call &call = *row.call;
        const Scope &scope = m_calls.scopes[call.scope];
        Layer layer = namedLayerOf(row);
        layer.place = {row.event->line};
        if (isBackward(call))
            layer.phase = Phase::Backward;
        else if (hasBackward && m_hasOperators && !scope.isOptimizer)
            layer.phase = Phase::Forward;

        if (m_facts.describeLayer)
            m_facts.describeLayer({call.isLayer() ? call.events() : std::span(row.event, 1),
                                   !call.isLayer(), m_paths.moduleOf(call.scope), call.moduleCall,
                                   longestKernelOf(row), row.changesShapes, scope.isOptimizer,
                                   position},
                                  layer);
        if (m_timeline.labelOf(*row.event).layerKey.isEmpty())
            layer.module = modulePathOf(call, layer);
        layer.module = *m_modules.insert(layer.module);
        return layer;
    }

    // Where there are operators, the passes and the work outside them are branches of their own.
    QString modulePathOf(const Call &call, const Layer &layer)
    {
        QString root = m_calls.scopes[call.scope].isOptimizer ? "optimizer" : phaseKey(layer.phase);
        if (layer.role == Role::Collective || layer.role == Role::Unattributed)
            root = roleKey(layer.role);
        QString path = m_paths.pathOf(call);
        if (!m_hasOperators || root.isEmpty() || path.section(u'/', 0, 0) == root)
            return path;
        return path.isEmpty() ? root : root + '/' + path;
    }

    void addTimes(const Row &row, Layer &layer) const
    {
        row.times.fill(layer, m_steps.iterations);
        if (m_steps.samples < 2) {
            layer.spreadS.reset();
            layer.samples.reset();
        }
        if (row.call->origin == Call::Timer)
            layer.statedInclusiveS = row.inclusiveNs / 1e9 / m_steps.iterations;
        if (layer.measured)
            layer.measured = layer.measured->times(*layer.calls);

        auto kernels = row.kernelsNs;
        std::ranges::stable_sort(kernels, std::greater(), &std::pair<quint32, qint64>::second);
        if (!kernels.isEmpty())
            layer.arithmetic = arithmeticOfKernel(longestKernelOf(row));
        static const QString section = Tr::tr("Kernels");
        for (const auto &[kernel, timeNs] : std::as_const(kernels)) {
            if (const QString &name = m_timeline.labels[kernel].name; name != layer.name)
                layer.details += {section, formatTime(timeNs / 1e9 / m_steps.iterations), name};
        }
    }

    const Timeline &m_timeline;
    const TraceFacts &m_facts;
    const Calls &m_calls;
    const StepChoice &m_steps;
    const GraphLayers &m_ofGraphs;
    std::vector<int> m_rowsOfGraphs;
    ScopePaths m_paths;
    bool m_hasOperators;
    std::vector<Row> m_rows;
    std::vector<Slot> m_slots;
    QHash<quint64, int> m_slotsByScope; // And by name, as is the next.
    QHash<std::pair<quint32, QString>, int> m_slotsByPlace;
    QSet<QString> m_modules;
    const TimelineEvent *m_lastWork = nullptr;
};

} // namespace

void makeLayers(TraceDraft &draft, const Calls &calls, const StepChoice &steps,
                const GraphLayers &ofGraphs, bool isLeading, Run &run)
{
    LayerMaker(draft, calls, steps, ofGraphs).fill(run, isLeading);
}

std::vector<Layer> describeCalls(TraceDraft &draft, const Calls &calls,
                                 std::span<const Call *const> operators)
{
    return LayerMaker(draft, calls, {}, {}).describe(operators);
}

} // namespace Layerscope
