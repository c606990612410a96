#pragma once

#include "analysisview.h"
#include "diffmodel.h"

namespace Layerscope {

// What did my change make slower? Two runs of a network, layer by layer.
class DiffView : public AnalysisView
{
    Q_OBJECT

public:
    DiffView(Workspace *workspace, Selection *selection, QWidget *parent = nullptr);
    void pinChoices() override;

protected:
    void refresh() override;
    ChartSpec makeChart() const override;
    const TableModel &chartModel() const override { return *m_model; }

private:
    DiffModel *m_model;
    QComboBox *m_old;
    QComboBox *m_new;
    std::pair<RunId, RunId> m_chosen{RunId::None, RunId::None};
};

} // namespace Layerscope
