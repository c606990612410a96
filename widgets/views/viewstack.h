#pragma once

#include "selection.h"

#include <QWidget>

class QActionGroup;
class QSettings;
class QStackedWidget;

namespace Layerscope {

class ViewBar;
class ViewPage;
struct View;

// The pages of the views, under a bar of those that the open files can fill. It remembers where the
// user has been.
class ViewStack : public QWidget
{
    Q_OBJECT

public:
    ViewStack(Workspace *workspace, Selection *selection, QWidget *parent = nullptr);

    const QList<ViewPage *> &pages() const { return m_pages; }
    ViewPage *currentPage() const;
    // Also one that has no button at present; it then says what it lacks.
    void showView(const QString &name);
    // Leaves a view that has nothing to say about the current run's file.
    void showUsefulView();
    // The view that draws a trace's events.
    void showEvents();

    // Back and Forward.
    QList<QAction *> historyActions() const { return {m_back, m_forward}; }

    void pinChosenRuns();
    ViewState state() const;
    void restoreState(const ViewState &state);
    void saveLayout(QSettings &settings) const;
    void restoreLayout(QSettings &settings);

signals:
    void currentChanged();
    // Another view came to the front, or the one in front has a new answer.
    void frontChanged();
    void stateChanged();
    void filesWanted();

private:
    struct Place
    {
        ViewPage *page = nullptr;
        LayerSet selection;
        QVariantMap zoom;
    };

    void addPage(ViewPage *page);
    void createHistoryActions();
    Place here() const;
    void bringToFront(ViewPage *page);
    void travel(QList<Place> &from, QList<Place> &to);
    void updateHistoryActions();
    void showSelection();
    void showNeighbour(int step);
    ViewPage *homePage() const;
    void showLastView(const std::function<bool(const View &)> &isWanted);
    void showFittingViews();
    void announceFront();

    Workspace *m_workspace;
    Selection *m_selection;
    ViewBar *m_bar;
    QStackedWidget *m_stack;
    QActionGroup *m_choices; // One for each page.
    QList<ViewPage *> m_pages;
    QAction *m_back = nullptr;
    QAction *m_forward = nullptr;
    QList<Place> m_past; // The nearest last, as in the next.
    QList<Place> m_future;
};

} // namespace Layerscope
