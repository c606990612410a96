#pragma once

#include "analysisview.h"
#include "layermodel.h"
#include "parametersmodel.h"

namespace Layerscope {

// Where does the time go? The layers of the current run.
class LayersView : public AnalysisView
{
    Q_OBJECT

public:
    LayersView(Workspace *workspace, Selection *selection, QWidget *parent = nullptr);

protected:
    void refresh() override;
    ChartSpec makeChart() const override;
    const TableModel &chartModel() const override { return *m_model; }

private:
    LayerModel *m_model;
    ParametersModel *m_parameters;
    QComboBox *m_run;
    QComboBox *m_groupBy;
    QComboBox *m_style;
    QLineEdit *m_filterText;
    DataTable *m_parametersTable = nullptr;
};

} // namespace Layerscope
