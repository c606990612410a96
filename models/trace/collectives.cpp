#include "collectives.h"

#include "kernelnames.h"

#include <QRegularExpression>

#include <map>

namespace Layerscope {
namespace {

QString nameOfStepAt(const std::vector<Step> &steps, qint64 launchNs)
{
    const auto next = std::ranges::upper_bound(
        steps, launchNs, {}, [](const Step &step) { return step.onHost.startNs; });
    return next == steps.begin() || launchNs > (next - 1)->onHost.endNs ? QString()
                                                                        : (next - 1)->name;
}

} // namespace

std::vector<Collective> findCollectives(const Timeline &timeline, const std::vector<Step> &steps,
                                        const GpuActivity &gpu)
{
    std::multimap<qint64, Collective> byLaunch;
    for (const Lane::Kind kind : {Lane::Kind::Stream, Lane::Kind::Thread}) {
        const bool isOnGpu = kind == Lane::Kind::Stream;
        if (!byLaunch.empty())
            break;
        for (const Lane &lane : timeline.lanes) {
            for (size_t index = 0; lane.kind == kind && index < lane.events.size(); ++index) {
                const TimelineEvent &event = lane.events[index];
                const auto &shape = timeline.labelOf(event).collective;
                if (!shape || !(isOnGpu || shape->isOnHost))
                    continue;
                const bool hasLaunch = isOnGpu && event.link != EventId::None;
                const qint64 launchNs =
                    hasLaunch ? timeline.event(event.link).startNs : event.startNs;
                const QString step =
                    hasLaunch || !isOnGpu ? nameOfStepAt(steps, launchNs) : QString();
                byLaunch.emplace(launchNs,
                                 Collective{*shape, event.span(), step,
                                            isOnGpu ? std::optional(gpu.computeIn(event.span()))
                                                    : std::nullopt});
            }
        }
    }
    std::vector<Collective> collectives;
    for (auto &entry : byLaunch)
        collectives.push_back(std::move(entry.second));
    return collectives;
}

QString collectiveName(const QString &spelling)
{
    const QString bare = spelling.toLower().remove(u'_');
    for (const char *name : {"reduce_scatter", "all_reduce", "all_gather", "all_to_all",
                             "broadcast", "send_recv", "barrier"}) {
        if (bare.contains(QString(name).remove(u'_')))
            return name;
    }
    // These are parts of many other names.
    static const QRegularExpression alone(R"((?:^|^\w+:|kernel_)(send|recv|reduce)(?![a-z]))");
    const auto match = alone.match(spelling.toLower());
    return match.hasMatch() ? match.captured(1) : shortKernelName(spelling);
}

bool isPointToPoint(const QString &name)
{
    return name == u"send" || name == u"recv";
}

bool hasOneSize(const QString &name)
{
    return name == u"all_reduce" || name == u"broadcast" || name == u"reduce"
           || isPointToPoint(name);
}

std::optional<double> busFactor(const QString &name, qint64 ranks)
{
    if (name == u"broadcast" || name == u"reduce" || isPointToPoint(name))
        return 1;
    if (ranks < 2 || !(name.startsWith(u"all_") || name == u"reduce_scatter"))
        return std::nullopt;
    return (name == u"all_reduce" ? 2.0 : 1.0) * double(ranks - 1) / double(ranks);
}

} // namespace Layerscope
