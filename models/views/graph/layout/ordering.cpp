#include "ranks.h"

#include <limits>

namespace Layerscope::Layered {
namespace {

enum class Sweep { First, Down, Up };

void setPositions(Ranks &ranks, size_t rank)
{
    const std::vector<int> &members = ranks.members[rank];
    int position = int(members.begin() - std::ranges::find(members, ranks.spine[rank]));
    for (const int vertex : members)
        ranks.vertices[vertex].position = position++;
}

// The mean position of its neighbours. A trunk follows itself, and not its branches.
double wantedPosition(const Ranks &ranks, const Vertex &vertex, Sweep sweep)
{
    const std::vector<int> &neighbours = sweep == Sweep::Up ? vertex.below : vertex.above;
    if (neighbours.empty())
        return vertex.position;
    if (vertex.isOfTrunk && ranks.vertices[neighbours.front()].isOfTrunk)
        return ranks.vertices[neighbours.front()].position;
    double sum = 0;
    for (const int neighbour : neighbours)
        sum += ranks.vertices[neighbour].position;
    return sum / double(neighbours.size());
}

void sortRank(Ranks &ranks, size_t rank, Sweep sweep, std::vector<double> &wanted)
{
    std::vector<int> &members = ranks.members[rank];
    int rightSurplus = 0;
    for (const int vertex : members) {
        wanted[vertex] =
            vertex == ranks.spine[rank] ? 0 : wantedPosition(ranks, ranks.vertices[vertex], sweep);
        rightSurplus += int(wanted[vertex] > 0) - int(wanted[vertex] < 0);
    }
    // A branch off the spine starts on the emptier side, and then stays on its own.
    constexpr double beside = 0.01;
    for (const int vertex : members) {
        if (wanted[vertex] != 0 || vertex == ranks.spine[rank])
            continue;
        const bool goesRight =
            sweep == Sweep::First ? rightSurplus <= 0 : ranks.vertices[vertex].position > 0;
        wanted[vertex] = goesRight ? beside : -beside;
        rightSurplus += goesRight ? 1 : -1;
    }
    std::ranges::stable_sort(members, {}, [&](int vertex) { return wanted[vertex]; });
    setPositions(ranks, rank);
}

// With a Fenwick tree of the edges' lower ends, taken in the order of their upper ends.
qint64 countCrossings(const Ranks &ranks)
{
    qint64 crossings = 0;
    std::vector<int> tree;
    for (size_t rank = 0; rank + 1 < ranks.members.size(); ++rank) {
        const std::vector<int> &lower = ranks.members[rank + 1];
        const int rightmost = ranks.vertices[lower.back()].position;
        const auto fromRight = [&](int vertex) {
            return rightmost - ranks.vertices[vertex].position;
        };
        tree.assign(lower.size() + 1, 0);
        for (const int vertex : ranks.members[rank]) {
            for (const int end : ranks.vertices[vertex].below) {
                for (int index = fromRight(end); index > 0; index -= index & -index)
                    crossings += tree[index];
            }
            for (const int end : ranks.vertices[vertex].below) {
                for (int index = fromRight(end) + 1; index < std::ssize(tree);
                     index += index & -index)
                    ++tree[index];
            }
        }
    }
    return crossings;
}

} // namespace

void orderRanks(Ranks &ranks, const std::stop_token &stop)
{
    using enum Sweep;
    const size_t count = ranks.members.size();
    std::vector<double> wanted(ranks.vertices.size());
    std::vector<std::vector<int>> best;
    qint64 fewest = std::numeric_limits<qint64>::max();
    for (const Sweep sweep : {First, Up, Down, Up, Down, Up}) {
        throwIfStopped(stop);
        for (size_t step = 0; step < count; ++step)
            sortRank(ranks, sweep == Up ? count - 1 - step : step, sweep, wanted);
        if (const qint64 crossings = countCrossings(ranks); crossings < fewest) {
            fewest = crossings;
            best = ranks.members;
        }
        if (fewest == 0)
            break;
    }
    ranks.members = std::move(best);
    for (size_t rank = 0; rank < count; ++rank)
        setPositions(ranks, rank);
}

} // namespace Layerscope::Layered
