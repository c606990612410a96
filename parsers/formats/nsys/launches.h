#pragma once

#include "export.h"

namespace Layerscope::Nsys {

// The ranges of a process that are its steps.
struct StepRanges
{
    StepRanges(const Export &recording, const Process &process, const QString &named);

    std::vector<StepMark> marks;
    qint64 thread = 0;
    QString group; // Their name, without its numbers.
    std::vector<bool> isStep; // By the range's name.
};

// What was open on the host when work was launched.
struct Scope
{
    QString module; // The marks within the step.
    const RangeName *layer = nullptr; // The outermost operator, or TensorRT's layer.
    bool isBackward = false;
};

// Finds the call that launched a piece of work, and its scope.
class Launches
{
public:
    struct Launch
    {
        qint64 startNs = 0;
        quint32 correlation = 0;
        quint32 scope = 0;
        qint64 layerCall = -1; // The same for all launches within one range of a layer.
    };

    Launches(const Export &recording, const Process &process, const StepRanges &steps);

    // Null if it was not recorded.
    const Launch *find(quint32 correlation) const;
    const Scope &scope(quint32 number) const { return m_scopes[number]; }

private:
    void addThread(const Thread &thread);
    quint32 scopeWithin(quint32 outer, quint32 range);

    const Export &m_recording;
    const StepRanges &m_steps;
    std::vector<Scope> m_scopes{1}; // The first is outside all ranges.
    QHash<std::pair<quint32, quint32>, quint32> m_innerScopes;
    std::vector<Launch> m_launches; // By correlation.
    qint64 m_layerCalls = 0;
};

} // namespace Layerscope::Nsys
