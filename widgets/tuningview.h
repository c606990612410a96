#pragma once

#include "analysisview.h"
#include "tuningmodel.h"

namespace Layerscope {

class KnobsPanel;

// Where would more tuning pay? The ticked tuning logs, and the trials of the selected workload.
class TuningView : public AnalysisView
{
    Q_OBJECT

public:
    TuningView(Workspace *workspace, Selection *selection, QWidget *parent = nullptr);

protected:
    void refresh() override;
    ChartSpec makeChart() const override;
    const TableModel &chartModel() const override { return *m_model; }

private:
    bool followSelection();

    TuningModel *m_model;
    FailuresModel *m_failures;
    KnobsModel *m_knobs;
    KnobsPanel *m_knobsPanel;
    QComboBox *m_axis;
    QLineEdit *m_filterText;
    int m_row = -1; // The workload in the chart.
};

} // namespace Layerscope
