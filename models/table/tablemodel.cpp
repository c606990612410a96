#include "tablemodel.h"

#include "roworder.h"

#include <QSet>

namespace Layerscope {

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
        return (cell.emphasis == Emphasis::AtLeast  ? "≥ "
                : cell.emphasis == Emphasis::AtMost ? "≤ "
                                                    : "")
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
    if (m_columns[column].visibility != Visibility::Shown)
        return false;
    if (!m_filledColumns.contains(column))
        m_filledColumns.insert(column, column == 0 || hasValues(m_columns[column]));
    return m_filledColumns[column];
}

bool TableModel::hasValues(const Column &column) const
{
    for (int row = 0; row < m_rows; ++row) {
        if (!column.textOf(column.cell(row)).isEmpty())
            return true;
    }
    return false;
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
        if (withMembers || !(isMemberRow(row) || isFoldRow(row)))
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

QList<int> TableModel::rowsOf(const RunView &run, const QList<int> &layers) const
{
    return rowsWithLayers(m_rows, layers, [&](int row) {
        const LayerSet own = layersOf(row);
        return own.run == run.id ? own.layers : QList<int>();
    });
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

bool TableModel::isFoldRow(int) const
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
    const std::vector<int> &rows = childrenOf(parent.isValid() ? rowOf(parent) : -1);
    if (position < 0 || position >= std::ssize(rows) || column < 0 || column >= m_columns.size()
        || parent.column() > 0)
        return {};
    return createIndex(position, column, quintptr(rows[position]));
}

Qt::ItemFlags TableModel::flags(const QModelIndex &index) const
{
    if (!index.isValid())
        return {};
    // The last flag spares the view a question for each row.
    Qt::ItemFlags flags = Qt::ItemIsEnabled | Qt::ItemIsSelectable;
    return flags.setFlag(Qt::ItemNeverHasChildren, childrenOf(rowOf(index)).empty());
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

void TableModel::prepare() const
{
    for (int column = 0; column < m_columns.size(); ++column) {
        isShownByDefault(column);
        if (m_columns[column].hasBar)
            largestValue(column);
    }
}

void TableModel::setTable(Table table)
{
    m_caption = std::move(table.caption);
    m_caption.notices.removeAll(QString());
    m_caption.notices.removeDuplicates();
    m_columns = std::move(table.columns);
    m_rows = table.rows;
    m_parents = std::move(table.parents);
    m_largestFirstKey = table.largestFirstKey;
    arrange();
}

void TableModel::arrange()
{
    const int lastParent = isTree() ? std::ranges::max(m_parents) : -1;
    m_children.assign(lastParent + 2, {});
    m_positions.resize(m_rows);
    for (int row = 0; row < m_rows; ++row)
        m_children[parentOf(row) + 1].push_back(row);
    const int column = sortColumn();
    for (std::vector<int> &rows : m_children) {
        if (column >= 0 && rows.size() > 1)
            rows = sortedRows(rows, m_columns[column], sortOrder());
        for (int position = 0; position < std::ssize(rows); ++position)
            m_positions[rows[position]] = position;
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
