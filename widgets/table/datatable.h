#pragma once

#include "tablemodel.h"

#include <QTreeView>

namespace Layerscope {

// Shows a TableModel, with sorting, a choice of columns, and copying. What the user does to columns
// and groups is remembered by their keys and names, so it outlasts the model.
class DataTable : public QTreeView
{
    Q_OBJECT

public:
    explicit DataTable(QWidget *parent = nullptr);

    std::shared_ptr<TableModel> tableModel() const { return m_model; }
    void setTableModel(std::shared_ptr<TableModel> model);
    QList<int> pickedRows() const;
    // Does not emit rowsPicked().
    void setPickedRows(const QList<int> &rows);
    void setColumnShown(const QString &key, bool isShown);
    // Whether to show each column that the user has turned on or off, by its key.
    QVariantMap chosenColumns() const { return m_chosenColumns; }
    void setChosenColumns(const QVariantMap &columns);

signals:
    void rowsPicked();
    void sorted();
    void columnsChosen();

protected:
    void resizeEvent(QResizeEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void selectionChanged(const QItemSelection &selected,
                          const QItemSelection &deselected) override;

private:
    QString pathOf(const QModelIndex &group) const;
    void unfoldRemembered(const QModelIndex &parent);
    void rememberColumnOrder();
    void restoreColumnOrder();
    void adoptColumns();
    void measureColumns();
    void fitColumns();
    void sortByClick(int column);
    void showColumnMenu(QPoint position);
    void copy() const;

    std::shared_ptr<TableModel> m_model;
    QVariantMap m_chosenColumns;
    QHash<QString, int> m_draggedWidths;
    QStringList m_columnOrder; // Empty until the user moves one.
    QSet<QString> m_unfolded;
    QList<int> m_naturalWidths;
    bool m_isAdjusting = false;
};

} // namespace Layerscope
