#pragma once

#include "analysisview.h"
#include "rooflinemodel.h"

namespace Layerscope {

// How far is each layer from the hardware's limit?
class RooflineView : public AnalysisView
{
    Q_OBJECT

public:
    RooflineView(Workspace *workspace, Selection *selection, QWidget *parent = nullptr);

protected:
    void refresh() override;
    ChartSpec makeChart() const override;
    const TableModel &chartModel() const override { return *m_model; }

private:
    RooflineModel *m_model;
    QComboBox *m_run;
    QComboBox *m_scope;
};

} // namespace Layerscope
