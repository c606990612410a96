#include "madeprogram.h"

#include "madetrace.h"
#include "testing.h"

#include <map>

namespace Layerscope::Testing {
namespace {

using Action = MadeProgram::Action;

constexpr qint64 callLength = 2;
constexpr qint64 launchLatency = 6;
constexpr qint64 kernelGap = 1;
constexpr qint64 wakeUp = 3;
constexpr size_t queueDepth = 1024;

class SimulatedRank
{
public:
    SimulatedRank(const MadeProgram &program, int rank)
        : m_program(program)
        , m_rank(rank)
    {}

    void perform(const Action &action)
    {
        trace.onThread(action.thread).onStream(action.stream);
        const qint64 length = action.length * (action.slowRank == m_rank ? 3 : 1);
        switch (action.kind) {
        case Action::Host:
            trace.range(action.name, std::exchange(now, now + length), length);
            break;
        case Action::Launch: finish(action, launch(action) + length); break;
        case Action::Collective: launch(action); break;
        case Action::StreamWait: {
            const quint32 record = call("cudaEventRecord");
            const quint32 wait = call("cudaStreamWaitEvent");
            m_ready[action.stream] = std::max(m_ready[action.stream], m_ends[action.awaitedStream]);
            if (m_program.recordsWaits)
                trace.builder.addWait({wait, trace.stream(action.stream),
                                       trace.stream(action.awaitedStream), record});
            break;
        }
        case Action::StreamSync:
            call("cudaStreamSynchronize", m_ends[action.stream] + wakeUp);
            break;
        case Action::DeviceSync: call("cudaDeviceSynchronize", lastEnd() + wakeUp); break;
        }
    }

    void finish(const Action &action, qint64 end)
    {
        trace.work(labelOfKernel(action.name), kernelStart, end - kernelStart, m_correlation);
        m_ends[action.stream] = m_ready[action.stream] = end;
        m_queue.push_back(end);
    }

    qint64 lastEnd() const
    {
        qint64 last = 0;
        for (const auto &[stream, end] : m_ends)
            last = std::max(last, end);
        return last;
    }

    MadeTrace trace;
    qint64 now = 1000;
    qint64 kernelStart = 0;

private:
    quint32 call(const QString &name, qint64 until = 0)
    {
        const qint64 start = std::exchange(now, std::max(now + callLength, until));
        trace.add(labelOfApiCall(name), start, now - start, {++m_correlation});
        return m_correlation;
    }

    qint64 launch(const Action &action)
    {
        now += m_program.dispatch;
        const qint64 room = m_queue.size() < queueDepth ? 0 : m_queue[m_queue.size() - queueDepth];
        call("cudaLaunchKernel", room + wakeUp);
        return kernelStart =
                   std::max(now - callLength + launchLatency, m_ready[action.stream] + kernelGap);
    }

    const MadeProgram &m_program;
    int m_rank;
    quint32 m_correlation = 0;
    std::map<int, qint64> m_ends; // By stream, as is the next.
    std::map<int, qint64> m_ready;
    std::vector<qint64> m_queue;
};

// `ends` gets the time by which the first rank has done all of each step.
std::vector<SimulatedRank> simulate(const MadeProgram &program, int steps, QList<qint64> &ends)
{
    std::vector<SimulatedRank> ranks;
    ranks.reserve(program.ranks);
    for (int rank = 0; rank < program.ranks; ++rank)
        ranks.emplace_back(program, rank);
    for (int step = 0; step < steps; ++step) {
        QList<qint64> starts;
        for (SimulatedRank &rank : ranks)
            starts += rank.now++;
        for (const Action &action : program.step) {
            for (SimulatedRank &rank : ranks)
                rank.perform(action);
            if (action.kind != Action::Collective)
                continue;
            const qint64 last =
                std::ranges::max_element(ranks, {}, &SimulatedRank::kernelStart)->kernelStart;
            for (SimulatedRank &rank : ranks)
                rank.finish(action, last + action.length);
        }
        for (SimulatedRank &rank : ranks) {
            const qint64 start = starts.takeFirst();
            ++rank.now;
            if (step >= program.unmarkedSteps)
                rank.trace.onThread(0).range(QString("ProfilerStep#%1").arg(step), start,
                                             rank.now - start);
        }
        ends += std::max(ranks.front().now, ranks.front().lastEnd());
    }
    return ranks;
}

} // namespace

MadeProgram MadeProgram::with(const QString &name, double factor) const
{
    MadeProgram changed = *this;
    for (Action &action : changed.step) {
        if (action.name == name)
            action.length = factor == 0 ? 0 : qRound64(double(action.length) / factor);
    }
    return changed;
}

MadeProgram MadeProgram::withoutSynchronisations() const
{
    MadeProgram changed = *this;
    changed.step.removeIf([](const Action &action) { return action.kind >= Action::StreamSync; });
    return changed;
}

RunViews MadeProgram::record(int steps) const
{
    QList<qint64> ends;
    QList<ProfilePtr> profiles;
    for (SimulatedRank &rank : simulate(*this, steps, ends)) {
        Profile profile;
        profile.path = QString("/job/rank%1.json").arg(profiles.size());
        Run &run = profile.runs.emplace_back(std::move(rank.trace).analysed());
        if (ranks > 1)
            run.rank = {int(profiles.size()), ranks};
        profiles += std::make_shared<const Profile>(std::move(profile));
    }
    return runsOf(profiles);
}

double MadeProgram::steadyStepS() const
{
    constexpr int settling = 20;
    constexpr int measured = 40;
    QList<qint64> ends;
    simulate(*this, settling + measured + 1, ends);
    return double(ends.last() - ends[settling]) / measured / 1e6;
}

} // namespace Layerscope::Testing
