#include "periods.h"

#include <QHash>
#include <QSet>

#include <algorithm>

namespace Layerscope {
namespace {

using Positions = std::vector<qint64>;

constexpr double likeDifference = 0.1;

// Where each run of `width` items occurs, in the order of their first occurrences.
std::vector<Positions> occurrencesOf(std::span<const quint32> items, size_t width)
{
    std::vector<Positions> all;
    QHash<size_t, size_t> numbers;
    for (size_t at = 0; at + width <= items.size(); ++at) {
        size_t &number = numbers[qHashBits(&items[at], width * sizeof(quint32), 1)];
        if (number == 0) {
            all.emplace_back();
            number = all.size();
        }
        all[number - 1].push_back(qint64(at));
    }
    return all;
}

// 0 unless most of the distances are about the same.
qint64 usualDistance(const Positions &anchors)
{
    Positions distances;
    for (size_t next = 1; next < anchors.size(); ++next)
        distances.push_back(anchors[next] - anchors[next - 1]);
    const auto middle = distances.begin() + (std::ssize(distances) - 1) / 2;
    std::ranges::nth_element(distances, middle);
    const auto like = std::ranges::count_if(distances, [usual = *middle](qint64 distance) {
        return double(std::abs(distance - usual)) <= likeDifference * double(usual);
    });
    return 2 * like >= std::ssize(distances) ? *middle : 0;
}

// How far before its anchor a piece begins. The loop's first piece shows that, unless it holds
// extra work, as one that warms up does; then the end of the last piece has to.
qint64 leadOf(std::span<const quint32> items, const Positions &anchors, qint64 length)
{
    qint64 back = 0;
    while (back + 1 < length && back < anchors[0]
           && items[anchors[0] - back - 1] == items[anchors[1] - back - 1])
        ++back;
    const qint64 last = anchors.back();
    const qint64 beforeLast = anchors[anchors.size() - 2];
    qint64 ahead = 1;
    while (ahead < length && last + ahead < std::ssize(items)
           && items[last + ahead] == items[beforeLast + ahead])
        ++ahead;
    return back + ahead >= length ? back : length - ahead;
}

std::vector<double> differencesOf(std::span<const quint32> items, const Period &period)
{
    const auto piece = [&](size_t index) {
        return items.subspan(period.borders[index],
                             period.borders[index + 1] - period.borders[index]);
    };
    std::vector<int> typicalCounts(std::ranges::max(items) + 1);
    for (const quint32 item : piece(period.typical))
        ++typicalCounts[item];
    std::vector<double> differences;
    for (size_t index = 0; index + 1 < period.borders.size(); ++index) {
        size_t shared = 0;
        for (const quint32 item : piece(index))
            shared += typicalCounts[item]-- > 0 ? 1 : 0;
        for (const quint32 item : piece(index))
            ++typicalCounts[item];
        differences.push_back(
            1 - double(shared) / double(std::max(piece(index).size(), period.length())));
    }
    return differences;
}

std::optional<Period> periodAround(std::span<const quint32> items, const Positions &anchors,
                                   qint64 length)
{
    const qint64 lead = leadOf(items, anchors, length);
    // One more piece is tried at each end, since the first or the last may lack the anchor.
    Positions starts = {anchors.front() - length};
    starts.insert(starts.end(), anchors.begin(), anchors.end());
    starts.insert(starts.end(), {anchors.back() + length, anchors.back() + 2 * length});
    Period period;
    for (const qint64 start : starts) {
        const auto border = size_t(std::clamp<qint64>(start - lead, 0, std::ssize(items)));
        if (!period.borders.empty() && border == period.borders.back())
            continue;
        // The latest piece of the usual length between two anchors is past any warm-up.
        if (!period.borders.empty() && start <= anchors.back()
            && qint64(border - period.borders.back()) == length)
            period.typical = period.borders.size() - 1;
        period.borders.push_back(border);
    }
    if (anchors.size() == 2)
        period.typical =
            std::ranges::lower_bound(period.borders, size_t(std::max<qint64>(anchors[1] - lead, 0)))
            - period.borders.begin();
    if (period.typical + 1 >= period.borders.size())
        return std::nullopt;
    period.differences = differencesOf(items, period);

    constexpr double mostFirstDifference = 0.5;
    while (period.differences.back() > likeDifference) {
        period.differences.pop_back();
        period.borders.pop_back();
    }
    while (period.differences.front() > mostFirstDifference) {
        period.differences.erase(period.differences.begin());
        period.borders.erase(period.borders.begin());
        --period.typical;
    }
    return period.agreement() >= 2 ? std::optional(period) : std::nullopt;
}

Positions everyNth(const Positions &positions, size_t stride)
{
    Positions some;
    for (size_t index = 0; index < positions.size(); index += stride)
        some.push_back(positions[index]);
    return some;
}

} // namespace

qint64 Period::agreement() const
{
    const auto unlike =
        std::count_if(differences.begin() + 1, differences.end(),
                      [](double difference) { return difference > likeDifference; });
    return std::ssize(differences) - 2 * unlike;
}

std::vector<Period> periodsOf(std::span<const quint32> items, std::span<const qint64> weightsBefore,
                              double leastShare, size_t pieces)
{
    // Each try goes through all the items.
    constexpr qsizetype mostTries = 64;
    const auto holdsEnough = [&](qint64 first, qint64 end) {
        return double(weightsBefore[std::min<qint64>(end, std::ssize(items))]
                      - weightsBefore[std::max<qint64>(first, 0)])
               >= leastShare * double(weightsBefore.back());
    };
    std::vector<Period> periods;
    QSet<std::pair<size_t, qint64>> tried;
    // Where no single item occurs once in a period, a run of several does.
    for (const size_t width : {1, 3, 16}) {
        const qsizetype lastTry = tried.size() + mostTries;
        std::vector<Positions> occurrences = occurrencesOf(items, width);
        std::ranges::stable_sort(occurrences, {}, &Positions::size);
        for (Positions &anchors : occurrences) {
            if (pieces > 0 && anchors.size() % pieces == 0)
                anchors = everyNth(anchors, anchors.size() / pieces);
            const qint64 length = anchors.size() < 2 ? 0 : usualDistance(anchors);
            if (length == 0 || tried.size() == lastTry || tried.contains({anchors.size(), length})
                || !holdsEnough(anchors.front() - 2 * length, anchors.back() + 2 * length))
                continue;
            tried.insert({anchors.size(), length});
            auto period = periodAround(items, anchors, length);
            if (period && (pieces == 0 || period->pieces() == pieces)
                && holdsEnough(qint64(period->borders.front()), qint64(period->borders.back())))
                periods.push_back(std::move(*period));
        }
    }
    std::ranges::stable_sort(periods, std::greater(), &Period::length);
    return periods;
}

} // namespace Layerscope
