#pragma once

#include "viewpage.h"

class QLabel;
class QSlider;

namespace Layerscope {

// Its field and slider edit the last speedup. The others have buttons that undo them.
class WhatIfPage : public ViewPage
{
    Q_OBJECT

public:
    WhatIfPage(Workspace *workspace, Selection *selection);

    // Adds to the context menus of that page's rows and events.
    void offerChangesIn(ViewPage *page, Selection *selection);
    // In place of all other changes.
    void showFixes(const QStringList &keys);

private:
    void takeSpeedup();
    void showSpeedup();
    void addChange(const QString &key, const QString &spelling);

    QLineEdit *m_name;
    QSlider *m_slider;
    QLabel *m_factor;
    bool m_editsLast = false; // Else typing adds a speedup.
};

} // namespace Layerscope
