#include "memorydiff.h"

#include "colors.h"
#include "diffmodel.h"
#include "notices.h"
#include "outofmemory.h"
#include "tr.h"

namespace Layerscope {
namespace {

const Memory::Use *leadingUseOf(const RunView &run)
{
    return run.run->memory.empty() ? nullptr : run.run->memory.front().get();
}

// The owners of each function, in the order of their lines.
QHash<QString, QList<Memory::Owner>> ownersByFunction(const Memory::Use &use)
{
    std::vector<Memory::Owner> owners = use.stacks->owners();
    std::ranges::stable_sort(owners, {}, &Memory::Owner::lines);
    QHash<QString, QList<Memory::Owner>> functions;
    for (const Memory::Owner &owner : owners)
        functions[owner.function] += owner;
    return functions;
}

bool areAllAmong(const QList<Memory::Owner> &some, const QList<Memory::Owner> &all)
{
    return std::ranges::includes(all, some, {}, &Memory::Owner::lines, &Memory::Owner::lines);
}

} // namespace

MemoryDiff::MemoryDiff(const RunView &oldRun, const RunView &newRun, const TextFilter &filter)
    : m_oldRun(oldRun)
    , m_newRun(newRun)
    , m_old(leadingUseOf(oldRun))
    , m_new(leadingUseOf(newRun))
{
    if (m_old && m_new && m_old->hasLifetimes && m_new->hasLifetimes)
        matchOwners();
    std::erase_if(m_changes, [&](const Change &change) { return !filter.accepts({change.name}); });
    std::ranges::stable_sort(m_changes, std::greater(),
                             [](const Change &change) { return std::abs(change.addedBytes()); });
}

// An edit moves the lines below it. So a function's lines pair up in order if there are equally
// many, by number if some were only added or removed, and else the function is one row.
void MemoryDiff::matchOwners()
{
    const auto before = ownersByFunction(*m_old);
    const auto after = ownersByFunction(*m_new);
    const auto rowName = [&](const Memory::Owner &owner, bool isOld) {
        const QList<Memory::Owner> olds = before.value(owner.function);
        const QList<Memory::Owner> news = after.value(owner.function);
        if (olds.size() == news.size())
            return isOld ? news[std::ranges::find(olds, owner.name, &Memory::Owner::name)
                                - olds.begin()]
                               .name
                         : owner.name;
        return areAllAmong(olds, news) || areAllAmong(news, olds) ? owner.name : owner.function;
    };
    QMap<QString, Change> rows;
    for (const bool isOld : {true, false}) {
        const Memory::Use &use = isOld ? *m_old : *m_new;
        for (const Memory::Holding &holding : byOwner(use, holdingsAt(use, use.peak))) {
            const QString name = rowName(use.stacks->ownerOf(holding.stack), isOld);
            Change &row = rows[name];
            row.name = name;
            (isOld ? row.oldBytes : row.newBytes) += holding.bytes;
            row.layers = {(isOld ? m_oldRun : m_newRun).id, holding.layers};
        }
    }
    m_changes.assign(rows.begin(), rows.end());
}

std::optional<double> MemoryDiff::growth() const
{
    const auto oldBytes = m_oldRun.run->peakBytes;
    const auto newBytes = m_newRun.run->peakBytes;
    return oldBytes > 0 && newBytes ? std::optional(*newBytes / *oldBytes - 1) : std::nullopt;
}

QString MemoryDiff::headline() const
{
    if (!m_old || !m_new)
        return Tr::tr("%1 has no memory events, so it cannot be compared with a memory snapshot.")
            .arg((m_old ? m_newRun : m_oldRun).label);
    const QString before = formatBytes(m_old->peakBytes());
    const QString after = formatBytes(m_new->peakBytes());
    QString text;
    if (!growth())
        text =
            Tr::tr("A peak is unknown; what the files hold goes from %1 to %2.").arg(before, after);
    else if (endsInFailure(*m_new))
        text = Tr::tr("The new run ran out of memory after a peak of %1; the old one peaks at %2.")
                   .arg(after, before);
    else if (endsInFailure(*m_old))
        text = Tr::tr("The new run peaks at %1; the old one ran out of memory after a peak of %2.")
                   .arg(after, before);
    else if (before == after)
        text = Tr::tr("Peak memory stays at %1.").arg(after);
    else
        text = (growth() > 0 ? Tr::tr("Peak memory grew by %1, from %2 to %3.")
                             : Tr::tr("Peak memory fell by %1, from %2 to %3."))
                   .arg(formatShare(std::abs(*growth())), before, after);
    if (m_changes.empty() || m_changes.front().addedBytes() == 0)
        return text;
    return Tr::tr("%1 The largest change is %2 in %3.")
        .arg(text, formatChange(m_changes.front().addedBytes(), Unit::Bytes),
             shortened(m_changes.front().name));
}

Caption MemoryDiff::caption() const
{
    const RunViews both = {m_oldRun, m_newRun};
    QStringList notices = sourceNotices(both);
    const auto isOlder = [](const Change &change) { return change.name.startsWith(u'('); };
    if (m_old && m_new && !m_changes.empty() && isOlder(m_changes.front())
        && m_changes.front().addedBytes() != 0)
        notices += Tr::tr("Memory without a stack moves between rows if the recordings begin at "
                          "different points.");
    return {Tr::tr("Memory: %1 → %2").arg(m_oldRun.label, m_newRun.label), headline(), notices,
            sourceFiles(both)};
}

std::shared_ptr<ColumnsModel> MemoryDiff::table() const
{
    const SharedRows rows(m_changes);
    Record totals = {{"old_peak_bytes", m_oldRun.run->peakBytes},
                     {"new_peak_bytes", m_newRun.run->peakBytes},
                     {"peak_growth", growth()}};
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        .caption = caption(),
        .key = "owners",
        .columns = {{"name", Tr::tr("Owner"), Unit::None,
                     Tr::tr("As in the new run, if it is there"), rows.cells(&Change::name)},
                    {"old_bytes", Tr::tr("Old"), Unit::Bytes, Tr::tr("Alive at the old run’s peak"),
                     rows.cells(&Change::oldBytes)},
                    {"new_bytes", Tr::tr("New"), Unit::Bytes, Tr::tr("Alive at the new run’s peak"),
                     rows.cells(&Change::newBytes)},
                    {"change_bytes", Tr::tr("Change"), Unit::Bytes, Tr::tr("New less old"),
                     rows.cells([](const Change &change) {
                         return Cell(change.addedBytes())
                             .shownAs(formatChange(change.addedBytes(), Unit::Bytes));
                     })}},
        .rows = rows.size(),
        .layersOf = [=](int row) { return rows(row).layers; },
        .furtherContent = [totals = std::move(totals)] { return totals; }});
}

ChartSpec MemoryDiff::chart() const
{
    ChartSpec spec{caption(), {Tr::tr("Change in memory at the peak"), Unit::Bytes}};
    spec.series = {{Tr::tr("More"), ChartSeries::Bars, categoryColor(1)},
                   {Tr::tr("Less"), ChartSeries::Bars, categoryColor(4)}};
    spec.y.allCategories = std::ranges::count_if(m_changes, &Change::addedBytes);
    for (int row = 0; row < std::min(spec.y.allCategories, mostCategories); ++row) {
        const Change &change = m_changes[row];
        spec.series[change.addedBytes() > 0 ? 0 : 1].points +=
            ChartPoint{.x = change.addedBytes(),
                       .y = double(row),
                       .toolTip = change.name + '\n' + formatBytes(change.oldBytes) + " → "
                                  + formatBytes(change.newBytes),
                       .label = formatChange(change.addedBytes(), Unit::Bytes),
                       .layers = change.layers,
                       .row = row};
        spec.y.categories += change.name;
    }
    spec.series.removeIf([](const ChartSeries &series) { return series.points.isEmpty(); });
    return spec;
}

} // namespace Layerscope
