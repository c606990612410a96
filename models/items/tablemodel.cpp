#include "tablemodel.h"

#include "naturalorder.h"

#include <QSet>

#include <numeric>

namespace Layerscope {
namespace {

template<typename Key, typename Less>
std::vector<int> sortedRows(const Column &column, int rows, Qt::SortOrder order, Less less)
{
    std::vector<std::pair<Key, int>> keyed;
    std::vector<int> unknown;
    keyed.reserve(rows);
    for (int row = 0; row < rows; ++row) {
        if (const QVariant value = column.cell(row).value; value.isValid())
            keyed.emplace_back(value.value<Key>(), row);
        else
            unknown.push_back(row);
    }
    std::ranges::stable_sort(keyed, [&](const auto &a, const auto &b) {
        return order == Qt::AscendingOrder ? less(a.first, b.first) : less(b.first, a.first);
    });
    std::vector<int> sorted;
    sorted.reserve(rows);
    for (const auto &entry : keyed)
        sorted.push_back(entry.second);
    sorted.insert(sorted.end(), unknown.begin(), unknown.end());
    return sorted;
}

} // namespace

QString plainToolTip(const QString &text)
{
    if (text.isEmpty())
        return {};
    return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString Column::textOf(const Cell &cell) const
{
    if (!cell.text.isEmpty())
        return cell.text;
    switch (cell.value.typeId()) {
    case QMetaType::Double:
        return (cell.emphasis == Emphasis::AtLeast ? "≥ " : "")
               + formatQuantity(cell.value.toDouble(), unit);
    case QMetaType::Bool: return cell.value.toBool() ? TableModel::tr("yes") : TableModel::tr("no");
    default: return cell.value.toString();
    }
}

int TableModel::columnOf(const QString &key) const
{
    const auto found = std::ranges::find(m_columns, key, &Column::key);
    return found == m_columns.end() ? -1 : int(found - m_columns.begin());
}

Cell TableModel::cell(int row, const QString &key) const
{
    const int column = columnOf(key);
    return column < 0 ? Cell() : m_columns[column].cell(row);
}

bool TableModel::isShownByDefault(int column) const
{
    const Column &definition = m_columns[column];
    if (definition.visibility != Visibility::Shown)
        return false;
    constexpr int mostSamples = 5000;
    for (int row = 0; row < m_rows; row += 1 + m_rows / mostSamples) {
        if (!definition.textOf(definition.cell(row)).isEmpty())
            return true;
    }
    return column == 0;
}

QModelIndex TableModel::indexOfRow(int row, int column) const
{
    return row < 0 ? QModelIndex() : createIndex(m_positions[row], column, quintptr(row));
}

QList<int> TableModel::orderedRows(bool withMembers) const
{
    QList<int> rows;
    std::vector<int> pending(childrenOf(-1).rbegin(), childrenOf(-1).rend());
    while (!pending.empty()) {
        const int row = pending.back();
        pending.pop_back();
        if (withMembers || !isMemberRow(row))
            rows += row;
        if (isTree())
            pending.insert(pending.end(), childrenOf(row).rbegin(), childrenOf(row).rend());
    }
    return rows;
}

LayerSet TableModel::layersOf(int) const
{
    return {};
}

QList<int> TableModel::rowsOf(const RunView &, const QList<int> &) const
{
    return {};
}

QList<int> TableModel::rowsWithLayers(int count, const QList<int> &layers,
                                      const std::function<QList<int>(int row)> &layersOfRow)
{
    const QSet<int> wanted(layers.begin(), layers.end());
    QList<int> rows;
    for (int row = 0; row < count && !wanted.isEmpty(); ++row) {
        if (std::ranges::any_of(layersOfRow(row),
                                [&](int layer) { return wanted.contains(layer); }))
            rows += row;
    }
    return rows;
}

bool TableModel::isMemberRow(int) const
{
    return false;
}

Record TableModel::content() const
{
    return {{"rows", rowRecords()}};
}

Record TableModel::toRecord() const
{
    return Record{{"headline", m_caption.headline},
                  {"notices", m_caption.notices},
                  {"sources", m_caption.sources}}
           + content();
}

Record TableModel::rowRecord(int row) const
{
    Record record;
    for (const Column &column : m_columns)
        record += Field(column.key, column.cell(row).value);
    return record;
}

QVariantList TableModel::rowRecords() const
{
    QVariantList records;
    for (const int row : orderedRows())
        records += toVariant(rowRecord(row));
    return records;
}

QModelIndex TableModel::index(int position, int column, const QModelIndex &parent) const
{
    if (!hasIndex(position, column, parent))
        return {};
    return createIndex(position, column,
                       quintptr(childrenOf(parent.isValid() ? rowOf(parent) : -1)[position]));
}

QModelIndex TableModel::parent(const QModelIndex &child) const
{
    return child.isValid() && isTree() ? indexOfRow(m_parents[rowOf(child)]) : QModelIndex();
}

int TableModel::rowCount(const QModelIndex &parent) const
{
    if (!parent.isValid())
        return int(childrenOf(-1).size());
    return isTree() && parent.column() == 0 ? int(childrenOf(rowOf(parent)).size()) : 0;
}

int TableModel::columnCount(const QModelIndex &) const
{
    return int(m_columns.size());
}

QVariant TableModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    const Column &column = m_columns[index.column()];
    const auto cell = [&] { return column.cell(rowOf(index)); };
    switch (role) {
    case Qt::DisplayRole: return column.textOf(cell());
    case Qt::ToolTipRole:
        if (const Cell own = cell(); own.emphasis == Emphasis::Inferred)
            return plainToolTip(tr("%1, inferred or estimated").arg(column.textOf(own)));
        return column.unit == Unit::None ? plainToolTip(column.textOf(cell())) : QVariant();
    case Qt::TextAlignmentRole: return headerData(index.column(), Qt::Horizontal, role);
    case ValueRole: return cell().value;
    case EmphasisRole: return int(cell().emphasis);
    case BarRole:
        if (const QVariant value = column.hasBar ? cell().value : QVariant();
            value.isValid() && largestValue(index.column()) > 0)
            return std::abs(value.toDouble()) / largestValue(index.column());
        return {};
    default: return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= m_columns.size())
        return {};
    const Column &column = m_columns[section];
    switch (role) {
    case Qt::DisplayRole: return column.title;
    case Qt::ToolTipRole: return plainToolTip(column.meaning);
    case Qt::TextAlignmentRole:
        return int(Qt::AlignVCenter | (column.unit == Unit::None ? Qt::AlignLeft : Qt::AlignRight));
    default: return {};
    }
}

void TableModel::sort(int column, Qt::SortOrder order)
{
    emit layoutAboutToBeChanged({}, VerticalSortHint);
    m_sortKey = m_columns.value(column).key;
    m_sortOrder = order;
    m_largestFirstKey.clear();
    arrange();
    for (const QModelIndex &old : persistentIndexList())
        changePersistentIndex(old, indexOfRow(rowOf(old), old.column()));
    emit layoutChanged({}, VerticalSortHint);
}

void TableModel::reset(const std::function<Table()> &build)
{
    beginResetModel();
    Table table = build();
    m_caption = std::move(table.caption);
    m_caption.notices.removeAll(QString());
    m_caption.notices.removeDuplicates();
    m_columns = std::move(table.columns);
    m_rows = table.rows;
    m_parents = std::move(table.parents);
    m_largestFirstKey = table.largestFirstKey;
    m_largestValues.clear();
    arrange();
    endResetModel();
}

void TableModel::arrange()
{
    std::vector<int> order(m_rows);
    if (const int column = sortColumn(); column < 0)
        std::iota(order.begin(), order.end(), 0);
    else if (m_columns[column].unit == Unit::None)
        order = sortedRows<QString>(m_columns[column], m_rows, sortOrder(), naturalLess);
    else
        order = sortedRows<double>(m_columns[column], m_rows, sortOrder(), std::less());

    m_children.assign(isTree() ? m_rows + 1 : 1, {});
    m_positions.resize(m_rows);
    for (const int row : order) {
        std::vector<int> &siblings = m_children[isTree() ? m_parents[row] + 1 : 0];
        m_positions[row] = int(siblings.size());
        siblings.push_back(row);
    }
}

double TableModel::largestValue(int column) const
{
    if (!m_largestValues.contains(column)) {
        double largest = 0;
        for (int row = 0; row < m_rows; ++row)
            largest = std::max(largest, std::abs(m_columns[column].cell(row).value.toDouble()));
        m_largestValues.insert(column, largest);
    }
    return m_largestValues[column];
}

} // namespace Layerscope
