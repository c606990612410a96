#include "madetrace.h"

#include "links.h"

namespace Layerscope::Testing {

MadeTrace &MadeTrace::onThread(int thread)
{
    m_thread = thread;
    return *this;
}

MadeTrace &MadeTrace::onStream(int stream)
{
    m_stream = stream;
    return *this;
}

quint32 MadeTrace::numberOf(const EventLabel &label)
{
    if (!m_labels.contains(label.name))
        m_labels[label.name] = builder.addLabel(label);
    return m_labels[label.name];
}

void MadeTrace::add(const EventLabel &label, qint64 start, qint64 length, const EventIds &ids)
{
    if (!m_threads.contains(m_thread))
        m_threads[m_thread] = builder.addThread(QString::number(m_thread));
    builder.add(m_threads[m_thread], numberOf(label), {1000 * start, 1000 * (start + length)}, ids);
}

void MadeTrace::range(const QString &name, qint64 start, qint64 length)
{
    add(name.startsWith(u"ProfilerStep") ? labelOfStep(name) : labelOfRange(name), start, length);
}

quint32 MadeTrace::call(const QString &name, qint64 start)
{
    add(labelOfApiCall(name), start, 1, {++m_correlation});
    return m_correlation;
}

quint32 MadeTrace::launch(qint64 at, const QString &kernel, qint64 start, qint64 length)
{
    const bool isCopy = kernel.startsWith(u"Memcpy");
    work(isCopy ? labelOfCopy(kernel) : labelOfKernel(kernel), start, length,
         call(isCopy ? "cudaMemcpyAsync" : "cudaLaunchKernel", at));
    return m_correlation;
}

quint32 MadeTrace::operation(const QString &name, qint64 at, const QString &kernel, qint64 length)
{
    add(labelOfOperator(name), at, 3);
    return launch(at + 1, kernel, at + 3, length);
}

void MadeTrace::work(const EventLabel &label, qint64 start, qint64 length, quint32 correlation)
{
    builder.add(stream(m_stream), numberOf(label), {1000 * start, 1000 * (start + length)},
                {correlation});
}

TraceDraft MadeTrace::linked() &&
{
    TraceDraft draft = std::move(builder).takeDraft();
    QStringList notes;
    linkEvents(draft, true, notes);
    return draft;
}

Run MadeTrace::analysed(const QString &stepRange, int iterations) &&
{
    return analyseTrace(std::move(builder),
                        {.steps = {[=] { return stepRange; }, [=] { return iterations; }}});
}

QStringList rowsOf(const Run &run)
{
    QStringList rows;
    for (const Layer &layer : run.layers)
        rows +=
            QString("%1|%2 %3").arg(layer.module, layer.name).arg(layer.timeS.value_or(-1) * 1e6);
    return rows;
}

QString describe(const Timeline &timeline, EventId id)
{
    if (id == EventId::None)
        return "none";
    const TimelineEvent &event = timeline.event(id);
    return QString("%1@%2").arg(timeline.labelOf(event).name).arg(event.startNs / 1000);
}

QStringList edgesOf(const Timeline &timeline, Edge::Kind kind)
{
    QStringList edges;
    for (const Edge &edge : timeline.edges) {
        if (edge.kind == kind)
            edges += describe(timeline, edge.from) + " > " + describe(timeline, edge.to);
    }
    return edges;
}

} // namespace Layerscope::Testing
