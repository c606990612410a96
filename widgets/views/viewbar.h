#pragma once

#include <QWidget>

class QAction;

namespace Layerscope {

// The buttons that choose a view, in groups under a heading each. A group moves to a row of its own
// if it does not fit beside the one before.
class ViewBar : public QWidget
{
    Q_OBJECT

public:
    explicit ViewBar(QWidget *parent = nullptr);

    // These add to the end. A heading starts a group, and shows only while one of its actions does.
    void addArrow(QAction *action, Qt::ArrowType arrow);
    void addHeading(const QString &text);
    void addView(QAction *action);

    // Of the headings and views that show, in order.
    QStringList titles() const;
    // After actions have been shown or hidden.
    void arrange();

protected:
    bool event(QEvent *event) override;

private:
    struct Group
    {
        QWidget *heading = nullptr;
        QList<QPair<QAction *, QWidget *>> views;
    };

    QWidgetList m_arrows;
    QList<Group> m_groups;
};

} // namespace Layerscope
