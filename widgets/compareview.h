#pragma once

#include "analysisview.h"
#include "comparemodel.h"
#include "standingsmodel.h"

class QCheckBox;

namespace Layerscope {

// Which device is faster? The ticked runs, on the workloads that they share.
class CompareView : public AnalysisView
{
    Q_OBJECT

public:
    CompareView(Workspace *workspace, Selection *selection, QWidget *parent = nullptr);
    std::optional<Findings> ownFindings() const override
    {
        return findingsOf(m_model->comparison());
    }

protected:
    void refresh() override;
    ChartSpec makeChart() const override;
    const TableModel &chartModel() const override { return *m_model; }

private:
    enum Style { Bars, Scatter };

    CompareModel *m_model;
    StandingsModel *m_standings;
    QComboBox *m_baseline;
    QComboBox *m_style;
    QComboBox *m_other;
    RunId m_chosenOther = RunId::None;
    QCheckBox *m_takesAll;
    QLineEdit *m_filterText = nullptr;
};

} // namespace Layerscope
