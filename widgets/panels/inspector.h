#pragma once

#include "latestjob.h"
#include "selection.h"

#include <QTextBrowser>

namespace Layerscope {

// Shows all that is known about the selection.
class Inspector : public QTextBrowser
{
    Q_OBJECT

public:
    Inspector(const Workspace *workspace, const Selection *selection, QWidget *parent = nullptr);
    QSize sizeHint() const override;

protected:
    void changeEvent(QEvent *event) override;

private:
    LatestJob::Work inspection();
    void list(const QList<Detail> &details);

    const Workspace *m_workspace;
    const Selection *m_selection;
    bool m_unfoldsLibraries = false;
    int m_keptScroll = 0; // For the next listing.
    LatestJob m_job{[this] { return inspection(); }, this};
};

} // namespace Layerscope
