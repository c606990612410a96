#include "analysisview.h"

#include "captionbar.h"
#include "chartwidget.h"
#include "datatable.h"
#include "elidingcombobox.h"
#include "exportdialog.h"
#include "saveas.h"
#include "tablewriter.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>

namespace Layerscope {

AnalysisView::AnalysisView(Workspace *workspace, Selection *selection, QWidget *parent)
    : QWidget(parent)
    , m_workspace(workspace)
    , m_selection(selection)
    , m_controls(new QHBoxLayout)
    , m_caption(new CaptionBar)
    , m_splitter(new QSplitter(Qt::Vertical))
    , m_chart(new ChartWidget)
    , m_tables(new QTabWidget)
    , m_exportMenu(new QMenu(this))
    , m_exportButton(new QPushButton(tr("E&xport")))
{
    m_chartActions = {m_exportMenu->addAction(tr("Export Chart…"), QKeySequence(tr("Ctrl+E")), this,
                                              &AnalysisView::exportChart),
                      m_exportMenu->addAction(tr("Copy Chart"), QKeySequence(tr("Ctrl+Shift+C")),
                                              this, &AnalysisView::copyChart)};
    m_chart->addActions(m_chartActions);
    m_exportMenu->addAction(tr("Export Table…"), QKeySequence(tr("Ctrl+Shift+E")), this,
                            [this] { exportTable(*table()->tableModel()); });
    m_exportButton->setMenu(m_exportMenu);

    m_tables->setDocumentMode(true);
    m_tables->setFocusProxy(nullptr); // Else Tab sticks at the tab bar while that is hidden.
    m_tables->setFocusPolicy(Qt::NoFocus);
    m_tables->tabBar()->setFocusPolicy(Qt::TabFocus);
    m_tables->tabBar()->hide();
    m_tables->tabBar()->setAccessibleName(tr("Tables"));
    m_splitter->addWidget(m_chart);
    m_splitter->addWidget(m_tables);
    m_splitter->setSizes({1100, 1000}); // Only their ratio counts.

    auto *top = new QHBoxLayout;
    top->addLayout(m_controls);
    top->addStretch();
    top->addWidget(m_exportButton);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 0);
    layout->setSpacing(4);
    layout->addLayout(top);
    layout->addWidget(m_caption);
    layout->addWidget(m_splitter, 1);
    layout->addStretch();

    m_refreshTimer.setSingleShot(true);
    connect(&m_refreshTimer, &QTimer::timeout, this, &AnalysisView::catchUp);
    connect(selection, &Selection::changed, this, &AnalysisView::showSelection);
    connect(m_chart, &ChartWidget::picked, selection, &Selection::select);
}

DataTable *AnalysisView::table() const
{
    return qobject_cast<DataTable *>(m_tables->currentWidget());
}

void AnalysisView::focusFilter()
{
    if (m_filter) {
        m_filter->setFocus(Qt::ShortcutFocusReason);
        m_filter->selectAll();
    }
}

void AnalysisView::invalidate()
{
    m_isStale = true;
    m_refreshTimer.start();
    emit stateChanged();
}

void AnalysisView::showEvent(QShowEvent *)
{
    catchUp();
    showSelection();
}

void AnalysisView::catchUp()
{
    if (!isVisible() || !std::exchange(m_isStale, false))
        return;
    const QString titleBefore = chartModel().caption().title;
    const auto zoom = m_chart->plot().zoom();
    const int scrolled = table()->verticalScrollBar()->value();
    refresh();
    const TableModel &model = chartModel();
    m_caption->setCaption(model.caption());
    const bool hasRows = model.rowCount() > 0 || table()->model()->rowCount() > 0;
    m_splitter->setVisible(hasRows);
    m_exportMenu->setEnabled(hasRows);
    if (m_totals) {
        constexpr int mostLines = 10;
        m_totals->setVisible(m_totals->model()->rowCount() > 0);
        m_totals->setFixedHeight(
            std::min(m_totals->heightOfAllRows(), mostLines * fontMetrics().height()));
    }
    updateChart();
    // The same question about newer data, as when a file is read again, keeps the user's place.
    if (const QVariantMap values = m_kept.values();
        std::exchange(m_shownValues, values) == values && model.caption().title == titleBefore) {
        m_chart->setZoom(zoom);
        table()->doItemsLayout();
        table()->verticalScrollBar()->setValue(scrolled);
    }
    emit refreshed();
}

void AnalysisView::updateChart()
{
    const ChartSpec spec = makeChart();
    m_chart->setSpec(spec);
    m_chart->setVisible(!spec.isEmpty());
    for (QAction *action : std::as_const(m_chartActions))
        action->setEnabled(!spec.isEmpty());
    showSelection();
}

void AnalysisView::addControl(const QString &title, QWidget *control)
{
    if (!title.isEmpty()) {
        auto *label = new QLabel(title);
        label->setBuddy(control);
        control->setAccessibleName(QString(title).remove(u'&'));
        m_controls->addWidget(label);
        m_controlLabels.insert(control, label);
    }
    m_controls->addWidget(control);
    orderTabs();
}

void AnalysisView::prependControl(QWidget *control)
{
    m_controls->insertWidget(0, control);
    orderTabs();
}

// Controls are added after the chart and the tables, but should be reached before them.
void AnalysisView::orderTabs()
{
    QWidgetList order;
    for (int item = 0; item < m_controls->count(); ++item)
        order += m_controls->itemAt(item)->widget();
    order += {m_exportButton, m_totals, m_chart, m_tables->tabBar()};
    for (int tab = 0; tab < m_tables->count(); ++tab)
        order += m_tables->widget(tab);
    order.removeIf(
        [](const QWidget *widget) { return !widget || widget->focusPolicy() == Qt::NoFocus; });
    for (qsizetype i = 1; i < order.size(); ++i)
        setTabOrder(order[i - 1], order[i]);
}

void AnalysisView::setControlVisible(QWidget *control, bool isVisible)
{
    control->setVisible(isVisible);
    m_controlLabels.value(control, control)->setVisible(isVisible);
}

QComboBox *AnalysisView::addChoice(const QString &title, const QString &name,
                                   const QList<Choice> &choices)
{
    auto *box = new ElidingComboBox;
    box->setObjectName(name);
    for (const Choice &choice : choices)
        box->addItem(choice.text, choice.key);
    addControl(title, box);
    m_kept.keep(name, box);
    connect(box, &QComboBox::currentIndexChanged, this, &AnalysisView::stateChanged);
    return box;
}

QComboBox *AnalysisView::addRunChoice(const QString &title, const QString &name)
{
    auto *box = new ElidingComboBox;
    box->setObjectName(name);
    // Labels can be of any length.
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMinimumWidth(12 * fontMetrics().averageCharWidth());
    box->setMaximumWidth(42 * fontMetrics().averageCharWidth());
    addControl(title, box);
    return box;
}

QLineEdit *AnalysisView::addFilter()
{
    m_filter = new QLineEdit;
    m_filter->setObjectName("filter");
    m_filter->setPlaceholderText(tr("Filter"));
    m_filter->setAccessibleName(tr("Filter"));
    m_filter->setClearButtonEnabled(true);
    connect(m_filter, &QLineEdit::textChanged, this, &AnalysisView::invalidate);
    addControl({}, m_filter);
    m_kept.keep("filter", m_filter);
    return m_filter;
}

DataTable *AnalysisView::createTable(TableModel *model)
{
    auto *table = new DataTable(model);
    table->addAction(tr("Export Table…"), this, [this, model] { exportTable(*model); });
    connect(table, &DataTable::rowsPicked, this, [this, table] { publishPick(table); });
    connect(model, &TableModel::layoutChanged, this, &AnalysisView::stateChanged);
    return table;
}

DataTable *AnalysisView::addTable(TableModel *model, const QString &title, const QString &name)
{
    DataTable *table = createTable(model);
    table->setObjectName(name);
    table->setAccessibleName(title);
    m_tables->addTab(table, title);
    setTableTab(table, true);
    orderTabs();
    return table;
}

void AnalysisView::setTableTab(DataTable *table, bool isShown, const QString &title)
{
    const int index = m_tables->indexOf(table);
    m_tables->setTabVisible(index, isShown);
    if (!title.isEmpty())
        m_tables->setTabText(index, title);
    int shown = 0;
    for (int tab = 0; tab < m_tables->count(); ++tab)
        shown += m_tables->isTabVisible(tab) ? 1 : 0;
    m_tables->tabBar()->setVisible(shown > 1);
}

void AnalysisView::showTable(DataTable *table)
{
    m_tables->setCurrentWidget(table);
}

void AnalysisView::setTableControls(DataTable *table, QWidget *controls)
{
    m_tables->setCornerWidget(controls);
    controls->setEnabled(false);
    connect(m_tables, &QTabWidget::currentChanged, controls,
            [=, this] { controls->setEnabled(this->table() == table); });
}

DataTable *AnalysisView::addTotalsTable(TableModel *model)
{
    m_totals = createTable(model);
    m_totals->setObjectName("totals");
    m_totals->setAccessibleName(tr("Totals"));
    auto *column = static_cast<QVBoxLayout *>(layout());
    column->insertWidget(column->indexOf(m_splitter), m_totals);
    m_exportMenu->addAction(tr("Export Totals…"), this, [this, model] { exportTable(*model); });
    return m_totals;
}

void AnalysisView::publishPick(const DataTable *table)
{
    // A selection lies in one run, so the first row's run wins.
    LayerSet picked;
    const QList<int> rows = table->pickedRows();
    for (const int row : rows) {
        const LayerSet own = table->tableModel()->layersOf(row);
        if (picked.run == RunId::None)
            picked.run = own.run;
        if (own.run == picked.run)
            picked.layers += own.layers;
    }
    if (rows.isEmpty() && m_selection->run())
        picked.run = m_selection->run()->id;
    const QScopedValueRollback picking(m_pickingTable, table);
    m_selection->select(picked);
}

void AnalysisView::showSelection()
{
    const RunView *run = m_selection->run();
    if (!run || m_isStale || !isVisible())
        return;
    const auto rowsIn = [&](const TableModel &model) {
        return model.rowsOf(*run, m_selection->layers());
    };
    for (int tab = 0; tab < m_tables->count(); ++tab) {
        auto *table = static_cast<DataTable *>(m_tables->widget(tab));
        if (table != m_pickingTable)
            table->setPickedRows(rowsIn(*table->tableModel()));
    }
    m_chart->setSelection(rowsIn(chartModel()), {run->id, m_selection->layers()});
}

void AnalysisView::exportChart()
{
    m_page.zoom = m_chart->plot().zoom();
    ExportDialog dialog(m_chart->plot().spec(), m_page, objectName(), m_workspace->inputPaths(),
                        this);
    if (dialog.exec() != QDialog::Accepted)
        return;
    m_page = dialog.page();
    emit stateChanged();
}

void AnalysisView::copyChart()
{
    m_page.zoom = m_chart->plot().zoom();
    QApplication::clipboard()->setImage(chartImage(m_chart->plot().spec(), m_page));
}

void AnalysisView::exportTable(const TableModel &model)
{
    const auto content = [&](const QString &suffix) {
        return suffix == u"json" ? toJson(model.toRecord()) : toCsv(model, allColumns(model));
    };
    saveAs(this, objectName(), {{tr("CSV table"), "csv"}, {tr("JSON"), "json"}}, content,
           m_workspace->inputPaths());
}

} // namespace Layerscope
