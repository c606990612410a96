#include "viewbar.h"

#include "theme.h"

#include <QAction>
#include <QEvent>
#include <QLabel>
#include <QPainter>
#include <QToolButton>

namespace Layerscope {
namespace {

class ViewButton : public QToolButton
{
public:
    using QToolButton::QToolButton;

    QSize sizeHint() const override
    {
        const int line = fontMetrics().height();
        return {fontMetrics().horizontalAdvance(text()) + line, line + 9};
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(isChecked()    ? palette().color(QPalette::Active, QPalette::Highlight)
                         : underMouse() ? Theme::ink(palette(), 0.2)
                                        : QColor(Qt::transparent));
        painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 4, 4);
        painter.setPen(palette().color(QPalette::Active, isChecked() ? QPalette::HighlightedText
                                                                     : QPalette::WindowText));
        painter.drawText(rect(), Qt::AlignCenter, text());
    }
};

} // namespace

ViewBar::ViewBar(QWidget *parent)
    : QWidget(parent)
{
    setAccessibleName(tr("Views"));
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
}

void ViewBar::addArrow(QAction *action, Qt::ArrowType arrow)
{
    auto *button = new QToolButton(this);
    button->setDefaultAction(action);
    button->setArrowType(arrow);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::NoFocus);
    m_arrows += button;
}

void ViewBar::addHeading(const QString &text)
{
    auto *heading = new QLabel(text, this);
    QFont font;
    font.setBold(true);
    heading->setFont(font);
    heading->setContentsMargins(8, 0, 4, 0);
    m_groups += Group{heading};
}

void ViewBar::addView(QAction *action)
{
    auto *button = new ViewButton(this);
    button->setDefaultAction(action);
    button->setAttribute(Qt::WA_Hover);
    button->setFocusPolicy(Qt::NoFocus); // The keyboard has the View menu and Ctrl+Tab.
    m_groups.last().views.emplace_back(action, button);
}

QStringList ViewBar::titles() const
{
    QStringList titles;
    for (const QWidget *part : findChildren<QWidget *>(Qt::FindDirectChildrenOnly)) {
        if (!part->isHidden() && !m_arrows.contains(part))
            titles += part->property("text").toString();
    }
    return titles;
}

void ViewBar::arrange()
{
    const int rowHeight = fontMetrics().height() + 9;
    QPoint next(2, 2);
    const auto place = [&](QWidget *part, int width) {
        part->setGeometry({next, QSize(width, rowHeight)});
        next.rx() += width;
    };
    for (QWidget *arrow : std::as_const(m_arrows))
        place(arrow, rowHeight * 4 / 5);
    const int indent = next.x();
    for (const Group &group : std::as_const(m_groups)) {
        QWidgetList parts = {group.heading};
        for (const auto &[action, button] : group.views) {
            button->setVisible(action->isVisible());
            if (action->isVisible())
                parts += button;
        }
        group.heading->setVisible(parts.size() > 1);
        if (parts.size() == 1)
            continue;
        int needed = 0;
        for (const QWidget *part : std::as_const(parts))
            needed += part->sizeHint().width();
        for (QWidget *part : std::as_const(parts)) {
            const int own = part->sizeHint().width();
            if (next.x() > indent && next.x() + (part == group.heading ? needed : own) > width())
                next = {indent, next.y() + rowHeight};
            place(part, own);
        }
    }
    setFixedHeight(next.y() + rowHeight + 2);
}

bool ViewBar::event(QEvent *event)
{
    if (event->type() == QEvent::Resize || event->type() == QEvent::FontChange)
        arrange();
    return QWidget::event(event);
}

} // namespace Layerscope
