#pragma once

#include "selection.h"

#include <QTabWidget>

class QSettings;

namespace Layerscope {

class AnalysisView;
class ScalingView;

// All the views.
class ViewTabs : public QTabWidget
{
    Q_OBJECT

public:
    ViewTabs(Workspace *workspace, Selection *selection, QWidget *parent = nullptr);

    const QList<AnalysisView *> &views() const { return m_views; }
    AnalysisView *currentView() const;
    void showView(const QString &name);
    // Of the ticked runs, with the baseline and the latency budget.
    QByteArray report() const;

    void pinChoices();
    ViewState state() const;
    void restoreState(const ViewState &state);
    void saveLayout(QSettings &settings) const;
    void restoreLayout(const QSettings &settings);

signals:
    void currentViewChanged();
    void stateChanged();

private:
    Workspace *m_workspace;
    Selection *m_selection;
    ScalingView *m_scaling;
    QList<AnalysisView *> m_views;
};

} // namespace Layerscope
