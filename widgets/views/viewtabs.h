#pragma once

#include "selection.h"

#include <QTabWidget>

class QSettings;

namespace Layerscope {

class ViewPage;
struct View;

// A tab for each view that the open files can fill, in two groups: for this run, and across runs.
class ViewTabs : public QTabWidget
{
    Q_OBJECT

public:
    ViewTabs(Workspace *workspace, Selection *selection, QWidget *parent = nullptr);

    const QList<ViewPage *> &pages() const { return m_pages; }
    ViewPage *currentPage() const;
    // Also one that has no tab at present; it then says what it lacks.
    void showView(const QString &name);
    // Leaves a view that has nothing to say about the current run's file.
    void showUsefulView();
    // The view that draws a trace's events.
    void showEvents();

    void pinChosenRuns();
    ViewState state() const;
    void restoreState(const ViewState &state);
    void saveLayout(QSettings &settings) const;
    void restoreLayout(QSettings &settings);

signals:
    // Another view came to the front, or the one in front has a new answer.
    void frontChanged();
    void stateChanged();
    void filesWanted();

private:
    ViewPage *homePage() const;
    void showLastView(const std::function<bool(const View &)> &isWanted);
    void showFittingTabs();
    void announceFront();

    Workspace *m_workspace;
    Selection *m_selection;
    QList<ViewPage *> m_pages;
};

} // namespace Layerscope
