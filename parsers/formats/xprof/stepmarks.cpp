#include "stepmarks.h"

#include "tracedrun.h"

namespace Layerscope::XProf {
namespace {

std::vector<StepMark> marksIn(const Plane &plane, const EventLine &line, bool isOnDevice)
{
    std::vector<StepMark> marks;
    for (const Event &event : line.events) {
        const Signature &signature = plane.signatures[event.signature];
        const Stats &stats = signature.stats;
        if (!isOnDevice
            && (stats.isEmpty() || !(stats.contains("step_num") || stats.contains("step_name"))))
            continue;
        const QString name =
            stats.value("step_name", (signature.name + ' ' + stats["step_num"]).trimmed());
        marks.push_back({.name = name, .span = event.span, .isOnDevice = isOnDevice});
    }
    return withoutOverlaps(std::move(marks));
}

double lengthOf(const std::vector<StepMark> &marks)
{
    double lengthS = 0;
    for (const StepMark &mark : marks)
        lengthS += mark.span.seconds();
    return lengthS;
}

} // namespace

Steps stepsOf(const Plane *device, const Plane *host)
{
    if (device) {
        const auto line = std::ranges::find(device->lines, "Steps", &EventLine::name);
        if (line != device->lines.end() && !line->events.empty())
            return {marksIn(*device, *line, true)};
    }
    Steps steps;
    for (size_t index = 0; host && index < host->lines.size(); ++index) {
        if (std::vector<StepMark> marks = marksIn(*host, host->lines[index], false);
            lengthOf(marks) > lengthOf(steps.marks))
            steps = {std::move(marks), &host->lines[index]};
    }
    return steps;
}

void extendOverLateWork(Steps &steps, const std::vector<qint64> &workStartsNs)
{
    std::vector<StepMark> &marks = steps.marks;
    if (!steps.line || workStartsNs.empty())
        return;
    const auto late = std::ranges::count_if(workStartsNs, [&](qint64 startNs) {
        return startNs > marks.front().span.startNs && !markAt(marks, startNs);
    });
    if (10 * late < std::ssize(workStartsNs))
        return;
    for (size_t next = 1; next < marks.size(); ++next)
        marks[next - 1].span.endNs = marks[next].span.startNs;
    marks.back().span.endNs = std::max(marks.back().span.endNs, std::ranges::max(workStartsNs));
}

} // namespace Layerscope::XProf
