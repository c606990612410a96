#pragma once

#include "findings.h"
#include "latestjob.h"
#include "selection.h"
#include "wrappinglist.h"

namespace Layerscope {

struct Advice;

// Lists the findings of the runs that the view in front shows, or its own. Picking one selects its
// layers.
class FindingsPanel : public WrappingList
{
    Q_OBJECT

public:
    FindingsPanel(const Workspace *workspace, Selection *selection, QWidget *parent = nullptr);
    // Without any, it goes back to those of the runs.
    void showFindingsOfView(const std::optional<Findings> &findings);
    QSize sizeHint() const override;

signals:
    // The finding is about a moment, which no other view can show.
    void timelineWanted();

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    LatestJob::Work search();
    // Nothing while they are being looked for.
    void list(const std::optional<Findings> &findings);
    void selectCurrent();

    const Workspace *m_workspace;
    Selection *m_selection;
    bool m_showsView = false;
    Findings m_findings;
    std::shared_ptr<const Advice>
        m_advice; // Held, so that the Overview need not work it out again.
    LatestJob m_job{[this] { return search(); }, this};
};

} // namespace Layerscope
