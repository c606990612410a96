#pragma once

#include "layerlisting.h"
#include "tablemodel.h"

namespace Layerscope {

// The layers of one or more runs, singly or in groups. A group's row has its layers beneath it.
class LayerModel : public TableModel
{
    Q_OBJECT

public:
    enum class Order { AsInFile, LargestFirst };

    explicit LayerModel(LayerListing listing, Order order = Order::AsInFile);

    const LayerListing &listing() const { return m_listing; }
    // The column that the view leads with: time, or FLOPs or parameters where there is none.
    QString leadingKey() const { return m_leadingKey; }
    // The layers or outermost groups that have a value in that column, largest first.
    QList<int> leadingRows(qsizetype most) const;
    static QString classNotice();

    LayerSet layersOf(int row) const override;
    QList<int> rowsOf(const RunView &run, const QList<int> &layers) const override;

protected:
    bool isMemberRow(int row) const override;
    Record content() const override;

private:
    void collectLayers(int row, QList<int> &layers) const;
    QList<int> rowsOfLayers(const QList<int> &layers) const;
    QString chooseLeadingKey() const;
    Caption makeCaption() const;
    QString headline() const;
    QString describeClasses() const;

    const RunView &runOf(int row) const { return m_listing.runs[m_listing.rows[row].run]; }
    const Group *groupOf(int row) const
    {
        return m_listing.rows[row].group < 0 ? nullptr
                                             : &m_listing.groups[m_listing.rows[row].group];
    }
    const Layer *singleLayer(int row) const;
    // A layer that has the row's workload, if it has just one.
    const Layer *workloadLayer(int row) const;
    Figures ownFigures(int row) const;
    Figures inclusiveFigures(int row) const;
    const std::optional<double> &ownTime(int row) const
    {
        const auto &[run, layer, group] = m_listing.rows[row];
        return group < 0 ? m_listing.runs[run].layers()[layer].timeS
                         : m_listing.groups[group].own.timeS;
    }
    std::optional<double> inclusiveTime(int row) const;
    std::optional<double> leadingValue(int row) const;
    const QString &nameOf(int row) const;

    // In layercolumns.cpp.
    QList<Column> identityColumns() const;
    QList<Column> timeColumns() const;
    QList<Column> passAndMemoryColumns() const;
    QList<Column> costColumns() const;
    QList<Column> workloadColumns() const;
    QList<Column> runColumns() const;

    const LayerListing m_listing;
    const QString m_leadingKey;
};

} // namespace Layerscope
