#include "lane.h"

#include "tr.h"

#include <queue>

namespace Layerscope {
namespace {

template<typename T>
using SmallestFirst = std::priority_queue<T, std::vector<T>, std::greater<>>;

} // namespace

QString Lane::title() const
{
    return kind == Kind::Python ? Tr::tr("Python, %1").arg(name) : name;
}

void Lane::arrangeRows()
{
    // The first row that is free is the event's depth, wherever events nest properly.
    SmallestFirst<size_t> free;
    SmallestFirst<std::pair<qint64, size_t>> takenUntil;
    for (quint32 position = 0; position < events.size(); ++position) {
        const TimelineEvent &event = events[position];
        for (; !takenUntil.empty() && takenUntil.top().first <= event.startNs; takenUntil.pop())
            free.push(takenUntil.top().second);
        const size_t row = free.empty() ? rows.size() : free.top();
        if (free.empty())
            rows.emplace_back();
        else
            free.pop();
        rows[row].positions.push_back(position);
        takenUntil.emplace(event.endNs(), row);
    }
    for (Row &row : rows) {
        row.positions.shrink_to_fit();
        while ((row.levels.empty() ? row.positions.size() : row.levels.back().size()) > bundleSize)
            addLevel(row);
    }
}

void Lane::addLevel(Row &row) const
{
    const auto weightOf = [this](const EventBundle &bundle) {
        return kind == Kind::Counter ? values[bundle.leading]
                                     : double(events[bundle.leading].durationNs);
    };
    const size_t size = row.levels.empty() ? row.positions.size() : row.levels.back().size();
    std::vector<EventBundle> level;
    level.reserve((size + bundleSize - 1) / bundleSize);
    for (size_t index = 0; index < size; ++index) {
        const EventBundle part =
            row.levels.empty() ? bundleOf(row.positions[index]) : row.levels.back()[index];
        if (index % bundleSize == 0) {
            level.push_back(part);
            continue;
        }
        EventBundle &whole = level.back();
        whole.span.endNs = part.span.endNs;
        whole.busyNs += part.busyNs;
        whole.count += part.count;
        if (weightOf(part) > weightOf(whole))
            whole.leading = part.leading;
    }
    row.levels.push_back(std::move(level));
}

} // namespace Layerscope
