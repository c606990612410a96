#pragma once

#include "replay.h"
#include "runview.h"
#include "stop.h"

namespace Layerscope {

// What a part of a critical path is spent on.
enum class PathSide : quint8 { Gpu, Communication, Host, Loader, Gap };
constexpr size_t pathSideCount = size_t(PathSide::Gap) + 1;

// Its spelling in CSV and JSON.
QString pathSideKey(PathSide side);
// "GPU work"
QString pathSideText(PathSide side);

enum class PathBy { Kernel, Layer, Range, Function };

// All of a critical path that goes by one name.
struct PathEntry
{
    QString name;
    PathSide side = PathSide::Gpu;
    double timeS = 0;
    qint64 count = 0;
    QList<int> ranks; // Positions in the job.
    int longestRank = 0;
    TimeSpan longest; // On that rank's clock.
    QList<int> layers; // Of that rank.
};

// For a path of a replay without a change. Largest first.
std::vector<PathEntry> entriesOf(const Replay &recorded, const std::vector<PathPiece> &path,
                                 const RunViews &job, PathBy by, const std::stop_token &stop = {});
// Quick, and so it takes a piece on the host as a whole for the loader or not.
PathSide sideOf(const ReplayGraph &graph, const PathPiece &piece);

// For each rank and each of its lanes, where the critical path of the counted steps runs. In order,
// and on the job's clock.
std::vector<std::vector<std::vector<TimeSpan>>> criticalSpansOf(const Replay &recorded);

// "forward/Linear_0/aten::linear #1"
QString pathOfLayer(const Layer &layer);

} // namespace Layerscope
