#pragma once

#include "scalingresult.h"
#include "tablemodel.h"

namespace Layerscope {

// Time against batch size: a row for each batch of each series.
class ScalingModel : public TableModel
{
    Q_OBJECT

public:
    using Line = ScalingResult::Line;

    // `notices` come before the result's own.
    explicit ScalingModel(ScalingResult result, const QStringList &notices = {});

    const ScalingResult &result() const { return m_result; }
    // The answer for one series: its best batch and its fit.
    QString describe(const Line &line) const;
    // Its label, without the parts that all the series have.
    QString nameOf(const Line &line) const;
    bool countsTokens() const;
    // For a line that has memory.
    static QString describeMemory(const Line &line);

    LayerSet layersOf(int row) const override;
    QList<int> rowsOf(const RunView &run, const QList<int> &layers) const override;

protected:
    Record content() const override;

private:
    QList<Column> makeColumns() const;
    QList<Column> trendColumns(bool ofSteps) const;
    Caption makeCaption() const;
    QString describeLatency() const;
    QString describeSeveral() const;
    QString whatIsMissing() const;
    const Line &lineOf(int row) const { return m_result.lines[m_rows[row].first]; }
    const ScalingPoint &pointOf(int row) const { return lineOf(row).curve[m_rows[row].second]; }

    const ScalingResult m_result;
    QList<std::pair<qsizetype, qsizetype>> m_rows; // Line and point.
    QStringList m_names; // Of the lines.
};

} // namespace Layerscope
