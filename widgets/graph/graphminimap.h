#pragma once

#include "graphscene.h"

#include <QWidget>

namespace Layerscope {

// The whole graph in a strip, squeezed to fit, with the part that is in view.
class GraphMinimap : public QWidget
{
    Q_OBJECT

public:
    explicit GraphMinimap(QWidget *parent);

    void setScene(const std::shared_ptr<const GraphScene> &scene);
    void setAreaInView(const QRectF &area);

signals:
    // In the scene.
    void pointedAt(QPointF position);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;

private:
    QTransform fromScene() const;
    void drawPicture();

    std::shared_ptr<const GraphScene> m_scene;
    QRectF m_areaInView;
    QPixmap m_picture; // Null until it is next painted.
};

} // namespace Layerscope
