#pragma once

#include "chartexport.h"
#include "findings.h"
#include "keptstate.h"
#include "selection.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QLineEdit;
class QMenu;
class QPushButton;
class QSettings;
class QSplitter;
class QTabWidget;

namespace Layerscope {

class CaptionBar;
class ChartWidget;
class DataTable;

// What the views share: controls, a caption, a chart above tables, exports, and the link to the
// selection. A view works only while it is visible, and once however many things changed.
class AnalysisView : public QWidget
{
    Q_OBJECT

public:
    ChartWidget *chart() const { return m_chart; }
    // The table that is in front.
    DataTable *table() const;
    QMenu *exportMenu() const { return m_exportMenu; }
    void focusFilter();
    void prependControl(QWidget *control);
    // For a view that is about something other than the current run.
    virtual std::optional<Findings> ownFindings() const { return std::nullopt; }

    // Takes the runs that the view picked by itself as chosen by the user.
    virtual void pinChoices() {}
    // What a workspace keeps of the view.
    QVariantMap state() const;
    void restoreState(const QVariantMap &state);
    // What is remembered from one launch to the next.
    void saveLayout(QSettings &settings) const;
    void restoreLayout(const QSettings &settings);

signals:
    void refreshed();
    void stateChanged();

protected:
    AnalysisView(Workspace *workspace, Selection *selection, QWidget *parent);

    // Brings the models up to date.
    virtual void refresh() = 0;
    virtual ChartSpec makeChart() const = 0;
    // The model whose rows the chart's points name, and whose caption the view shows.
    virtual const TableModel &chartModel() const = 0;

    void invalidate();
    void updateChart();
    void showEvent(QShowEvent *event) override;

    void addControl(const QString &title, QWidget *control);
    void setControlVisible(QWidget *control, bool isVisible);
    // These are kept in the state, a choice under its name and as the key of its item.
    struct Choice
    {
        QString key;
        QString text;
    };
    QComboBox *addChoice(const QString &title, const QString &name, const QList<Choice> &choices);
    QLineEdit *addFilter();
    KeptState &kept() { return m_kept; }
    QComboBox *addRunChoice(const QString &title, const QString &name);
    // Tables get tabs once several are shown.
    DataTable *addTable(TableModel *model, const QString &title, const QString &name = "main");
    void setTableTab(DataTable *table, bool isShown, const QString &title = {});
    void showTable(DataTable *table);
    // Controls that stand beside the tabs, and work while this table is in front.
    void setTableControls(DataTable *table, QWidget *controls);
    // A short table that stays in view above the chart.
    DataTable *addTotalsTable(TableModel *model);

    Workspace *workspace() const { return m_workspace; }
    Selection *selection() const { return m_selection; }

private:
    void catchUp();
    void orderTabs();
    DataTable *createTable(TableModel *model);
    void publishPick(const DataTable *table);
    void showSelection();
    void exportChart();
    void copyChart();
    void exportTable(const TableModel &model);

    Workspace *m_workspace;
    Selection *m_selection;
    QHBoxLayout *m_controls;
    CaptionBar *m_caption;
    QSplitter *m_splitter;
    ChartWidget *m_chart;
    QTabWidget *m_tables;
    DataTable *m_totals = nullptr;
    QLineEdit *m_filter = nullptr;
    QMenu *m_exportMenu;
    QPushButton *m_exportButton;
    QList<QAction *> m_chartActions;
    QHash<QWidget *, QWidget *> m_controlLabels;
    const DataTable *m_pickingTable = nullptr;
    ChartPage m_page; // Of the last export.
    KeptState m_kept;
    QVariantMap m_shownValues;
    QTimer m_refreshTimer;
    bool m_isStale = true;
};

} // namespace Layerscope
