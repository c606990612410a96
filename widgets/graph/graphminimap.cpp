#include "graphminimap.h"

#include "graphpainter.h"
#include "theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace Layerscope {

GraphMinimap::GraphMinimap(QWidget *parent)
    : QWidget(parent)
{
    setAccessibleName(tr("Minimap"));
    setCursor(Qt::PointingHandCursor);
}

void GraphMinimap::setScene(const std::shared_ptr<const GraphScene> &scene)
{
    m_scene = scene;
    m_picture = {};
    update();
}

void GraphMinimap::setAreaInView(const QRectF &area)
{
    m_areaInView = area;
    update();
}

QTransform GraphMinimap::fromScene() const
{
    const QRectF &bounds = m_scene->bounds;
    const double across = (width() - 4) / bounds.width();
    return QTransform::fromTranslate(-bounds.left(), -bounds.top())
           * QTransform::fromScale(across, std::min(height() / bounds.height(), across))
           * QTransform::fromTranslate(2, 0);
}

bool GraphMinimap::event(QEvent *event)
{
    if (event->type() == QEvent::Resize || event->type() == QEvent::PaletteChange)
        m_picture = {};
    return QWidget::event(event);
}

void GraphMinimap::drawPicture()
{
    m_picture = QPixmap(size() * devicePixelRatio());
    m_picture.setDevicePixelRatio(devicePixelRatio());
    m_picture.fill(Theme::ink(palette(), 0.1));
    QList<const GraphBox *> boxes;
    for (const GraphBox &box : m_scene->boxes) {
        if (box.kind != GraphBox::Kind::OpenModule)
            boxes += &box;
    }
    // Many boxes may share a pixel, which then shows a match or the darkest.
    std::ranges::stable_sort(boxes, {}, [](const GraphBox *box) {
        return std::pair(box->isMatch, box->color.isValid() ? -qGray(box->color.rgb()) : -256);
    });
    QPainter painter(&m_picture);
    const QTransform transform = fromScene();
    for (const GraphBox *box : std::as_const(boxes)) {
        const QRectF rect = transform.mapRect(box->rect);
        const QColor color = box->color.isValid() ? box->color : Theme::ink(palette(), 0.3);
        painter.fillRect(QRectF(rect.topLeft(), rect.size().expandedTo({2, 1})),
                         box->isMatch ? searchColor() : color);
    }
}

void GraphMinimap::paintEvent(QPaintEvent *)
{
    if (!m_scene)
        return;
    if (m_picture.isNull())
        drawPicture();
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_picture);
    QRectF frame = fromScene().mapRect(m_areaInView & m_scene->bounds);
    frame.setHeight(std::max(frame.height(), 3.0));
    painter.setPen(QPen(palette().highlight(), 2));
    painter.drawRect(frame & QRectF(rect()).adjusted(1, 1, -1, -1));
}

void GraphMinimap::mousePressEvent(QMouseEvent *event)
{
    mouseMoveEvent(event);
}

void GraphMinimap::mouseMoveEvent(QMouseEvent *event)
{
    if (m_scene)
        emit pointedAt(fromScene().inverted().map(event->position()));
}

} // namespace Layerscope
