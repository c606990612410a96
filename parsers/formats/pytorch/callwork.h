#pragma once

#include "profilebuilder.h"
#include "timelineevent.h"

#include <span>

namespace Layerscope::PyTorch {

using Events = std::span<const TimelineEvent>;

// Works out what a call computed, from its operator or else from the operators inside it. A call is
// its operator's event, followed by those inside it.
class CallWork
{
public:
    // What the events of one label have in common.
    struct Source
    {
        QString name;
        QByteArray arguments;
        bool isOperator = false;
        bool isApiCall = false;
        bool startsKernels = false;
        bool isCollective = false;
    };

    // What the arguments say.
    struct Facts
    {
        QList<Tensor> inputs;
        std::shared_ptr<const Workload> workload;
    };

    // There is a source for each label.
    CallWork(std::vector<Source> sources, ProfileBuilder &builder, bool isOnGpu);

    const Source &sourceOf(const TimelineEvent &event) const { return m_sources[event.label]; }
    const Facts &factsOf(quint32 label);
    // That of the call's own operator, on the tensors that this process holds. May be null.
    std::shared_ptr<const Workload> localWorkloadOf(Events call);
    // The matrix work, in order. An opaque part stands for work of unknown cost.
    QList<Workload> partsOf(Events call);
    // Whether the call, or an operator inside it, is a collective.
    bool communicates(Events call) const;

private:
    const Workload *workloadAt(const TimelineEvent &event)
    {
        return factsOf(event.label).workload.get();
    }
    void collect(Events call, int depth, QList<Workload> &parts);
    bool isRedispatched(Events call);
    Events withoutDryRuns(Events inside) const;
    Workload refined(Workload workload, Events inside);

    std::vector<Source> m_sources;
    std::vector<std::optional<Facts>> m_facts;
    ProfileBuilder &m_builder;
    bool m_isOnGpu;
};

} // namespace Layerscope::PyTorch
