#pragma once

#include "grouping.h"
#include "tablemodel.h"
#include "textfilter.h"

namespace Layerscope {

// The layers of one or more runs, singly or in groups. A group's row has its layers beneath it.
class LayerModel : public TableModel
{
    Q_OBJECT

public:
    struct Query
    {
        RunViews runs;
        GroupBy groupBy = GroupBy::None;
        TextFilter filter;
        bool putsLargestFirst = false; // Else rows are in the file's order.
    };

    using TableModel::TableModel;

    void setQuery(const Query &query);
    const Query &query() const { return m_query; }

    // Those that the filter lets through.
    QList<int> acceptedLayers(const RunView &run) const;
    // The column that the view leads with: time, or FLOPs or parameters where there is none.
    QString leadingKey() const { return m_leadingKey; }
    // The layers or outermost groups that have a value in that column, largest first.
    QList<int> leadingRows(qsizetype most) const;

    LayerSet layersOf(int row) const override;
    QList<int> rowsOf(const RunView &run, const QList<int> &layers) const override;

protected:
    bool isMemberRow(int row) const override;
    Record content() const override;

private:
    struct Row
    {
        int run = 0;
        int layer = -1; // Or, for a group, its first direct member if it has any.
        int group = -1; // -1 for a single layer.
    };

    // Kept while only the filter or the grouping changes, as a million layers take long to visit.
    struct RunFacts
    {
        explicit RunFacts(const RunView &view);

        std::shared_ptr<const Run> run;
        std::vector<std::optional<double>> times; // Of each layer.
        std::optional<double> totalS;
        bool hasInclusiveTimes = false;
        bool namesSayTheirTypes = false;
        QStringList notices;
    };

    Table build();
    void addRows(int run, std::vector<int> &parents);
    void collectLayers(int row, QList<int> &layers) const;
    QList<int> rowsOfLayers(const QList<int> &layers) const;
    QString chooseLeadingKey() const;
    Caption makeCaption() const;
    QString headline() const;

    const RunView &runOf(int row) const { return m_query.runs[m_rows[row].run]; }
    const Group *groupOf(int row) const;
    const Layer *singleLayer(int row) const;
    // A layer that has the row's workload, if it has just one.
    const Layer *workloadLayer(int row) const;
    Figures ownFigures(int row) const;
    Figures inclusiveFigures(int row) const;
    std::optional<double> ownTime(int row) const;
    std::optional<double> inclusiveTime(int row) const;
    std::optional<double> leadingValue(int row) const;
    const QString &nameOf(int row) const;

    // In layercolumns.cpp.
    QList<Column> identityColumns() const;
    QList<Column> timeColumns() const;
    QList<Column> costColumns() const;
    QList<Column> workloadColumns() const;
    QList<Column> runColumns() const;

    Query m_query;
    std::vector<Row> m_rows;
    std::vector<Group> m_groups;
    std::vector<RunFacts> m_facts; // One per run.
    qsizetype m_acceptedLayers = 0;
    QString m_leadingKey;
};

} // namespace Layerscope
