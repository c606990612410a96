#include "exportmenu.h"

#include "answertables.h"
#include "chartview.h"
#include "datatable.h"
#include "exportdialog.h"
#include "preferences.h"
#include "saveas.h"
#include "tablewriter.h"

#include <QApplication>
#include <QClipboard>

namespace Layerscope {

constexpr char pageKey[] = "export/page";

ExportMenu::ExportMenu(QString baseName, ChartView *chart, const AnswerTables *tables,
                       const Workspace *workspace, QWidget *parent)
    : QMenu(parent)
    , m_baseName(std::move(baseName))
    , m_chart(chart)
    , m_tables(tables)
    , m_workspace(workspace)
{
    m_chartActions +=
        addAction(tr("Export Chart…"), QKeySequence(tr("Ctrl+E")), this, &ExportMenu::exportChart);
    m_chartActions += addAction(tr("Copy Chart"), QKeySequence(tr("Ctrl+Shift+C")), this, [this] {
        QApplication::clipboard()->setImage(chartImage(m_chart->spec(), zoomedPage()));
        confirm(this, tr("Copied the chart"));
    });
    chart->addActions(m_chartActions);
    addAction(tr("Export Table…"), QKeySequence(tr("Ctrl+Shift+E")), this,
              [this] { exportTable(m_tables->front()->tableModel()); });
    connect(tables, &AnswerTables::exportRequested, this,
            [this](const DataTable *table) { exportTable(table->tableModel()); });
    updateActions();
}

void ExportMenu::updateActions()
{
    for (QAction *action : std::as_const(m_chartActions))
        action->setEnabled(!m_chart->spec().isEmpty());
}

ChartPage ExportMenu::zoomedPage() const
{
    ChartPage page = ChartPage::fromState(
        m_pageState.isEmpty() ? Preferences().value(pageKey).toMap() : m_pageState);
    page.zoom = m_chart->zoom();
    return page;
}

void ExportMenu::exportChart()
{
    ExportDialog dialog(m_chart->spec(), zoomedPage(), m_baseName, m_workspace->inputPaths(),
                        parentWidget());
    dialog.exec();
    m_pageState = dialog.page().state();
    Preferences().setValue(pageKey, m_pageState);
    emit pageChanged();
}

void ExportMenu::exportTable(const std::shared_ptr<const TableModel> &model)
{
    const auto content = [&](const QString &suffix) {
        return suffix == u"json" ? toJson(model->toRecord()) : toCsv(*model, allColumns(*model));
    };
    saveAs(parentWidget(), m_baseName, {{tr("CSV table"), "csv"}, {tr("JSON"), "json"}}, content,
           m_workspace->inputPaths());
}

} // namespace Layerscope
