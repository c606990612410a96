#include "compareview.h"

#include "comparecharts.h"
#include "runchooser.h"

#include <QCheckBox>
#include <QLineEdit>

namespace Layerscope {

CompareView::CompareView(Workspace *workspace, Selection *selection, QWidget *parent)
    : AnalysisView(workspace, selection, parent)
    , m_model(new CompareModel(this))
    , m_standings(new StandingsModel(this))
    , m_baseline(addRunChoice(tr("&Baseline"), "baseline"))
    , m_style(addChoice(tr("&Chart"), "chart", {{"bars", tr("Bars")}, {"scatter", tr("Scatter")}}))
    , m_other(addRunChoice(tr("&of"), "other"))
    , m_takesAll(new QCheckBox(tr("&All ticked runs")))
{
    setObjectName("compare");
    m_takesAll->setObjectName("takesAll");
    m_takesAll->setToolTip(tr("Also show runs that cannot be ranked against the others"));
    addControl({}, m_takesAll);
    kept().keep("all", m_takesAll);
    kept().keep("other", &m_chosenOther);
    m_filterText = addFilter();
    addTotalsTable(m_standings);
    addTable(m_model, tr("Workloads"));

    connect(workspace, &Workspace::changed, this, &CompareView::invalidate);
    connect(m_takesAll, &QCheckBox::toggled, this, &CompareView::invalidate);
    connect(m_style, &QComboBox::currentIndexChanged, this, &CompareView::invalidate);
    connect(m_other, &QComboBox::currentIndexChanged, this, [this] {
        m_chosenOther = chosenRun(m_other);
        invalidate();
    });
    connect(m_model, &CompareModel::layoutChanged, this, &CompareView::updateChart);
    connect(m_baseline, &QComboBox::currentIndexChanged, this,
            [this, workspace] { workspace->setBaseline(chosenRun(m_baseline)); });
}

void CompareView::refresh()
{
    RunViews ticked = workspace()->tickedRuns();
    m_model->setQuery({ticked, workspace()->baseline(), m_takesAll->isChecked(),
                       TextFilter(m_filterText->text())});
    const Comparison &comparison = m_model->comparison();
    m_standings->setComparison(comparison, m_model->caption());

    RunViews others = comparison.runs;
    const RunId baseline =
        others.isEmpty() ? workspace()->baseline() : others.takeAt(comparison.baseline).id;
    ticked.removeIf([](const RunView &run) { return !run.hasTimes(); });
    listRuns(m_baseline, ticked, baseline);
    listRuns(m_other, others, m_chosenOther);
    setControlVisible(m_other, m_style->currentIndex() == Scatter && others.size() > 1);
}

ChartSpec CompareView::makeChart() const
{
    return m_style->currentIndex() == Bars ? compareBarsChart(*m_model)
                                           : compareScatterChart(*m_model, chosenRun(m_other));
}

} // namespace Layerscope
