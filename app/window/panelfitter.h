#pragma once

#include <QObject>
#include <QTimer>

class QDockWidget;
class QMainWindow;

namespace Layerscope {

// Gives a list's panel only the height that its rows take, so that the panel below gets the rest.
class PanelFitter : public QObject
{
    Q_OBJECT

public:
    // The panels hold item views. The last panel of their side takes what they leave.
    PanelFitter(QMainWindow *window, const QList<QDockWidget *> &lists, QDockWidget *rest);

    void request() { m_timer.start(); }

private:
    void fit();

    QMainWindow *m_window;
    QList<QDockWidget *> m_lists;
    QDockWidget *m_rest;
    QTimer m_timer;
};

} // namespace Layerscope
