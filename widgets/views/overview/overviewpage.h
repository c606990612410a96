#pragma once

#include "viewpage.h"

class QScrollArea;

namespace Layerscope {

// It shows the answer's figures as tiles and its fixes as cards, since both are too wordy for rows.
class OverviewPage : public ViewPage
{
    Q_OBJECT

public:
    OverviewPage(Workspace *workspace, Selection *selection);

signals:
    void replayWanted(const QStringList &fixKeys);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void showFigures();
    void showFixes();
    QWidget *createCard(int row);

    Selection *m_selection;
    QWidget *m_figures;
    QScrollArea *m_fixes;
};

} // namespace Layerscope
