#pragma once

#include "runview.h"
#include "timeline.h"

namespace Layerscope::Sql {

// What the tables need of one run beyond its own data. Each part is worked out when it is first
// needed, so a query pays only for what it reads.
class RunRecords
{
public:
    struct Label
    {
        QByteArray name;
        QByteArray category;
    };

    struct Argument
    {
        EventId event = EventId::None;
        quint32 position = 0; // Among its label's.
    };

    RunRecords(RunView run, std::stop_token stop);

    const RunView &run() const { return m_run; }
    QByteArrayView name() const { return m_name; }
    // For a table of kernels it has their calls, without starts. For other runs that are no trace
    // it is empty.
    const Timeline &timeline();
    // Whether the run has events that are not at hand.
    bool hasLostEvents() const { return m_hasLostEvents; }
    std::optional<double> secondsAt(qint64 timeNs) const;

    const Label &labelOf(EventId id) { return labels()[timeline().event(id).label]; }
    // All but the samples of counters.
    const std::vector<EventId> &events();
    const std::vector<EventId> &kernels();
    const std::vector<Argument> &arguments();
    const Detail &detailOf(Argument argument);
    EventId parentOf(EventId id);
    qint64 ownNsOf(EventId id);
    // From 1. GPU work is of the step that launched it.
    std::optional<qint64> stepOf(EventId id);

private:
    const std::vector<Label> &labels();
    void nest();

    RunView m_run;
    std::stop_token m_stop;
    QByteArray m_name;
    std::shared_ptr<const Timeline> m_timeline;
    bool m_hasLostEvents = false;
    std::vector<Label> m_labels;
    std::optional<std::vector<EventId>> m_events;
    std::optional<std::vector<EventId>> m_kernels;
    std::optional<std::vector<Argument>> m_arguments;
    std::vector<QList<Detail>> m_argumentsOfLabels;
    std::vector<EventId> m_parents; // By event, as is the next.
    std::vector<qint64> m_ownNs;
};

} // namespace Layerscope::Sql
