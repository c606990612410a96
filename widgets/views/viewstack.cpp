#include "viewstack.h"

#include "viewbar.h"
#include "viewpage.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QStackedWidget>

namespace Layerscope {

ViewStack::ViewStack(Workspace *workspace, Selection *selection, QWidget *parent)
    : QWidget(parent)
    , m_workspace(workspace)
    , m_selection(selection)
    , m_bar(new ViewBar)
    , m_stack(new QStackedWidget)
    , m_choices(new QActionGroup(this))
{
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_bar);
    layout->addWidget(m_stack, 1);
    createHistoryActions();
    addAction(tr("Next View"), QKeySequence(tr("Ctrl+Tab")), this, [this] { showNeighbour(1); });
    addAction(tr("Previous View"), QKeySequence(tr("Ctrl+Shift+Tab")), this,
              [this] { showNeighbour(-1); });
    for (ViewPage *page : createPages(workspace, selection))
        addPage(page);
    m_stack->setCurrentWidget(homePage());
    showFittingViews();
    connect(workspace, &Workspace::runsChanged, this, &ViewStack::showFittingViews);
    connect(workspace, &Workspace::runsChanged, this, [this] {
        for (QList<Place> *places : {&m_past, &m_future}) {
            places->removeIf([this](const Place &place) {
                return !findRun(m_workspace->runs(), place.selection.run);
            });
        }
        updateHistoryActions();
    });
}

void ViewStack::addPage(ViewPage *page)
{
    const View &view = page->view();
    if (m_pages.isEmpty() || m_pages.last()->view().takes != view.takes)
        m_bar->addHeading(view.takes == View::Takes::CurrentRun ? tr("This run:")
                                                                : tr("Across runs:"));
    QAction *choice = m_choices->addAction(view.title);
    choice->setCheckable(true);
    choice->setToolTip(view.purpose);
    m_bar->addView(choice);
    m_stack->addWidget(m_pages.emplace_back(page));
    const auto show = [this, page] { showView(page->view().name); };
    connect(choice, &QAction::triggered, this, show);
    connect(page, &ViewPage::frontWanted, this, show);
    connect(page, &ViewPage::filesWanted, this, &ViewStack::filesWanted);
    connect(page, &ViewPage::eventsWanted, this, &ViewStack::showEvents);
    connect(page, &ViewPage::placeWanted, this, &ViewStack::showSelection);
    connect(page, &ViewPage::stateChanged, this, &ViewStack::stateChanged);
    connect(page, &ViewPage::answered, this, &ViewStack::announceFront);
}

void ViewStack::createHistoryActions()
{
    m_back = addAction(tr("&Back"), QKeySequence::Back, this, [this] { travel(m_past, m_future); });
    m_forward = addAction(tr("For&ward"), QKeySequence::Forward, this,
                          [this] { travel(m_future, m_past); });
    m_back->setObjectName("back");
    m_forward->setObjectName("forward");
    m_bar->addArrow(m_back, Qt::LeftArrow);
    m_bar->addArrow(m_forward, Qt::RightArrow);
    updateHistoryActions();
}

void ViewStack::updateHistoryActions()
{
    m_back->setEnabled(!m_past.isEmpty());
    m_forward->setEnabled(!m_future.isEmpty());
}

ViewStack::Place ViewStack::here() const
{
    Place place{currentPage(), m_selection->picked(), currentPage()->state().value("zoom").toMap()};
    // The history must not keep a trace's events in memory.
    if (std::optional<Moment> &moment = place.selection.moment)
        moment = Moment(moment->span, moment->event);
    return place;
}

void ViewStack::travel(QList<Place> &from, QList<Place> &to)
{
    to += here();
    const Place place = from.takeLast();
    m_selection->select(place.selection);
    bringToFront(place.page);
    place.page->restoreZoom(place.zoom);
    updateHistoryActions();
}

ViewPage *ViewStack::currentPage() const
{
    return static_cast<ViewPage *>(m_stack->currentWidget());
}

ViewPage *ViewStack::homePage() const
{
    return *std::ranges::find_if(m_pages, &View::isHome, &ViewPage::view);
}

void ViewStack::showFittingViews()
{
    const QList<QAction *> choices = m_choices->actions();
    for (qsizetype index = 0; index < m_pages.size(); ++index) {
        const ViewPage *page = m_pages[index];
        choices[index]->setVisible(page == currentPage() || page->view().fits(m_workspace->runs()));
    }
    choices[m_stack->currentIndex()]->setChecked(true);
    m_bar->arrange();
}

void ViewStack::announceFront()
{
    m_selection->setShownRuns(currentPage()->answer().shownRuns);
    emit frontChanged();
}

void ViewStack::showView(const QString &name)
{
    const auto found = std::ranges::find(m_pages, name, &QObject::objectName);
    ViewPage *page = found == m_pages.end() ? homePage() : *found;
    if (page != currentPage() && !currentPage()->answer().tables.isEmpty()) {
        constexpr qsizetype mostPlaces = 100;
        m_past = m_past.mid(m_past.size() == mostPlaces ? 1 : 0) << here();
        m_future.clear();
        updateHistoryActions();
    }
    bringToFront(page);
}

void ViewStack::bringToFront(ViewPage *page)
{
    if (page != currentPage()) {
        m_stack->setCurrentWidget(page);
        showFittingViews();
        announceFront();
        emit currentChanged();
    }
    page->takeFocus();
}

void ViewStack::showNeighbour(int step)
{
    qsizetype index = m_stack->currentIndex();
    do
        index = (index + step + m_pages.size()) % m_pages.size();
    while (!m_choices->actions().at(index)->isVisible());
    showView(m_pages[index]->view().name);
}

// In the timeline if there is one, and else among the layers.
void ViewStack::showSelection()
{
    if (m_selection->run() && m_selection->run()->trace())
        showEvents();
    else if (m_selection->run() && m_selection->run()->isSnapshot())
        showLastView([this](const View &view) {
            return view.leadsFor && view.leadsFor({*m_selection->run()});
        });
    else
        showView(homePage()->view().name);
}

void ViewStack::showUsefulView()
{
    if (!currentPage()->view().fits(m_workspace->runs()))
        showView(homePage()->view().name);
    if (currentPage() != homePage())
        return;
    // A benchmark's log says little alone, and goes with those of the other machines.
    const RunView &current = *m_selection->run();
    RunViews kin = m_workspace->runs();
    kin.removeIf([&](const RunView &run) {
        return run.profile != current.profile
               && !(run.run->isWholeNetwork() && current.run->isWholeNetwork());
    });
    showLastView([&](const View &view) { return view.leadsFor && view.leadsFor(kin); });
}

void ViewStack::showEvents()
{
    showLastView(&View::showsEvents);
}

void ViewStack::showLastView(const std::function<bool(const View &)> &isWanted)
{
    const auto found =
        std::ranges::find_if(m_pages.crbegin(), m_pages.crend(), isWanted, &ViewPage::view);
    if (found != m_pages.crend())
        showView((*found)->view().name);
}

void ViewStack::pinChosenRuns()
{
    for (ViewPage *page : std::as_const(m_pages))
        page->pinChosenRuns();
}

ViewState ViewStack::state() const
{
    ViewState state{.front = currentPage()->view().name, .anchor = m_selection->anchor()};
    if (const RunView *run = m_selection->run())
        state.selection = SavedSelection::of(*run, m_selection->layers());
    for (const ViewPage *page : m_pages)
        state.views[page->view().name] = page->state();
    return state;
}

void ViewStack::restoreState(const ViewState &state)
{
    for (ViewPage *page : std::as_const(m_pages))
        page->restoreState(state.views[page->view().name]);
    m_selection->select(state.selection.findIn(m_workspace->runs()));
    m_selection->setAnchor(state.anchor);
    showView(state.front);
}

void ViewStack::saveLayout(QSettings &settings) const
{
    for (const ViewPage *page : m_pages)
        page->saveLayout(settings);
}

void ViewStack::restoreLayout(QSettings &settings)
{
    for (ViewPage *page : std::as_const(m_pages))
        page->restoreLayout(settings);
}

} // namespace Layerscope
