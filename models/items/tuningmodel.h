#pragma once

#include "tablemodel.h"
#include "textfilter.h"
#include "tuning.h"

namespace Layerscope {

// A row for each tuned workload, with how soon it came close to its best.
class TuningModel : public TableModel
{
    Q_OBJECT

public:
    struct Row
    {
        int run = 0;
        int layer = 0;
        TuningProgress progress;
    };

    using TableModel::TableModel;

    void setRuns(const RunViews &runs, const TextFilter &filter = {});
    const RunViews &runs() const { return m_runs; }
    const RunView &runOf(int row) const { return m_runs[m_rows[row].run]; }
    const Layer &layerOf(int row) const { return runOf(row).layers()[m_rows[row].layer]; }
    const TuningProgress &progress(int row) const { return m_rows[row].progress; }

    LayerSet layersOf(int row) const override;
    QList<int> rowsOf(const RunView &run, const QList<int> &layers) const override;

protected:
    Record content() const override;

private:
    QList<Column> makeColumns() const;
    QString headline() const;

    RunViews m_runs;
    std::vector<Row> m_rows;
};

// A row for each cause of failed trials.
class FailuresModel : public TableModel
{
    Q_OBJECT

public:
    using TableModel::TableModel;
    void setRuns(const RunViews &runs);
};

// Two tuning configurations side by side, with the knobs that differ in bold.
class KnobsModel : public TableModel
{
    Q_OBJECT

public:
    using TableModel::TableModel;
    void setKnobs(const QList<Knob> &knobs, const QString &firstTitle, const QString &secondTitle);
};

} // namespace Layerscope
