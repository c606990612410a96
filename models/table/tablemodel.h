#pragma once

#include "column.h"
#include "record.h"
#include "runview.h"

#include <QAbstractItemModel>

namespace Layerscope {

// What stands around a table or chart, on screen and in every export.
struct Caption
{
    QString title;
    QString headline; // The answer in one sentence, or what the view lacks.
    QStringList notices;
    QStringList sources;
};

// Wraps text so that Qt cannot take it for markup.
QString plainToolTip(const QString &text);

// The base of every view's model: a table or tree of rows under Column definitions. A model is
// made for one result, on any thread, and afterwards only the order of its rows changes.
//
// A "row" outside the Qt interface is the subclass's own number for it, which sorting leaves alone.
// The model sorts a permutation itself, so that commands and exports get the order without a proxy.
class TableModel : public QAbstractItemModel
{
    Q_OBJECT

public:
    enum DataRole {
        ValueRole = Qt::UserRole,
        BarRole, // From 0 to 1, against the largest value of the column.
        EmphasisRole,
    };

    using QObject::parent;

    const Caption &caption() const { return m_caption; }
    const QList<Column> &columns() const { return m_columns; }
    // -1 if there is none.
    int columnOf(const QString &key) const;
    Cell cell(int row, const QString &key) const;
    bool isShownByDefault(int column) const;
    int sortColumn() const { return columnOf(m_sortKey.isEmpty() ? m_largestFirstKey : m_sortKey); }
    Qt::SortOrder sortOrder() const
    {
        return m_sortKey.isEmpty() ? Qt::DescendingOrder : m_sortOrder;
    }

    // The column that sort() was last called for; empty in the subclass's order.
    const QString &sortKey() const { return m_sortKey; }
    // Works out now what a view's first paint needs, so that the window's thread need not.
    void prepare() const;

    static int rowOf(const QModelIndex &index) { return int(index.internalId()); }
    QModelIndex indexOfRow(int row, int column = 0) const;
    // Depth first. Rows that only spell out the members of a group would count them twice.
    QList<int> orderedRows(bool withMembers = false) const;
    bool isTree() const { return !m_parents.empty(); }

    // These link the table to the selection.
    virtual LayerSet layersOf(int row) const;
    virtual QList<int> rowsOf(const RunView &run, const QList<int> &layers) const;
    // Those that stand for just that pick, or else those of its layers.
    virtual QList<int> rowsOfPick(const RunView &run, const LayerSet &pick) const
    {
        return rowsOf(run, pick.layers);
    }

    // The whole answer, as --json prints it.
    Record toRecord() const;
    Record rowRecord(int row) const;
    QVariantList rowRecords() const;

    QModelIndex index(int position, int column, const QModelIndex &parent = {}) const override;
    Qt::ItemFlags flags(const QModelIndex &index) const override;
    QModelIndex parent(const QModelIndex &child) const override;
    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant data(const QModelIndex &index, int role = Qt::DisplayRole) const override;
    QVariant headerData(int section, Qt::Orientation orientation,
                        int role = Qt::DisplayRole) const override;
    // Unknown values come last in either order. Column -1 restores the subclass's order.
    void sort(int column, Qt::SortOrder order = Qt::AscendingOrder) override;

protected:
    struct Table
    {
        Caption caption;
        QList<Column> columns;
        int rows = 0;
        std::vector<int> parents; // For a tree: each row's parent, or -1.
        QString largestFirstKey; // The column to sort by until sort() is called, if any.
    };

    // Called once, by the subclass's constructor.
    void setTable(Table table);
    // For rowsOf(): those of the first `count` rows whose layers include one of `layers`.
    static QList<int> rowsWithLayers(int count, const QList<int> &layers,
                                     const std::function<QList<int>(int row)> &layersOfRow);
    // Row -1 stands for the top level.
    const std::vector<int> &childrenOf(int row) const
    {
        return row + 1 < std::ssize(m_children) ? m_children[row + 1] : m_noChildren;
    }
    virtual bool isMemberRow(int row) const;
    // A row that only folds others away in the window. Text and files list those instead.
    virtual bool isFoldRow(int row) const;
    // The part of toRecord() that differs between models.
    virtual Record content() const;

private:
    void arrange();
    int parentOf(int row) const { return isTree() ? m_parents[row] : -1; }
    bool hasValues(const Column &column) const;
    double largestValue(int column) const;

    Caption m_caption;
    QList<Column> m_columns;
    int m_rows = 0;
    std::vector<int> m_parents;
    std::vector<std::vector<int>> m_children; // The top level first, then by parent row.
    const std::vector<int> m_noChildren;
    std::vector<int> m_positions; // Of each row among its siblings.
    QString m_largestFirstKey;
    QString m_sortKey;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
    mutable QHash<int, double> m_largestValues; // By column, as is the next.
    mutable QHash<int, bool> m_filledColumns;
};

} // namespace Layerscope
