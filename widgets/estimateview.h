#pragma once

#include "analysisview.h"
#include "estimatemodel.h"

namespace Layerscope {

// How long would my network take there? One network on the devices of the ticked catalogs.
class EstimateView : public AnalysisView
{
    Q_OBJECT

public:
    EstimateView(Workspace *workspace, Selection *selection, QWidget *parent = nullptr);
    void pinChoices() override;

protected:
    void refresh() override;
    ChartSpec makeChart() const override;
    const TableModel &chartModel() const override { return *m_model; }

private:
    EstimateModel *m_model;
    EstimateModel *m_uncovered;
    EstimateTotalsModel *m_totals;
    QComboBox *m_network;
    DataTable *m_uncoveredTable = nullptr;
    RunId m_chosen = RunId::None; // Until the user picks one, the best covered network is shown.
};

} // namespace Layerscope
