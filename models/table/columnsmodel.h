#pragma once

#include "tablemodel.h"

namespace Layerscope {

// A table that needs nothing but its columns. These own the rows that they read.
class ColumnsModel : public TableModel
{
    Q_OBJECT

public:
    struct Definition
    {
        Caption caption;
        QString key; // Of its rows in JSON.
        QList<Column> columns;
        qsizetype rows = 0;
        QString largestFirstKey;
        std::function<LayerSet(int row)> layersOf; // May be null, as may the next.
        std::function<Record()> furtherContent;
        std::vector<int> parents; // For a tree: each row's parent, or -1.
        bool followsLayers = true; // Whether picking a layer elsewhere picks its rows.
    };

    explicit ColumnsModel(Definition definition);

    LayerSet layersOf(int row) const override;
    QList<int> rowsOfPick(const RunView &run, const LayerSet &pick) const override;
    Record content() const override;

private:
    const Definition m_definition;
};

// Rows that several columns share. Calling it gives one.
template<typename Row>
class SharedRows
{
public:
    explicit SharedRows(std::vector<Row> rows)
        : m_rows(std::make_shared<const std::vector<Row>>(std::move(rows)))
    {}

    const Row &operator()(int row) const { return (*m_rows)[row]; }
    const std::vector<Row> &all() const { return *m_rows; }
    qsizetype size() const { return std::ssize(*m_rows); }
    // The cells of a column, from a member of Row or a function of one.
    template<typename Get>
    std::function<Cell(int)> cells(Get get) const
    {
        return [rows = m_rows, get = std::move(get)](int row) {
            return Cell(std::invoke(get, (*rows)[row]));
        };
    }

private:
    std::shared_ptr<const std::vector<Row>> m_rows;
};

} // namespace Layerscope
