#include "layermodel.h"

#include "matching.h"
#include "notices.h"
#include "roofcolumns.h"
#include "roofline.h"
#include "slices.h"
#include "workloadtext.h"

#include <array>
#include <atomic>
#include <span>

namespace Layerscope {

LayerModel::RunFacts::RunFacts(const RunView &view)
    : run(view.run)
    , times(view.layers().size())
    , notices(sourceNotices({view}))
{
    std::atomic<bool> hasInclusive = false;
    std::atomic<bool> hidesType = false;
    forSlices(std::ssize(times), [&](qsizetype begin, qsizetype end) {
        for (qsizetype index = begin; index < end; ++index) {
            const Layer &layer = view.layers()[index];
            times[index] = layer.timeS;
            if (!hasInclusive && layer.statedInclusiveS)
                hasInclusive = true;
            if (!hidesType && layer.role == Role::Operator && !layer.name.contains(layer.type))
                hidesType = true;
        }
    });
    hasInclusiveTimes = hasInclusive;
    namesSayTheirTypes = !hidesType;
    if (!view.isCatalog()) {
        for (const std::optional<double> &timeS : times)
            addKnown(totalS, timeS);
    }
}

void LayerModel::setQuery(const Query &query)
{
    reset([&] {
        m_query = query;
        return build();
    });
}

TableModel::Table LayerModel::build()
{
    m_rows.clear();
    m_groups.clear();
    m_acceptedLayers = 0;
    Table table;
    if (!std::ranges::equal(m_facts, m_query.runs, {}, &RunFacts::run, &RunView::run))
        m_facts = std::vector<RunFacts>(m_query.runs.cbegin(), m_query.runs.cend());
    for (int run = 0; run < m_query.runs.size(); ++run)
        addRows(run, table.parents);
    m_leadingKey = chooseLeadingKey();
    if (m_query.putsLargestFirst)
        table.largestFirstKey = m_leadingKey;
    table.rows = int(m_rows.size());
    table.columns =
        identityColumns() + timeColumns() + costColumns()
        + roofColumns([this](int row) { return inclusiveFigures(row); },
                      shownIf(std::ranges::any_of(
                          m_query.runs, [](const RunView &run) { return run.peaks != nullptr; })))
        + workloadColumns() + runColumns();
    table.caption = makeCaption();
    return table;
}

QList<int> LayerModel::acceptedLayers(const RunView &run) const
{
    QList<int> layers = allLayers(run);
    if (m_query.filter.isEmpty())
        return layers;
    const std::span indexes(layers.data(), layers.size());
    forSlices(layers.size(), [&](qsizetype begin, qsizetype end) {
        QHash<const Workload *, QString> descriptions;
        const std::array phases{phaseKey(Phase::Whole), phaseKey(Phase::Forward),
                                phaseKey(Phase::Backward)};
        for (int &index : indexes.subspan(begin, end - begin)) {
            const Layer &layer = run.layers()[index];
            QString &description = descriptions[layer.workload.get()];
            if (layer.workload && description.isEmpty())
                description =
                    describeGeometry(layer.workload->geometry) + ' ' + layer.workload->dataType;
            if (!m_query.filter.accepts({layer.name, layer.type, layer.module, description,
                                         phases[size_t(layer.phase)]}))
                index = -1;
        }
    });
    layers.removeAll(-1);
    return layers;
}

void LayerModel::addRows(int run, std::vector<int> &parents)
{
    const RunView &view = m_query.runs[run];
    const QList<int> layers = acceptedLayers(view);
    m_acceptedLayers += layers.size();
    m_rows.reserve(m_rows.size() + layers.size());
    if (m_query.groupBy == GroupBy::None) {
        for (const int layer : layers)
            m_rows.push_back({run, layer});
        return;
    }

    const int firstRow = int(m_rows.size());
    parents.reserve(parents.size() + layers.size());
    const size_t firstGroup = m_groups.size();
    for (Group &group : groupLayers(view, layers, m_query.groupBy)) {
        m_rows.push_back({run, group.layers.value(0, -1), int(m_groups.size())});
        parents.push_back(group.parent < 0 ? -1 : firstRow + group.parent);
        m_groups.push_back(std::move(group));
    }
    for (size_t index = firstGroup; index < m_groups.size(); ++index) {
        for (const int member : std::as_const(m_groups[index].layers)) {
            m_rows.push_back({run, member});
            parents.push_back(firstRow + int(index - firstGroup));
        }
    }
}

QString LayerModel::chooseLeadingKey() const
{
    if (std::ranges::any_of(m_query.runs, &RunView::hasTimes))
        return m_query.groupBy == GroupBy::Module ? "inclusive_time_s" : "time_s";
    if (m_query.groupBy == GroupBy::None
        && std::ranges::any_of(m_query.runs, &RunView::hasInclusiveTimes))
        return "inclusive_time_s";
    Figures all;
    for (const RunView &run : m_query.runs) {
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
        return std::ranges::count(m_groups, group, &Group::parent);
    };
    while (m_query.runs.size() == 1 && groupsUnder(parent) == 1
           && (parent < 0 || m_groups[parent].layers.isEmpty())) {
        const int only =
            int(std::ranges::find(m_groups, parent, &Group::parent) - m_groups.begin());
        if (groupsUnder(only) == 0)
            break;
        parent = only;
    }

    std::vector<std::pair<double, int>> ranked;
    const bool leadsWithTime = m_leadingKey == u"time_s";
    const auto rank = [&](int row) {
        const auto value = leadsWithTime ? ownTime(row) : leadingValue(row);
        if (!value || (std::ssize(ranked) == most && ranked.back() < std::pair(-*value, row)))
            return;
        ranked.emplace(std::ranges::upper_bound(ranked, std::pair(-*value, row)), -*value, row);
        if (std::ssize(ranked) > most)
            ranked.pop_back();
    };
    for (int row = 0; row < int(m_rows.size()); ++row) {
        const Group *group = groupOf(row);
        if (group ? group->parent == parent : m_groups.empty())
            rank(row);
    }
    for (const int row : parent < 0 ? QList<int>() : rowsOfLayers(m_groups[parent].layers))
        rank(row);
    QList<int> rows;
    for (const auto &entry : ranked)
        rows += entry.second;
    return rows;
}

Caption LayerModel::makeCaption() const
{
    const RunViews &runs = m_query.runs;
    Caption caption{.headline = headline(), .sources = sourceFiles(runs)};
    for (const RunFacts &facts : m_facts)
        caption.notices += facts.notices;
    if (runs.size() == 1) {
        caption.title = runs.first().label;
        caption.notices += statedTotalNotice(runs.first());
        if (!roofsInUse(runs.first()).isEmpty())
            caption.notices += roofNotices(runs).first();
    }
    for (const RunView &run : runs) {
        if (run.isCatalog())
            caption.notices += tr("A catalog lists each workload once, so its times do not add up "
                                  "to any model’s latency.");
        caption.notices += trainingRateNotice(run);
    }
    if (!m_query.filter.isEmpty()) {
        caption.notices +=
            tr("Filtered by “%1”: %2.")
                .arg(m_query.filter.text(), counted(m_acceptedLayers, tr("layer"), tr("layers")));
    }
    return caption;
}

QString LayerModel::headline() const
{
    if (m_query.runs.size() != 1)
        return m_query.runs.isEmpty() ? tr("Open a profile to see its layers.")
                                      : counted(m_query.runs.size(), tr("run"), tr("runs")) + '.';
    const RunView &run = m_query.runs.first();
    if (m_rows.empty() && !run.layers().empty())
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

    const int row = top.first();
    const double timeS = *leadingValue(row);
    QStringList facts = {formatTime(timeS)};
    if (groupOf(row))
        facts.prepend(counted(inclusiveFigures(row).layers, tr("layer"), tr("layers")));
    if (const auto totalS = m_facts.front().totalS; totalS > 0)
        facts +=
            tr("%1 of %2").arg(formatQuantity(timeS / *totalS, Unit::Share), formatTime(*totalS));
    return tr("%1 takes the most time: %2.").arg(shortened(nameOf(row)), facts.join(", "));
}

const Group *LayerModel::groupOf(int row) const
{
    return m_rows[row].group < 0 ? nullptr : &m_groups[m_rows[row].group];
}

const Layer *LayerModel::singleLayer(int row) const
{
    return groupOf(row) ? nullptr : &runOf(row).layers()[m_rows[row].layer];
}

const Layer *LayerModel::workloadLayer(int row) const
{
    const Group *group = groupOf(row);
    if (group && !group->hasOneWorkload)
        return nullptr;
    const Layer &layer = runOf(row).layers()[m_rows[row].layer];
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

std::optional<double> LayerModel::ownTime(int row) const
{
    return groupOf(row) ? groupOf(row)->own.timeS
                        : m_facts[m_rows[row].run].times[m_rows[row].layer];
}

std::optional<double> LayerModel::inclusiveTime(int row) const
{
    if (const Group *group = groupOf(row))
        return group->inclusive.timeS;
    // In the module tree, a module's row already includes its children.
    const Layer &layer = *singleLayer(row);
    return m_query.groupBy == GroupBy::None && layer.statedInclusiveS ? layer.statedInclusiveS
                                                                      : ownTime(row);
}

const QString &LayerModel::nameOf(int row) const
{
    return groupOf(row) ? groupOf(row)->name : singleLayer(row)->name;
}

LayerSet LayerModel::layersOf(int row) const
{
    LayerSet set{runOf(row).id};
    collectLayers(row, set.layers);
    if (!std::ranges::is_sorted(set.layers))
        std::ranges::sort(set.layers);
    return set;
}

void LayerModel::collectLayers(int row, QList<int> &layers) const
{
    if (!groupOf(row))
        layers += m_rows[row].layer;
    for (const int child : childrenOf(row))
        collectLayers(child, layers);
}

QList<int> LayerModel::rowsOfLayers(const QList<int> &layers) const
{
    const QSet<int> wanted(layers.begin(), layers.end());
    QList<int> rows;
    for (int row = 0; row < int(m_rows.size()) && rows.size() < wanted.size(); ++row) {
        if (!groupOf(row) && wanted.contains(m_rows[row].layer))
            rows += row;
    }
    return rows;
}

QList<int> LayerModel::rowsOf(const RunView &run, const QList<int> &layers) const
{
    if (m_query.runs.size() != 1)
        return {};
    QList<int> rows = rowsOfLayers(correspondingLayers(run, layers, m_query.runs.first()));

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
    return m_query.groupBy != GroupBy::None && !groupOf(row);
}

Record LayerModel::content() const
{
    return {{"layers", rowRecords()}};
}

} // namespace Layerscope
