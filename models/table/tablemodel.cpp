#include "tablemodel.h"

#include "roworder.h"
#include "slices.h"

#include <QMutex>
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
    constexpr int mostSamples = 5000;
    for (int row = 0; row < m_rows; row += 1 + m_rows / mostSamples) {
        if (!column.textOf(column.cell(row)).isEmpty())
            return true;
    }
    return false;
}

QModelIndex TableModel::indexOfRow(int row, int column) const
{
    if (row < 0)
        return {};
    orderedChildrenOf(parentOf(row));
    return createIndex(m_positions[row], column, quintptr(row));
}

QList<int> TableModel::orderedRows(bool withMembers) const
{
    QList<int> rows;
    std::vector<int> pending(orderedChildrenOf(-1).rbegin(), orderedChildrenOf(-1).rend());
    while (!pending.empty()) {
        const int row = pending.back();
        pending.pop_back();
        if (withMembers || !(isMemberRow(row) || isFoldRow(row)))
            rows += row;
        if (isTree())
            pending.insert(pending.end(), orderedChildrenOf(row).rbegin(),
                           orderedChildrenOf(row).rend());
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

// A view calls this and flags() for every row when it lays them out, so both are kept short.
QModelIndex TableModel::index(int position, int column, const QModelIndex &parent) const
{
    const std::vector<int> &rows = orderedChildrenOf(parent.isValid() ? rowOf(parent) : -1);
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
    setOrder(orderBy(column, order));
}

TableModel::Order TableModel::orderBy(int column, Qt::SortOrder direction) const
{
    std::vector<int> rows;
    rows.reserve(isTree() ? 0 : m_rows);
    for (int row = 0; row < m_rows; ++row) {
        if (parentOf(row) < 0)
            rows.push_back(row);
    }
    if (column >= 0 && column < m_columns.size())
        rows = sortedRows(rows, m_columns[column], direction);
    std::vector<int> positions(m_rows);
    for (int position = 0; position < std::ssize(rows); ++position)
        positions[rows[position]] = position;
    return {column, direction, std::move(rows), std::move(positions)};
}

void TableModel::setOrder(Order order)
{
    emit layoutAboutToBeChanged({}, VerticalSortHint);
    m_sortKey = m_columns.value(order.column).key;
    m_sortOrder = order.direction;
    m_largestFirstKey.clear();
    if (m_children.size() != 1) // A plain list has only the rows that are replaced below.
        arrange();
    m_children.front() = std::move(order.topRows);
    m_positions = std::move(order.positions);
    m_isOrdered.front() = true;
    for (const QModelIndex &old : persistentIndexList())
        changePersistentIndex(old, indexOfRow(rowOf(old), old.column()));
    emit layoutChanged({}, VerticalSortHint);
}

void TableModel::prepare() const
{
    orderedChildrenOf(-1);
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
    m_isOrdered.assign(m_children.size(), false);
    m_positions.resize(m_rows);
    if (!isTree())
        m_children.front().reserve(m_rows);
    for (int row = 0; row < m_rows; ++row)
        m_children[parentOf(row) + 1].push_back(row);
}

void TableModel::orderChildrenOf(int row) const
{
    std::vector<int> &rows = m_children[row + 1];
    if (const int column = sortColumn(); column >= 0)
        rows = sortedRows(rows, m_columns[column], sortOrder());
    place(row);
}

// Takes the children's present order as final.
void TableModel::place(int parent) const
{
    m_isOrdered[parent + 1] = true;
    int position = 0;
    for (const int row : m_children[parent + 1])
        m_positions[row] = position++;
}

double TableModel::largestValue(int column) const
{
    if (!m_largestValues.contains(column)) {
        double largest = 0;
        QMutex mutex;
        forSlices(m_rows, [&](qsizetype begin, qsizetype end) {
            double own = 0;
            for (int row = int(begin); row < end; ++row)
                own = std::max(own, std::abs(m_columns[column].cell(row).value.toDouble()));
            const QMutexLocker lock(&mutex);
            largest = std::max(largest, own);
        });
        m_largestValues.insert(column, largest);
    }
    return m_largestValues[column];
}

} // namespace Layerscope
