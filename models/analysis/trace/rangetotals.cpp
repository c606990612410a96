#include "rangetotals.h"

#include "eventinspection.h"

#include <QHash>
#include <QSet>

namespace Layerscope {
namespace {

class RangeTotals
{
public:
    RangeTotals(const Timeline &timeline, TimeSpan range)
        : m_range(range)
    {
        QHash<std::pair<QString, QString>, size_t> known;
        for (const EventLabel &label : timeline.labels) {
            const std::pair key(label.name, categoryOf(label));
            m_sumOfLabel.push_back(*known.insert(key, known.value(key, m_sums.size())));
            if (m_sumOfLabel.back() == m_sums.size())
                m_sums.push_back({{&label}});
        }
    }

    void add(const Lane &lane)
    {
        std::vector<const TimelineEvent *> open;
        for (const TimelineEvent &event : lane.events) {
            if (event.startNs > m_range.endNs)
                break;
            const TimeSpan part = event.span().within(m_range);
            if (event.durationNs > 0 ? part.isEmpty() : event.startNs < m_range.startNs)
                continue;
            Sum &sum = m_sums[m_sumOfLabel[event.label]];
            if (sum.total.count++ == 0 || event.durationNs > sum.total.longest.lengthNs())
                sum.total.longest = event.span();
            if (event.layer >= 0)
                sum.layers.insert(event.layer);
            sum.total.ownS += part.seconds();
            // Kernels that overlap each count in full, as they do everywhere else.
            if (lane.kind == Lane::Kind::Stream) {
                sum.total.timeS += part.seconds();
                continue;
            }
            if (std::exchange(sum.lane, &lane) != &lane)
                sum.countedUntilNs = part.startNs;
            sum.total.timeS += part.within({sum.countedUntilNs, part.endNs}).seconds();
            sum.countedUntilNs = std::max(sum.countedUntilNs, part.endNs);
            while (!open.empty() && open.back()->endNs() <= event.startNs)
                open.pop_back();
            if (!open.empty())
                m_sums[m_sumOfLabel[open.back()->label]].total.ownS -=
                    part.within(open.back()->span()).seconds();
            open.push_back(&event);
        }
    }

    std::vector<EventTotal> totals(const Timeline &timeline, const std::vector<bool> &matches) &&
    {
        std::vector<EventTotal> totals;
        for (Sum &sum : m_sums) {
            if (sum.total.count == 0
                || (!matches.empty() && !matches[sum.total.label - timeline.labels.data()]))
                continue;
            sum.total.layers = sum.layers.values();
            sum.total.ownS = std::max(sum.total.ownS, 0.0);
            totals.push_back(std::move(sum.total));
        }
        return totals;
    }

private:
    struct Sum
    {
        EventTotal total;
        QSet<int> layers;
        const Lane *lane = nullptr;
        qint64 countedUntilNs = 0;
    };

    TimeSpan m_range;
    std::vector<Sum> m_sums;
    std::vector<size_t> m_sumOfLabel;
};

} // namespace

std::vector<EventTotal> totalsWithin(const Timeline &timeline, TimeSpan range,
                                     const std::vector<bool> &matches, const std::stop_token &stop,
                                     const std::vector<bool> &lanes)
{
    RangeTotals totals(timeline, range);
    for (const Lane &lane : timeline.lanes) {
        throwIfStopped(stop);
        if (lane.kind != Lane::Kind::Counter
            && (lanes.empty() || lanes[&lane - timeline.lanes.data()]))
            totals.add(lane);
    }
    return std::move(totals).totals(timeline, matches);
}

} // namespace Layerscope
