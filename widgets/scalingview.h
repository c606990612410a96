#pragma once

#include "analysisview.h"
#include "scalingmodel.h"
#include "superlinearmodel.h"

class QDoubleSpinBox;

namespace Layerscope {

// Which batch size should I run? The scaling series among the ticked runs.
class ScalingView : public AnalysisView
{
    Q_OBJECT

public:
    ScalingView(Workspace *workspace, Selection *selection, QWidget *parent = nullptr);
    std::optional<double> budgetS() const;

protected:
    void refresh() override;
    ChartSpec makeChart() const override;
    const TableModel &chartModel() const override { return *m_model; }

private:
    enum Scope { WholeRun, ByType, SelectedLayers };

    void followSelection();

    ScalingModel *m_model;
    SuperlinearModel *m_superlinear;
    QComboBox *m_metric;
    QComboBox *m_scope;
    QDoubleSpinBox *m_budget;
    DataTable *m_superlinearTable = nullptr;
};

} // namespace Layerscope
