#pragma once

#include "viewpage.h"

namespace Layerscope {

class TimelineWidget;

class TimelinePage : public ViewPage
{
    Q_OBJECT

public:
    TimelinePage(Workspace *workspace, Selection *selection);

    // Comes to the front with both.
    void stackRuns(RunId oldRun, RunId newRun);

private:
    void addSearch();
    void connectRange(QWidget *stepControl);
    void connectLanes();
    void editMarker(const ChartTimeline::Marker &marker);
    QStringList listOption(const QString &key) const { return state().value(key).toStringList(); }

    TimelineWidget *m_timeline;
    Selection *m_selection;
};

} // namespace Layerscope
