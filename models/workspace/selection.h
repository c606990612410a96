#pragma once

#include "workspace.h"

namespace Layerscope {

// The run that the user is looking at, and the layers picked in it. All views share one.
class Selection : public QObject
{
    Q_OBJECT

public:
    explicit Selection(const Workspace *workspace, QObject *parent = nullptr);

    // Null only while nothing is open.
    const RunView *run() const { return m_run.run ? &m_run : nullptr; }
    const QList<int> &layers() const { return m_layers; }
    // Where the run's timeline should be, if the pick says more than its layers.
    const std::optional<Moment> &moment() const { return m_moment; }
    LayerSet picked() const { return {m_run.id, m_layers, m_moment}; }

    void select(const LayerSet &layers);
    // The user turns to this run. It keeps the picked layers, as far as the run has them.
    void setRun(RunId run);
    // The run that the user last turned to, from which the views across runs start. Picking layers
    // of another run leaves it, or a click in such a view would change what the view shows.
    RunId anchor() const { return m_anchor; }
    void setAnchor(RunId run);

    // The runs that the view in front shows, if that is not just the current one.
    void setShownRuns(const RunViews &runs);
    // What the panels around the view should describe: the current run, unless the view shows
    // others.
    RunViews describedRuns() const;
    // Whether that is the current run's picked layers.
    bool describesLayers() const;

signals:
    // Another run, or other conditions on it. Comes before changed().
    void runChanged();
    void changed();
    void anchorChanged();
    void describedRunsChanged();

private:
    void followWorkspace();
    void moveTo(const RunView &run, QList<int> layers, bool isNewRun,
                const std::optional<Moment> &moment = {});
    QList<int> carriedTo(const RunView &run) const;

    const Workspace *m_workspace;
    RunView m_run;
    QList<int> m_layers;
    std::optional<Moment> m_moment;
    RunId m_anchor = RunId::None;
    RunViews m_shownRuns;
};

} // namespace Layerscope
