#include "datatable.h"

#include "celldelegate.h"
#include "columnwidths.h"
#include "tablewriter.h"
#include "theme.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace Layerscope {
namespace {

// Keeps a title clear of a right-aligned one before it, as CellDelegate does for cells.
class PaddedHeader : public QHeaderView
{
public:
    explicit PaddedHeader(QWidget *parent)
        : QHeaderView(Qt::Horizontal, parent)
    {}

protected:
    void initStyleOptionForIndex(QStyleOptionHeader *option, int section) const override
    {
        QHeaderView::initStyleOptionForIndex(option, section);
        if (section > 0 && option->textAlignment.testFlag(Qt::AlignLeft))
            option->text.prepend(u' ');
    }
};

} // namespace

DataTable::DataTable(QWidget *parent)
    : QTreeView(parent)
{
    setFont(Theme::unshaped(QFont()));
    setItemDelegate(new CellDelegate(this));
    setUniformRowHeights(true);
    setAlternatingRowColors(true);
    setAllColumnsShowFocus(true);
    setSelectionMode(ExtendedSelection);
    setTextElideMode(Qt::ElideMiddle);
    setIndentation(fontMetrics().height());
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addAction(tr("Copy"), QKeySequence::Copy, this, &DataTable::copy)
        ->setShortcutContext(Qt::WidgetShortcut);
    addAction(tr("Choose Columns…"), this, [this] { showColumnMenu({}); });

    setHeader(new PaddedHeader(this));
    header()->setSectionsMovable(true);
    header()->setResizeContentsPrecision(100);
    header()->setStretchLastSection(false);
    header()->setSectionsClickable(true);
    header()->setSortIndicatorShown(true);
    header()->setTextElideMode(Qt::ElideMiddle);
    header()->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(header(), &QHeaderView::sectionClicked, this, &DataTable::sortByClick);
    connect(header(), &QHeaderView::customContextMenuRequested, this, &DataTable::showColumnMenu);
    connect(header(), &QHeaderView::sectionResized, this, [this](int column, int, int width) {
        if (!m_isAdjusting)
            m_draggedWidths[m_model->columns()[column].key] = width;
    });
    connect(header(), &QHeaderView::sectionMoved, this, &DataTable::rememberColumnOrder);
    connect(this, &QTreeView::expanded, this, [this](const QModelIndex &group) {
        if (!m_isAdjusting)
            m_unfolded += pathOf(group);
    });
    connect(this, &QTreeView::collapsed, this,
            [this](const QModelIndex &group) { m_unfolded -= pathOf(group); });
    setTableModel(std::make_shared<TableModel>());
}

void DataTable::setTableModel(std::shared_ptr<TableModel> model)
{
    const QScopedValueRollback adjusting(m_isAdjusting, true);
    const std::shared_ptr<TableModel> before = std::exchange(m_model, std::move(model));
    setModel(m_model.get());
    setRootIsDecorated(m_model->isTree());
    if (m_model->isTree() && m_model->rowCount() == 1)
        expand(m_model->index(0, 0));
    if (m_model->isTree() && !m_unfolded.isEmpty())
        unfoldRemembered({});
    restoreColumnOrder();
    adoptColumns();
}

QString DataTable::pathOf(const QModelIndex &group) const
{
    return group.isValid() ? pathOf(group.parent()) + '\n' + group.data().toString() : QString();
}

void DataTable::unfoldRemembered(const QModelIndex &parent)
{
    for (int position = 0; position < m_model->rowCount(parent); ++position) {
        const QModelIndex row = m_model->index(position, 0, parent);
        if (!m_model->hasChildren(row))
            continue;
        if (m_unfolded.contains(pathOf(row)))
            expand(row);
        if (isExpanded(row))
            unfoldRemembered(row);
    }
}

void DataTable::rememberColumnOrder()
{
    if (m_isAdjusting)
        return;
    m_columnOrder.clear();
    for (int position = 0; position < header()->count(); ++position)
        m_columnOrder += m_model->columns()[header()->logicalIndex(position)].key;
}

void DataTable::restoreColumnOrder()
{
    int position = 0;
    for (const QString &key : std::as_const(m_columnOrder)) {
        if (const int column = m_model->columnOf(key); column >= 0)
            header()->moveSection(header()->visualIndex(column), position++);
    }
}

QList<int> DataTable::pickedRows() const
{
    QList<int> rows;
    for (const QItemSelectionRange &range : selectionModel()->selection()) {
        for (int position = range.top(); position <= range.bottom(); ++position)
            rows += TableModel::rowOf(m_model->index(position, 0, range.parent()));
    }
    return rows;
}

void DataTable::setPickedRows(const QList<int> &rows)
{
    const QList<int> before = pickedRows();
    if (QSet(rows.begin(), rows.end()) == QSet(before.begin(), before.end()))
        return;
    const QScopedValueRollback adjusting(m_isAdjusting, true);
    QModelIndexList indexes;
    for (const int row : rows)
        indexes += m_model->indexOfRow(row);
    std::ranges::sort(indexes, {}, [](const QModelIndex &index) {
        return std::pair(index.parent().internalId(), index.row());
    });

    // Neighbours share a range, as Qt slows down with many.
    QItemSelection selection;
    const int lastColumn = m_model->columnCount() - 1;
    for (const QModelIndex &index : std::as_const(indexes)) {
        const bool continues = !selection.isEmpty() && selection.last().parent() == index.parent()
                               && selection.last().bottom() + 1 == index.row();
        const QModelIndex first = continues ? QModelIndex(selection.takeLast().topLeft()) : index;
        selection.select(first, index.siblingAtColumn(lastColumn));
    }
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    if (!indexes.isEmpty()) {
        selectionModel()->setCurrentIndex(indexes.first(), QItemSelectionModel::NoUpdate);
        const QRect row = visualRect(indexes.first());
        if (!row.isValid() || row.top() < 0 || row.bottom() > viewport()->height())
            scrollTo(indexes.first(), PositionAtCenter);
    }
}

void DataTable::setColumnShown(const QString &key, bool isShown)
{
    m_chosenColumns[key] = isShown;
    adoptColumns();
    emit columnsChosen();
}

void DataTable::setChosenColumns(const QVariantMap &columns)
{
    m_chosenColumns = columns;
    adoptColumns();
}

void DataTable::resizeEvent(QResizeEvent *event)
{
    QTreeView::resizeEvent(event);
    // Not while a border is dragged, which brings a scroll bar and so a resize.
    if (event->size().width() != event->oldSize().width())
        fitColumns();
}

void DataTable::keyPressEvent(QKeyEvent *event)
{
    if (event->matches(QKeySequence::Cancel))
        clearSelection();
    else
        QTreeView::keyPressEvent(event);
}

void DataTable::selectionChanged(const QItemSelection &selected, const QItemSelection &deselected)
{
    QTreeView::selectionChanged(selected, deselected);
    if (!m_isAdjusting)
        emit rowsPicked();
}

void DataTable::adoptColumns()
{
    const QScopedValueRollback adjusting(m_isAdjusting, true);
    for (int column = 0; column < m_model->columnCount(); ++column) {
        const Column &definition = m_model->columns()[column];
        setColumnHidden(
            column, definition.visibility == Visibility::FilesOnly
                        || !m_chosenColumns.value(definition.key, m_model->isShownByDefault(column))
                                .toBool());
    }
    header()->setSortIndicator(m_model->sortColumn(), m_model->sortOrder());

    measureColumns();
    fitColumns();
}

void DataTable::measureColumns()
{
    const int widestTitle = 50 * fontMetrics().averageCharWidth();
    m_naturalWidths.clear();
    for (int column = 0; column < m_model->columnCount(); ++column) {
        // The header's own hint leaves room for a sort arrow in every column.
        const int arrow = column == m_model->sortColumn() ? fontMetrics().height() : 0;
        const int title =
            std::min(fontMetrics().horizontalAdvance(m_model->columns()[column].title), widestTitle)
            + 14 + arrow;
        m_naturalWidths += isColumnHidden(column) ? 0 : std::max(sizeHintForColumn(column), title);
    }
}

// A width that the user has dragged overrules the fitting, and leaves the other columns as they
// are.
void DataTable::fitColumns()
{
    const QScopedValueRollback adjusting(m_isAdjusting, true);
    const QList<Column> &columns = m_model->columns();
    if (columns.isEmpty() || m_naturalWidths.size() != columns.size())
        return;
    QList<ColumnNeed> needs;
    for (int column = 0; column < columns.size(); ++column) {
        const Column &own = columns[column];
        const bool isWanted = column == 0 || own.hasBar || own.unit == Unit::Seconds
                              || column == m_model->sortColumn()
                              || m_chosenColumns.contains(own.key);
        needs += {m_naturalWidths[column], own.unit == Unit::None, !isWanted};
    }
    const QList<int> widths = fittedWidths(
        needs, viewport()->width(), 22 * fontMetrics().averageCharWidth(), m_model->isTree());
    for (int column = 0; column < columns.size(); ++column) {
        setColumnHidden(column, widths[column] == 0);
        if (widths[column] > 0)
            header()->resizeSection(column,
                                    m_draggedWidths.value(columns[column].key, widths[column]));
    }
}

// Numbers start with the largest, texts with A. A third click restores the model's own order.
void DataTable::sortByClick(int column)
{
    const Qt::SortOrder first =
        m_model->columns()[column].unit == Unit::None ? Qt::AscendingOrder : Qt::DescendingOrder;
    const Qt::SortOrder second =
        first == Qt::AscendingOrder ? Qt::DescendingOrder : Qt::AscendingOrder;
    const bool isSorted = column == m_model->sortColumn();
    const QScopedValueRollback adjusting(m_isAdjusting, true);
    m_model->sort(isSorted && m_model->sortOrder() != first ? -1 : column,
                  isSorted ? second : first);
    adoptColumns();
    emit sorted();
}

void DataTable::showColumnMenu(QPoint position)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->setToolTipsVisible(true);
    for (int column = 1; column < m_model->columnCount(); ++column) {
        const Column &definition = m_model->columns()[column];
        if (definition.visibility == Visibility::FilesOnly)
            continue;
        QAction *action = menu->addAction(
            QString(definition.title).replace(u'&', "&&"), this,
            [this, key = definition.key](bool isShown) { setColumnShown(key, isShown); });
        action->setCheckable(true);
        action->setChecked(!isColumnHidden(column));
        action->setToolTip(plainToolTip(definition.meaning));
    }
    menu->popup(header()->mapToGlobal(position));
}

void DataTable::copy() const
{
    QList<int> columns;
    for (int position = 0; position < header()->count(); ++position) {
        if (const int column = header()->logicalIndex(position); !isColumnHidden(column))
            columns += column;
    }
    const QList<int> picked = pickedRows();
    const QSet<int> wanted(picked.begin(), picked.end());
    QList<int> rows = m_model->orderedRows(!wanted.isEmpty());
    rows.removeIf([&](int row) { return !wanted.isEmpty() && !wanted.contains(row); });
    QApplication::clipboard()->setText(toTabbedText(*m_model, rows, columns));
}

} // namespace Layerscope
