#pragma once

#include "findings.h"
#include "latestjob.h"
#include "selection.h"

#include <QListWidget>
#include <QTimer>

namespace Layerscope {

class AnalysisView;

// Lists the findings of the current run, or a view's own. Picking one selects its layers.
class FindingsPanel : public QListWidget
{
    Q_OBJECT

public:
    FindingsPanel(const Workspace *workspace, Selection *selection, QWidget *parent = nullptr);
    void setView(const AnalysisView *view);
    QSize sizeHint() const override;

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void refresh();
    // Nothing while they are being looked for.
    void list(const std::optional<Findings> &findings);
    void selectCurrent();

    const Workspace *m_workspace;
    Selection *m_selection;
    const AnalysisView *m_view = nullptr;
    Findings m_findings;
    LatestJob m_job;
    QTimer m_refreshTimer; // So that the view catches up first.
};

} // namespace Layerscope
