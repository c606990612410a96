#pragma once

#include "chartexport.h"

#include <QMenu>

namespace Layerscope {

class AnswerTables;
class ChartView;
class Workspace;

// Saves and copies what a view shows, and remembers how its chart was last exported.
class ExportMenu : public QMenu
{
    Q_OBJECT

public:
    // `baseName` is what the files are called unless the user says otherwise.
    ExportMenu(QString baseName, ChartView *chart, const AnswerTables *tables,
               const Workspace *workspace, QWidget *parent);

    // Offers only what there is to export.
    void updateActions();
    // Empty until the user has set the page in this view; the last one set in any view then serves.
    const QVariantMap &pageState() const { return m_pageState; }
    void setPageState(const QVariantMap &state) { m_pageState = state; }

signals:
    void pageChanged();

private:
    ChartPage zoomedPage() const;
    void exportChart();
    // It shares the model, which a file that is read again may replace while the dialog is open.
    void exportTable(const std::shared_ptr<const TableModel> &model);

    QString m_baseName;
    const ChartView *m_chart;
    const AnswerTables *m_tables;
    const Workspace *m_workspace;
    QList<QAction *> m_chartActions;
    QVariantMap m_pageState;
};

} // namespace Layerscope
