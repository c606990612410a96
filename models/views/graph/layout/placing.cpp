#include "ranks.h"

#include <numeric>

namespace Layerscope::Layered {
namespace {

// Places one side of the spine. As in the method of Brandes and Köpf, vertices are first aligned
// into straight columns, which are then packed: here towards the spine.
class Side
{
public:
    Side(Ranks &ranks, int direction)
        : m_vertices(ranks.vertices)
        , m_direction(direction)
    {
        for (size_t rank = 0; rank < ranks.members.size(); ++rank) {
            const std::vector<int> &members = ranks.members[rank];
            std::vector<int> &own = m_ranks.emplace_back();
            for (auto index = std::ranges::find(members, ranks.spine[rank]) - members.begin();
                 index >= 0 && index < std::ssize(members); index += direction)
                own.push_back(members[index]);
        }
    }

    // Overlapping columns can push each other ever further out. Shorter ones cannot.
    void place(const std::stop_token &stop)
    {
        constexpr double slack = 200;
        const double tightest = pack(align(1));
        for (size_t longest = m_ranks.size(); pack(align(longest)) > 1.5 * tightest + slack;) {
            throwIfStopped(stop);
            longest = std::clamp<size_t>(longest / 2, 1, 64);
        }
    }

private:
    // For each vertex, the first of its column. A column ends where a stretch of ranks does.
    std::vector<int> align(size_t stretch) const
    {
        std::vector<int> columns(m_vertices.size());
        std::iota(columns.begin(), columns.end(), 0);
        for (size_t rank = 1; rank < m_ranks.size(); ++rank) {
            int taken = 0; // Columns must not cross.
            for (size_t index = 1; index < m_ranks[rank].size() && rank % stretch != 0; ++index) {
                const int vertex = m_ranks[rank][index];
                int nearest = -1;
                for (const int upper : m_vertices[vertex].above) {
                    if (distanceOf(upper) > taken && !isBranch(upper, vertex)
                        && (nearest < 0 || distanceOf(upper) < distanceOf(nearest)))
                        nearest = upper;
                }
                if (nearest >= 0) {
                    columns[vertex] = columns[nearest];
                    taken = distanceOf(nearest);
                }
            }
        }
        return columns;
    }

    int distanceOf(int vertex) const { return m_direction * m_vertices[vertex].position; }

    bool isBranch(int upper, int lower) const
    {
        const int next = m_vertices[upper].below.front();
        return m_vertices[upper].isOfTrunk && m_vertices[next].isOfTrunk && next != lower;
    }

    double separation(int inner, int outer) const
    {
        const Vertex &left = m_vertices[m_direction > 0 ? inner : outer];
        const Vertex &right = m_vertices[m_direction > 0 ? outer : inner];
        return left.right + right.left + (left.isOfTrunk && right.isOfTrunk ? 10 : 16);
    }

    // Returns how far out the last column is.
    double pack(const std::vector<int> &columns)
    {
        std::vector<std::vector<std::pair<int, double>>> outward(columns.size());
        std::vector<int> waiting(columns.size());
        std::vector<int> ready;
        for (const std::vector<int> &rank : m_ranks) {
            ready.push_back(rank.front());
            for (size_t index = 1; index < rank.size(); ++index) {
                outward[columns[rank[index - 1]]].emplace_back(
                    columns[rank[index]], separation(rank[index - 1], rank[index]));
                ++waiting[columns[rank[index]]];
            }
        }
        std::vector<double> offsets(columns.size());
        for (size_t done = 0; done < ready.size(); ++done) {
            const int column = ready[done];
            for (const auto &[next, gap] : outward[column]) {
                offsets[next] = std::max(offsets[next], offsets[column] + gap);
                if (--waiting[next] == 0)
                    ready.push_back(next);
            }
        }
        for (const std::vector<int> &rank : m_ranks) {
            for (const int vertex : rank)
                m_vertices[vertex].x = m_direction * offsets[columns[vertex]];
        }
        return std::ranges::max(offsets);
    }

    std::vector<Vertex> &m_vertices;
    const int m_direction;
    std::vector<std::vector<int>> m_ranks; // Each from the spine outward.
};

} // namespace

void placeVertices(Ranks &ranks, const std::stop_token &stop)
{
    for (const int direction : {-1, 1})
        Side(ranks, direction).place(stop);
}

} // namespace Layerscope::Layered
