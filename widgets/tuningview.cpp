#include "tuningview.h"

#include "chartwidget.h"
#include "datatable.h"
#include "knobspanel.h"
#include "tuningchart.h"

#include <QComboBox>
#include <QLineEdit>

namespace Layerscope {

TuningView::TuningView(Workspace *workspace, Selection *selection, QWidget *parent)
    : AnalysisView(workspace, selection, parent)
    , m_model(new TuningModel(this))
    , m_failures(new FailuresModel(this))
    , m_knobs(new KnobsModel(this))
    , m_knobsPanel(new KnobsPanel(m_knobs))
    , m_axis(addChoice(tr("&Against"), "against",
                       {{"trials", tr("Trial number")}, {"time", tr("Tuning time")}}))
    , m_filterText(addFilter())
{
    setObjectName("tuning");
    addTable(m_model, tr("Workloads"));
    addTable(m_failures, tr("Failures"), "failures");
    DataTable *knobs = addTable(m_knobs, tr("Knobs"), "knobs");
    setTableControls(knobs, m_knobsPanel);

    connect(workspace, &Workspace::changed, this, &TuningView::invalidate);
    connect(m_axis, &QComboBox::currentIndexChanged, this, &TuningView::updateChart);
    connect(selection, &Selection::changed, this, [this] {
        if (!isVisible())
            invalidate();
        else if (followSelection())
            updateChart();
    });
    connect(chart(), &ChartWidget::cloudPicked, this, [this, knobs](qint64 trial) {
        m_knobsPanel->showTrialAsSecond(trial);
        showTable(knobs);
    });
}

void TuningView::refresh()
{
    m_model->setRuns(workspace()->tickedRuns(), TextFilter(m_filterText->text()));
    m_failures->setRuns(m_model->runs());
    m_row = -1;
    followSelection();
}

bool TuningView::followSelection()
{
    if (m_model->rowCount() == 0)
        return false;
    const RunView *run = selection()->run();
    const int fallback = m_row < 0 ? TableModel::rowOf(m_model->index(0, 0)) : m_row;
    const int row =
        run ? m_model->rowsOf(*run, selection()->layers()).value(0, fallback) : fallback;
    if (std::exchange(m_row, row) == row)
        return false;
    m_knobsPanel->setWorkload(m_model->runOf(row), m_model->layersOf(row).layers.first(),
                              m_model->runs());
    return true;
}

ChartSpec TuningView::makeChart() const
{
    return tuningChart(*m_model, m_row, TuningAxis(m_axis->currentIndex()));
}

} // namespace Layerscope
