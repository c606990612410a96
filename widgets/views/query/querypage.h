#pragma once

#include "viewpage.h"

class QMenu;
class QPlainTextEdit;

namespace Layerscope {

// An editor above the result. A query runs only when the user says so.
class QueryPage : public ViewPage
{
    Q_OBJECT

public:
    QueryPage(Workspace *workspace, Selection *selection);

private:
    QPushButton *addButton(const QString &name, const QString &text);
    void addQueryAction(QMenu *menu, const QString &title, const QString &sql);
    void run();
    void showOutcome();

    QPlainTextEdit *m_editor;
    QPushButton *m_cancel;
    QPushButton *m_showEvents;
    QString m_shownSql; // As the editor last got it from the options.
};

} // namespace Layerscope
