#pragma once

#include "answer.h"
#include "selection.h"

#include <QTabWidget>

namespace Layerscope {

class DataTable;

// The tables of a view's answer, as tabs, linked to the selection. A table stays when its answer is
// replaced, and with it what the user did to it.
class AnswerTables : public QTabWidget
{
    Q_OBJECT

public:
    explicit AnswerTables(Selection *selection, QWidget *parent = nullptr);

    DataTable *front() const;

    // After a mere change of the selection, tables that do not follow it are left alone, since the
    // user may be in the middle of selecting rows in them.
    void showAnswer(const Answer &answer, bool hasOnlySelectionChanged);
    void showSelection();
    // Brings it to the front, if it has a tab.
    void showTable(const QString &name);
    // To the context menu of every table.
    void addRowAction(QAction *action);

    // By the table's name: its chosen columns and its order, as a workspace keeps them.
    QVariantMap state() const { return m_state; }
    // Columns stay as they are where the state says nothing of them.
    void restoreState(const QVariantMap &state);

signals:
    void sorted();
    void activated(); // A row that stands for something was double-clicked.
    void stateChanged();

    void exportRequested(const Layerscope::DataTable *table);

private:
    DataTable *createTable(const QString &name);
    DataTable *tableNamed(const QString &name);
    void remember(const DataTable *table, const QVariantMap &values);
    void publishPick(const DataTable *table);

    Selection *m_selection;
    QMap<QString, DataTable *> m_tables;
    QVariantMap m_state;
    QList<QAction *> m_rowActions;

    const DataTable *m_pickingTable = nullptr;
    QString m_frontOfAnswer = "main";
};

} // namespace Layerscope
