#include "lateness.h"

#include "criticalpath.h"
#include "jobreplay.h"
#include "jobs.h"

#include <map>

namespace Layerscope {
namespace {

using Totals = std::map<std::pair<PathSide, QString>, double>;

const Collective *partOf(const MatchedCollective &collective, int position)
{
    const auto part =
        std::ranges::find(collective.parts, position, &MatchedCollective::Part::position);
    return part == collective.parts.end() ? nullptr : part->own;
}

// Adds the rank's paths to those collectives, each from the end of its collective before.
bool addPaths(Totals &totals, double weight, const JobWaits &waits, int position,
              std::span<const size_t> collectives, const std::stop_token &stop)
{
    const RunViews alone = {waits.job[position]};
    const auto graph = replayGraphOf(alone, stop);
    if (!graph)
        return false;
    const Replay replay(*graph, 0);
    for (size_t index : collectives) {
        const qint64 arrivalNs = partOf(waits.matches.matched[index], position)->span.startNs;
        const Collective *before = nullptr;
        while (!before && index > 0)
            before = partOf(waits.matches.matched[--index], position);
        const auto node = std::ranges::find_if(graph->nodes, [&](const ReplayGraph::Node &one) {
            return one.isCollective && one.timeNs == arrivalNs;
        });
        if (!before || node == graph->nodes.end())
            return false;
        const std::vector<PathPiece> path =
            replay.pathTo(ReplayGraph::NodeId(node - graph->nodes.begin()), before->span.endNs);
        for (const PathEntry &entry : entriesOf(replay, path, alone, PathBy::Kernel, stop))
            totals[{entry.side, entry.name}] += weight * entry.timeS;
    }
    return true;
}

} // namespace

std::optional<Lateness> latenessOf(const JobWaits &waits, int position, const std::stop_token &stop)
{
    constexpr size_t mostCollectives = 5;
    const std::vector<MatchedCollective> &matched = waits.matches.matched;
    std::vector<size_t> held;
    for (size_t index = 1; index < matched.size(); ++index) {
        if (matched[index].lastToArrive().position == position && matched[index].parts.size() > 1)
            held.push_back(index);
    }
    if (held.empty())
        return std::nullopt;
    std::ranges::stable_sort(held, std::greater(),
                             [&](size_t index) { return matched[index].heldUp().lengthNs(); });
    const MatchedCollective &longest = matched[held.front()];
    const int usual =
        std::ranges::find(longest.parts, longest.heldUp().startNs, [](const auto &part) {
            return part.span.startNs;
        })->position;
    std::erase_if(held, [&](size_t index) {
        return !partOf(matched[index], usual)
               || 2 * matched[index].heldUp().lengthNs() < longest.heldUp().lengthNs();
    });
    held.resize(std::min(held.size(), mostCollectives));

    Totals excessS;
    const double weight = 1 / double(held.size());
    if (!addPaths(excessS, weight, waits, position, held, stop)
        || !addPaths(excessS, -weight, waits, usual, held, stop) || excessS.empty())
        return std::nullopt;
    const auto isOnHost = [](PathSide side) {
        return side == PathSide::Host || side == PathSide::Loader;
    };
    double allS = 0;
    double hostS = 0;
    for (const auto &[key, timeS] : excessS) {
        allS += timeS;
        hostS += isOnHost(key.first) ? timeS : 0;
    }
    if (allS <= 0)
        return std::nullopt;
    const bool isHostLate = hostS > allS / 2;
    const auto &[key, timeS] = *std::ranges::max_element(excessS, {}, [&](const auto &entry) {
        return std::pair(isOnHost(entry.first.first) == isHostLate, entry.second);
    });
    return Lateness{key.second, timeS, isHostLate, rankOf(waits.job[usual])};
}

} // namespace Layerscope
