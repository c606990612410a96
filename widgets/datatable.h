#pragma once

#include "tablemodel.h"

#include <QTreeView>

namespace Layerscope {

// Shows a TableModel, with sorting, a choice of columns, and copying.
class DataTable : public QTreeView
{
    Q_OBJECT

public:
    explicit DataTable(TableModel *model, QWidget *parent = nullptr);

    TableModel *tableModel() const { return m_model; }
    QList<int> pickedRows() const;
    // Does not emit rowsPicked().
    void setPickedRows(const QList<int> &rows);
    void setColumnShown(const QString &key, bool isShown);
    // Whether to show each column that the user has turned on or off, by its key.
    QVariantMap chosenColumns() const { return m_chosenColumns; }
    void setChosenColumns(const QVariantMap &columns);
    // The height that shows every row of a short table.
    int heightOfAllRows() const;

signals:
    void rowsPicked();

protected:
    void resizeEvent(QResizeEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void selectionChanged(const QItemSelection &selected,
                          const QItemSelection &deselected) override;

private:
    void adoptColumns();
    void measureColumns();
    void fitColumns();
    void sortByClick(int column);
    void showColumnMenu(QPoint position);
    void copy() const;

    TableModel *m_model;
    QVariantMap m_chosenColumns; // By key, so that a choice outlasts a reset.
    QList<int> m_naturalWidths;
    bool m_hasUserWidths = false;
    bool m_isAdjusting = false;
};

} // namespace Layerscope
