#include "layermodel.h"

#include "benchmarks.h"
#include "matching.h"
#include "notices.h"
#include "roofcolumns.h"
#include "roofline.h"
#include "stepwording.h"

namespace Layerscope {

LayerModel::LayerModel(LayerListing listing, Order order)
    : m_listing(std::move(listing))
    , m_leadingKey(chooseLeadingKey())
{
    const bool hasPeaks = std::ranges::any_of(
        m_listing.runs, [](const RunView &run) { return run.peaks != nullptr; });
    setTable({.caption = makeCaption(),
              .columns = identityColumns() + timeColumns() + passAndMemoryColumns() + costColumns()
                         + roofColumns([this](int row) { return inclusiveFigures(row); },
                                       shownIf(hasPeaks))
                         + workloadColumns() + runColumns(),
              .rows = int(m_listing.rows.size()),
              .parents = m_listing.parents,
              .largestFirstKey = order == Order::LargestFirst ? m_leadingKey : QString()});
}

QString LayerModel::chooseLeadingKey() const
{
    if (std::ranges::any_of(m_listing.runs, &RunView::hasTimes))
        return m_listing.groupBy >= GroupBy::Module ? "inclusive_time_s" : "time_s";
    if (m_listing.groupBy == GroupBy::None
        && std::ranges::any_of(m_listing.runs, &RunView::hasInclusiveTimes))
        return "inclusive_time_s";
    Figures all;
    for (const RunView &run : m_listing.runs) {
        for (const Layer &layer : run.layers())
            all += figuresOf(run, layer);
    }
    if (all.matrixFlops > 0)
        return "flops";
    if (all.parameters > 0)
        return "parameters";
    return all.activationBytes > 0 ? "activation_bytes" : "count";
}

std::optional<double> LayerModel::leadingValue(int row) const
{
    if (m_leadingKey.endsWith(u"time_s"))
        return m_leadingKey == u"time_s" ? ownTime(row) : inclusiveTime(row);
    const Figures figures = inclusiveFigures(row);
    if (m_leadingKey == u"count")
        return groupOf(row) ? std::optional<double>(figures.layers) : std::nullopt;
    if (m_leadingKey == u"flops")
        return figures.flops;
    return m_leadingKey == u"parameters" ? figures.parameters : figures.activationBytes;
}

QList<int> LayerModel::leadingRows(qsizetype most) const
{
    // A module that holds everything says nothing, so look inside it.
    int parent = -1;
    const auto groupsUnder = [&](int group) {
        return std::ranges::count(m_listing.groups, group, &Group::parent);
    };
    while (m_listing.groupBy != GroupBy::Class && m_listing.runs.size() == 1
           && groupsUnder(parent) == 1
           && (parent < 0 || m_listing.groups[parent].layers.isEmpty())) {
        const int only = int(std::ranges::find(m_listing.groups, parent, &Group::parent)
                             - m_listing.groups.begin());
        if (groupsUnder(only) == 0)
            break;
        parent = only;
    }

    std::vector<std::pair<double, int>> ranked;
    const auto rank = [&](int row) {
        if (const auto value = leadingValue(row))
            ranked.emplace_back(-*value, row);
    };
    for (int row = 0; row < int(m_listing.rows.size()); ++row) {
        const Group *group = groupOf(row);
        if (group ? group->parent == parent && (group->leads || m_listing.groupBy != GroupBy::Class)
                  : m_listing.groups.empty())
            rank(row);
    }
    for (const int row : parent < 0 ? QList<int>() : rowsOfLayers(m_listing.groups[parent].layers))
        rank(row);
    std::ranges::sort(ranked);
    QList<int> rows;
    for (const auto &entry : ranked)
        rows += entry.second;
    return rows.mid(0, most);
}

Caption LayerModel::makeCaption() const
{
    const RunViews &runs = m_listing.runs;
    Caption caption{.headline = headline(), .sources = sourceFiles(runs)};
    for (const RunView &run : runs)
        caption.notices << sourceNotices({run}) << aboveRoofNotice(run, farAboveRoof);
    if (runs.size() == 1) {
        const RunView &run = runs.first();
        caption.title = run.label;
        caption.notices << statedTotalNotice(run) << unknownCostNotice(run);
        if (!roofsInUse(run).isEmpty() || !run.possibleDevices.isEmpty())
            caption.notices += roofNotices(runs).first();
    }
    for (const RunView &run : runs) {
        if (run.isCatalog())
            caption.notices += tr("A catalog lists each workload once, so its times do not add up "
                                  "to any model’s latency.");
        caption.notices += forwardFlopsNotice(run);
        caption.notices += trainingRateNotice(run);
    }
    if (m_listing.groupBy == GroupBy::Class)
        caption.notices += classNotice();
    if (!m_listing.filter.isEmpty()) {
        caption.notices +=
            tr("Filtered by “%1”: %2.")
                .arg(m_listing.filter.text(), tr("%Ln layer(s)", nullptr, m_listing.layerCount));
    }
    return caption;
}

QString LayerModel::classNotice()
{
    return tr("A class includes the modules inside it, so only the own times add up.");
}

QString LayerModel::headline() const
{
    if (m_listing.runs.size() != 1)
        return m_listing.runs.isEmpty() ? tr("Open a profile to see its layers.")
                                        : tr("%Ln run(s)", nullptr, m_listing.runs.size()) + '.';
    const RunView &run = m_listing.runs.first();
    if (m_listing.rows.empty() && !run.layers().empty())
        return tr("No layer matches the filter.");
    if (!run.hasTimes()) {
        const QString figures = describeRun(run);
        if (run.hasInclusiveTimes())
            return tr("This run has only inclusive times: %1.").arg(figures);
        return run.isCatalog() ? tr("No valid measurement: %1.").arg(figures)
                               : tr("This run has no timings: %1.").arg(figures);
    }
    const QList<int> top = leadingRows(1);
    if (top.isEmpty())
        return tr("None of these layers has a time.");

    const QString step = stepBesideLayers(run);
    if (m_listing.groupBy == GroupBy::Class && m_listing.totalsS.front() > 0)
        return (step + ' ' + describeClasses()).trimmed();
    const int row = top.first();
    if (m_listing.groupBy == GroupBy::Type && groupOf(row)
        && run.layers()[groupOf(row)->layers.first()].type.isEmpty())
        return tr("The file gives no type for the costliest layers; attaching the model would.");
    const double timeS = *leadingValue(row);
    const QString name = nameOf(row).isEmpty() ? tr("(no name)") : shortened(nameOf(row));
    if (isBenchmark(run))
        return describeBenchmark(run);
    if (run.layers().size() == 1 && step.isEmpty() && !run.isCatalog())
        return tr("This run has one layer, “%1”, which takes %2.").arg(name, formatTime(timeS));
    QStringList facts = {formatTime(timeS)};
    if (groupOf(row))
        facts.prepend(tr("%Ln layer(s)", nullptr, inclusiveFigures(row).layers));
    if (const auto totalS = m_listing.totalsS.front(); totalS > 0)
        facts += step.isEmpty()
                     ? tr("%1 of %2").arg(formatShare(timeS / *totalS), formatTime(*totalS))
                     : tr("%1 of that sum").arg(formatShare(timeS / *totalS));
    const QString largest = tr("%1 takes the most time: %2.").arg(name, facts.join(", "));
    return step.isEmpty() ? largest : step + ' ' + largest;
}

QString LayerModel::describeClasses() const
{
    QStringList parts;
    for (const int row : leadingRows(3)) {
        const double share = *leadingValue(row) / *m_listing.totalsS.front();
        const QString name = groupOf(row)->modules > 1
                                 ? QString("%1 %2").arg(formatCount(groupOf(row)->modules),
                                                        shortened(nameOf(row), 40))
                                 : shortened(nameOf(row), 40);
        if (parts.isEmpty() || share >= 0.05)
            parts += tr("%1 in %2").arg(formatShare(share), name);
    }
    return tr("Of the layers’ time, %1.").arg(listed(parts));
}

const Layer *LayerModel::singleLayer(int row) const
{
    return groupOf(row) ? nullptr : &runOf(row).layers()[m_listing.rows[row].layer];
}

const Layer *LayerModel::workloadLayer(int row) const
{
    const Group *group = groupOf(row);
    if (group && !group->hasOneWorkload)
        return nullptr;
    const Layer &layer = runOf(row).layers()[m_listing.rows[row].layer];
    return layer.workload ? &layer : nullptr;
}

Figures LayerModel::ownFigures(int row) const
{
    return groupOf(row) ? groupOf(row)->own : figuresOf(runOf(row), *singleLayer(row));
}

Figures LayerModel::inclusiveFigures(int row) const
{
    return groupOf(row) ? groupOf(row)->inclusive : ownFigures(row);
}

std::optional<double> LayerModel::inclusiveTime(int row) const
{
    if (const Group *group = groupOf(row))
        return group->inclusive.timeS;
    // In the module tree, a module's row already includes its children.
    const Layer &layer = *singleLayer(row);
    return m_listing.groupBy == GroupBy::None && layer.statedInclusiveS ? layer.statedInclusiveS
                                                                        : ownTime(row);
}

const QString &LayerModel::nameOf(int row) const
{
    return groupOf(row) ? groupOf(row)->name : singleLayer(row)->name;
}

LayerSet LayerModel::layersOf(int row) const
{
    LayerSet set{runOf(row).id, groupOf(row) ? groupOf(row)->inclusiveLayers : QList<int>()};
    if (set.layers.isEmpty())
        collectLayers(row, set.layers);
    if (!std::ranges::is_sorted(set.layers))
        std::ranges::sort(set.layers);
    return set;
}

void LayerModel::collectLayers(int row, QList<int> &layers) const
{
    const Group *group = groupOf(row);
    layers += group ? group->layers : QList<int>{m_listing.rows[row].layer};
    for (const int child : childrenOf(row)) {
        if (groupOf(child))
            collectLayers(child, layers);
    }
}

QList<int> LayerModel::rowsOfLayers(const QList<int> &layers) const
{
    const QSet<int> wanted(layers.begin(), layers.end());
    QList<int> rows;
    for (int row = 0; row < int(m_listing.rows.size()) && rows.size() < wanted.size(); ++row) {
        if (!groupOf(row) && wanted.contains(m_listing.rows[row].layer))
            rows += row;
    }
    return rows;
}

QList<int> LayerModel::rowsOf(const RunView &run, const QList<int> &layers) const
{
    if (m_listing.runs.size() != 1)
        return {};
    const QList<int> picked = correspondingLayers(run, layers, m_listing.runs.first());
    for (int row = 0; row < std::ssize(m_listing.groups) && !picked.isEmpty(); ++row) {
        if (m_listing.groups[row].inclusiveLayers == picked && picked.size() > 1)
            return {row};
    }
    QList<int> rows = rowsOfLayers(picked);

    // A group whose layers are all picked stands for them.
    QHash<int, int> pickedInGroup;
    for (const int row : std::as_const(rows)) {
        for (QModelIndex group = indexOfRow(row).parent(); group.isValid(); group = group.parent())
            ++pickedInGroup[rowOf(group)];
    }
    for (int &row : rows) {
        for (QModelIndex group = indexOfRow(row).parent();
             group.isValid()
             && pickedInGroup[rowOf(group)] == groupOf(rowOf(group))->inclusive.layers;
             group = group.parent())
            row = rowOf(group);
    }
    std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
    return rows;
}

bool LayerModel::isMemberRow(int row) const
{
    return m_listing.groupBy != GroupBy::None && !groupOf(row);
}

Record LayerModel::content() const
{
    return {{"layers", rowRecords()}};
}

} // namespace Layerscope
