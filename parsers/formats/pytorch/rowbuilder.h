#pragma once

#include "callwork.h"
#include "forwardmodules.h"
#include "stepchoice.h"

namespace Layerscope::PyTorch {

// Folds the calls of one process into a run. The nth call of an operator in a module is the same
// layer in every step; GPU work without an operator gets a row per kernel name.
class RowBuilder
{
public:
    RowBuilder(const Trace::Recording &recording, const std::vector<Traits> &traits,
               const Calls &calls, const Process &process, ProfileBuilder &builder);

    // Returns each call's layer; -1 for one outside the chosen steps.
    std::vector<int> fill(Run &run, const StepChoice &choice);

private:
    struct Row
    {
        const Call *first = nullptr;
        int slot = 0;
        int occurrence = 0;
        bool hasChangingShapes = false;
        StepTimes times;
        QList<std::pair<quint32, qint64>> kernels;
    };

    // The calls that have one name in one module and phase.
    struct Slot
    {
        std::vector<int> rows; // By occurrence.
        int step = -1;
        int callsInStep = 0;
        int allCalls = 0;
    };

    int slotOf(const Call &call);
    Row &rowFor(const Call &call, int &step, int iterations);
    std::vector<int> collectRows(int iterations);
    Layer makeLayer(const Row &row, bool isTraining, int steps);
    void describeWork(const Call &call, Layer &layer);
    void markSharedWeights(Run &run) const;
    Shape firstActivation() const;
    bool isBackward(const Call &call) const;

    const Trace::Recording &m_recording;
    const std::vector<Traits> &m_traits;
    const Calls &m_calls;
    const Process &m_process;
    ProfileBuilder &m_builder;
    CallWork m_work;
    ForwardModules m_forwardModules;
    std::vector<TimeSpan> m_steps;
    std::vector<Row> m_rows;
    std::vector<Slot> m_slots;
    QHash<std::pair<quint32, quint32>, int> m_slotsBySignature; // And by scope.
    QHash<QString, int> m_slotsByName;
};

} // namespace Layerscope::PyTorch
