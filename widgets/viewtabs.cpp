#include "viewtabs.h"

#include "compareview.h"
#include "diffview.h"
#include "estimateview.h"
#include "layersview.h"
#include "report.h"
#include "rooflineview.h"
#include "scalingview.h"
#include "tuningview.h"
#include "viewstack.h"

#include <QTabBar>

namespace Layerscope {

ViewTabs::ViewTabs(Workspace *workspace, Selection *selection, QWidget *parent)
    : QTabWidget(parent)
    , m_workspace(workspace)
    , m_selection(selection)
    , m_scaling(new ScalingView(workspace, selection))
{
    setDocumentMode(true);
    tabBar()->setAccessibleName(tr("Views"));
    const auto listed = [this](AnalysisView *view) {
        connect(view, &AnalysisView::stateChanged, this, &ViewTabs::stateChanged);
        return m_views.emplace_back(view);
    };
    addTab(listed(new LayersView(workspace, selection)), tr("Layers"));
    addTab(listed(m_scaling), tr("Scaling"));
    auto *comparisons =
        new ViewStack({{tr("Devices"), listed(new CompareView(workspace, selection))},
                       {tr("Estimate"), listed(new EstimateView(workspace, selection))},
                       {tr("Diff"), listed(new DiffView(workspace, selection))}});
    addTab(comparisons, tr("Compare"));
    addTab(listed(new RooflineView(workspace, selection)), tr("Roofline"));
    addTab(listed(new TuningView(workspace, selection)), tr("Tuning"));
    connect(this, &QTabWidget::currentChanged, this, &ViewTabs::currentViewChanged);
    connect(comparisons, &ViewStack::currentChanged, this, &ViewTabs::currentViewChanged);
}

AnalysisView *ViewTabs::currentView() const
{
    const auto *stack = qobject_cast<ViewStack *>(currentWidget());
    return static_cast<AnalysisView *>(stack ? stack->currentWidget() : currentWidget());
}

void ViewTabs::showView(const QString &name)
{
    const auto found = std::ranges::find(m_views, name, &QObject::objectName);
    QWidget *page = found == m_views.end() ? m_views.first() : *found;
    if (auto *stack = qobject_cast<ViewStack *>(page->parentWidget()))
        stack->setCurrentWidget(std::exchange(page, stack));
    setCurrentWidget(page);
}

QByteArray ViewTabs::report() const
{
    return makeReport(m_workspace->tickedRuns(), m_workspace->baseline(), m_scaling->budgetS());
}

ViewState ViewTabs::state() const
{
    ViewState state{currentView()->objectName()};
    if (const RunView *run = m_selection->run())
        state.selection = SavedSelection::of(*run, m_selection->layers());
    for (const AnalysisView *view : m_views)
        state.views[view->objectName()] = view->state();
    return state;
}

void ViewTabs::pinChoices()
{
    for (AnalysisView *view : std::as_const(m_views))
        view->pinChoices();
}

void ViewTabs::restoreState(const ViewState &state)
{
    for (AnalysisView *view : std::as_const(m_views))
        view->restoreState(state.views[view->objectName()]);
    m_selection->select(state.selection.findIn(m_workspace->runs()));
    showView(state.front);
}

void ViewTabs::saveLayout(QSettings &settings) const
{
    for (const AnalysisView *view : m_views)
        view->saveLayout(settings);
}

void ViewTabs::restoreLayout(const QSettings &settings)
{
    for (AnalysisView *view : std::as_const(m_views))
        view->restoreLayout(settings);
}

} // namespace Layerscope
