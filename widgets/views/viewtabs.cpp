#include "viewtabs.h"

#include "viewpage.h"

#include <QPainter>
#include <QTabBar>

namespace Layerscope {
namespace {

// Draws a disabled tab as the plain heading of those that follow it.
class GroupedTabBar : public QTabBar
{
protected:
    void paintEvent(QPaintEvent *event) override
    {
        QTabBar::paintEvent(event);
        QPainter painter(this);
        painter.setPen(palette().placeholderText().color());
        for (int tab = 0; tab < count(); ++tab) {
            if (isTabEnabled(tab) || !isTabVisible(tab))
                continue;
            const QRect rect = tabRect(tab).adjusted(tab == 0 ? 0 : 1, 0, -1, -2);
            painter.fillRect(rect, palette().window());
            painter.drawText(rect.adjusted(0, 4, -6, 0), Qt::AlignRight | Qt::AlignVCenter,
                             tabText(tab));
        }
    }
};

} // namespace

ViewTabs::ViewTabs(Workspace *workspace, Selection *selection, QWidget *parent)
    : QTabWidget(parent)
    , m_workspace(workspace)
    , m_selection(selection)
{
    setTabBar(new GroupedTabBar);
    setDocumentMode(true);
    tabBar()->setExpanding(false);
    tabBar()->setAccessibleName(tr("Views"));
    for (ViewPage *page : createPages(workspace, selection)) {
        const View &view = page->view();
        if (m_pages.isEmpty() || m_pages.last()->view().takes != view.takes)
            setTabEnabled(addTab(new QWidget, view.takes == View::Takes::CurrentRun
                                                  ? tr("This run")
                                                  : tr("Across runs")),
                          false);
        addTab(m_pages.emplace_back(page), view.title);
        connect(page, &ViewPage::filesWanted, this, &ViewTabs::filesWanted);
        connect(page, &ViewPage::frontWanted, this, [this, page] { showView(page->view().name); });
        connect(page, &ViewPage::eventsWanted, this, &ViewTabs::showEvents);
        connect(page, &ViewPage::stateChanged, this, &ViewTabs::stateChanged);
        connect(page, &ViewPage::answered, this, &ViewTabs::announceFront);
    }
    setCurrentWidget(homePage());
    connect(this, &QTabWidget::currentChanged, this, &ViewTabs::announceFront);
    connect(this, &QTabWidget::currentChanged, this, &ViewTabs::showFittingTabs);
    connect(workspace, &Workspace::runsChanged, this, &ViewTabs::showFittingTabs);
}

ViewPage *ViewTabs::currentPage() const
{
    return static_cast<ViewPage *>(currentWidget());
}

ViewPage *ViewTabs::homePage() const
{
    return *std::ranges::find_if(m_pages, &View::isHome, &ViewPage::view);
}

void ViewTabs::showFittingTabs()
{
    bool hasTabs = false; // In the group so far, from its end.
    for (int tab = count() - 1; tab >= 0; --tab) {
        const auto *page = qobject_cast<ViewPage *>(widget(tab));
        const bool isShown =
            page ? tab == currentIndex() || page->view().fits(m_workspace->runs()) : hasTabs;
        setTabVisible(tab, isShown);
        hasTabs = page && (hasTabs || isShown);
    }
    tabBar()->updateGeometry();
}

void ViewTabs::announceFront()
{
    m_selection->setShownRuns(currentPage()->answer().shownRuns);
    emit frontChanged();
}

void ViewTabs::showView(const QString &name)
{
    const auto found = std::ranges::find(m_pages, name, &QObject::objectName);
    ViewPage *page = found == m_pages.end() ? homePage() : *found;
    setTabVisible(indexOf(page), true);
    setCurrentWidget(page);
}

void ViewTabs::showUsefulView()
{
    if (!currentPage()->view().fits(m_workspace->runs()))
        showView(homePage()->view().name);
    if (currentPage() != homePage())
        return;
    RunViews ofFile = m_workspace->runs();
    ofFile.removeIf(
        [this](const RunView &run) { return run.profile != m_selection->run()->profile; });
    showLastView([&](const View &view) { return view.leadsFor && view.leadsFor(ofFile); });
}

void ViewTabs::showEvents()
{
    showLastView(&View::showsEvents);
}

void ViewTabs::showLastView(const std::function<bool(const View &)> &isWanted)
{
    const auto found =
        std::ranges::find_if(m_pages.crbegin(), m_pages.crend(), isWanted, &ViewPage::view);
    if (found != m_pages.crend())
        showView((*found)->view().name);
}

void ViewTabs::pinChosenRuns()
{
    for (ViewPage *page : std::as_const(m_pages))
        page->pinChosenRuns();
}

ViewState ViewTabs::state() const
{
    ViewState state{.front = currentPage()->view().name, .anchor = m_selection->anchor()};
    if (const RunView *run = m_selection->run())
        state.selection = SavedSelection::of(*run, m_selection->layers());
    for (const ViewPage *page : m_pages)
        state.views[page->view().name] = page->state();
    return state;
}

void ViewTabs::restoreState(const ViewState &state)
{
    for (ViewPage *page : std::as_const(m_pages))
        page->restoreState(state.views[page->view().name]);
    m_selection->select(state.selection.findIn(m_workspace->runs()));
    m_selection->setAnchor(state.anchor);
    showView(state.front);
}

void ViewTabs::saveLayout(QSettings &settings) const
{
    for (const ViewPage *page : m_pages)
        page->saveLayout(settings);
}

void ViewTabs::restoreLayout(QSettings &settings)
{
    for (ViewPage *page : std::as_const(m_pages))
        page->restoreLayout(settings);
}

} // namespace Layerscope
