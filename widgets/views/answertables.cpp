#include "answertables.h"

#include "datatable.h"

#include <QScopedValueRollback>
#include <QTabBar>

namespace Layerscope {

AnswerTables::AnswerTables(Selection *selection, QWidget *parent)
    : QTabWidget(parent)
    , m_selection(selection)

{
    setDocumentMode(true);
    setFocusProxy(nullptr); // Else Tab sticks at the tab bar while that is hidden.
    setFocusPolicy(Qt::NoFocus);
    tabBar()->setFocusPolicy(Qt::TabFocus);
    tabBar()->setAccessibleName(tr("Tables"));
    tabBar()->hide();

    tableNamed("main");
}

DataTable *AnswerTables::front() const
{
    return static_cast<DataTable *>(currentWidget());
}

DataTable *AnswerTables::createTable(const QString &name)
{
    auto *table = m_tables[name] = new DataTable;
    table->setObjectName(name);
    table->setChosenColumns(m_state.value(name).toMap().value("columns").toMap());
    table->addAction(tr("Export Table…"), this, [this, table] { emit exportRequested(table); });
    table->addActions(m_rowActions);
    connect(table, &DataTable::rowsPicked, this, [this, table] { publishPick(table); });
    connect(table, &DataTable::activated, this, [this, table](const QModelIndex &index) {
        // A double click on a group unfolds it.
        if (table->model()->hasChildren(index.siblingAtColumn(0))
            || table->tableModel()->layersOf(TableModel::rowOf(index)).run == RunId::None)
            return;
        publishPick(table);
        emit activated();
    });
    connect(table, &DataTable::columnsChosen, this,
            [this, table] { remember(table, {{"columns", table->chosenColumns()}}); });
    connect(table, &DataTable::sorted, this, [this, table] {
        const auto model = table->tableModel();
        remember(table, {{"sort", model->sortKey()},
                         {"descending", model->sortOrder() == Qt::DescendingOrder}});
        emit sorted();
    });
    return table;
}

DataTable *AnswerTables::tableNamed(const QString &name)
{
    if (!m_tables.contains(name))
        addTab(createTable(name), {});
    return m_tables[name];
}

void AnswerTables::showAnswer(const Answer &answer, bool hasOnlySelectionChanged)
{
    QWidgetList shown;
    for (const Answer::Table &part : answer.tables) {
        if (part.title.isEmpty())
            continue;
        DataTable *table = tableNamed(part.name);
        if (!hasOnlySelectionChanged || part.followsSelection)
            table->setTableModel(part.model);
        table->setAccessibleName(part.title);
        setTabText(indexOf(table), part.title);
        shown += table;
    }
    for (int tab = 0; tab < count(); ++tab)
        setTabVisible(tab, shown.contains(widget(tab)));
    tabBar()->setVisible(shown.size() > 1);
    if (std::exchange(m_frontOfAnswer, answer.frontTable) != answer.frontTable)
        showTable(answer.frontTable);
}

void AnswerTables::showTable(const QString &name)
{
    if (const int tab = indexOf(m_tables.value(name)); tab >= 0 && isTabVisible(tab))
        setCurrentIndex(tab);
}

void AnswerTables::addRowAction(QAction *action)
{
    m_rowActions += action;
    for (DataTable *table : std::as_const(m_tables))
        table->addAction(action);
}

void AnswerTables::showSelection()
{
    for (DataTable *table : std::as_const(m_tables)) {
        if (table != m_pickingTable)
            table->setPickedRows(
                table->tableModel()->rowsOfPick(*m_selection->run(), m_selection->picked()));
    }
}

void AnswerTables::restoreState(const QVariantMap &state)
{
    QVariantMap merged = state;
    for (const auto &[name, before] : m_state.asKeyValueRange()) {
        QVariantMap table = merged.value(name).toMap();
        if (!table.contains("columns") && before.toMap().contains("columns")) {
            table["columns"] = before.toMap().value("columns");
            merged[name] = table;
        }
    }
    m_state = merged;
    for (const auto &[name, table] : m_tables.asKeyValueRange())
        table->setChosenColumns(m_state.value(name).toMap().value("columns").toMap());
}

void AnswerTables::remember(const DataTable *table, const QVariantMap &values)
{
    QVariantMap state = m_state.value(table->objectName()).toMap();
    state.insert(values);
    m_state[table->objectName()] = state;
    emit stateChanged();
}

void AnswerTables::publishPick(const DataTable *table)
{
    // A selection lies in one run, so the first row's run wins.
    LayerSet picked;
    const QList<int> rows = table->pickedRows();
    for (const int row : rows) {
        const LayerSet own = table->tableModel()->layersOf(row);
        if (picked.run == RunId::None)
            picked = {own.run, {}, own.moment};
        if (own.run == picked.run)
            picked.layers += own.layers;
    }
    if (rows.isEmpty() && m_selection->run())
        picked.run = m_selection->run()->id;
    const QScopedValueRollback picking(m_pickingTable, table);
    m_selection->select(picked);
}

} // namespace Layerscope
