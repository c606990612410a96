#pragma once

#include "callwork.h"
#include "tracebuilder.h"

namespace Layerscope::PyTorch {

// Says what the recorded arguments mean for each layer, and for the run.
class LayerDescriber
{
public:
    LayerDescriber(std::vector<CallWork::Source> sources, ProfileBuilder &builder, bool isOnGpu);

    void describe(const LayerCall &call, Layer &layer);
    bool computeTheSame(quint32 label, quint32 otherLabel);
    // After its layers have been described.
    void describe(Run &run) const;

private:
    struct FirstCall
    {
        const CallWork::Source *source; // Null for a kernel.
        QString module;
        quint32 moduleCall;
        bool changesShapes;
    };

    void markSharedWeights(Run &run) const;
    Shape firstActivation(const Run &run) const;

    Shape m_compiledActivation;
    CallWork m_work;
    ProfileBuilder &m_builder;
    std::vector<FirstCall> m_calls; // By layer.
};

} // namespace Layerscope::PyTorch
