#include "panelfitter.h"

#include <QDockWidget>
#include <QMainWindow>
#include <QTreeView>

namespace Layerscope {
namespace {

QAbstractItemView *listIn(const QDockWidget *dock)
{
    return static_cast<QAbstractItemView *>(dock->widget());
}

int heightOfRows(const QAbstractItemView *list)
{
    const QAbstractItemModel &model = *list->model();
    QModelIndex last = model.index(model.rowCount() - 1, 0);
    if (const auto *tree = qobject_cast<const QTreeView *>(list); tree && tree->isExpanded(last))
        last = model.index(model.rowCount(last) - 1, 0, last);
    return list->visualRect(last).bottom() - list->visualRect(model.index(0, 0)).top();
}

} // namespace

PanelFitter::PanelFitter(QMainWindow *window, const QList<QDockWidget *> &lists, QDockWidget *rest)
    : QObject(window)
    , m_window(window)
    , m_lists(lists)
    , m_rest(rest)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &PanelFitter::fit);
    for (const QDockWidget *dock : lists) {
        QAbstractItemView *list = listIn(dock);
        list->setMinimumHeight(2 * list->fontMetrics().height());
        connect(list->model(), &QAbstractItemModel::rowsInserted, this, &PanelFitter::request);
        connect(list->model(), &QAbstractItemModel::modelReset, this, &PanelFitter::request);
        if (const auto *tree = qobject_cast<QTreeView *>(list)) {
            connect(tree, &QTreeView::expanded, this, &PanelFitter::request);
            connect(tree, &QTreeView::collapsed, this, &PanelFitter::request);
        }
    }
}

void PanelFitter::fit()
{
    const auto isInColumn = [this](QDockWidget *dock) {
        return dock->isVisible() && !dock->isFloating()
               && m_window->tabifiedDockWidgets(dock).isEmpty()
               && m_window->dockWidgetArea(dock) == m_window->dockWidgetArea(m_lists.first());
    };
    QList<QDockWidget *> column = m_lists + QList{m_rest};
    column.removeIf(std::not_fn(isInColumn));
    if (column.size() < 2)
        return;
    int room = 0;
    for (const QDockWidget *dock : std::as_const(column))
        room += dock->height();
    const int most = room * 2 / int(2 * column.size() - 1);
    QList<int> heights;
    for (const QDockWidget *dock : std::as_const(column)) {
        const int line = dock->fontMetrics().height();
        heights += dock == column.last()
                       ? room
                       : std::min(dock->height() - listIn(dock)->viewport()->height()
                                      + heightOfRows(listIn(dock)) + line,
                                  most);
        room -= heights.last();
    }
    m_window->resizeDocks(column, heights, Qt::Vertical);
}

} // namespace Layerscope
