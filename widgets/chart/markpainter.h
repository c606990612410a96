#pragma once

#include "chartlayout.h"
#include "labelplacer.h"

#include <QPalette>
#include <QSet>

class QPainter;

namespace Layerscope {

// What is selected, in the two forms that points can name.
struct ChartSelection
{
    QSet<int> rows;
    LayerSet layers;
};

// Places and paints the marks that can be pointed at: bars, blocks, points and the cloud.
class MarkPainter
{
public:
    MarkPainter() = default;
    MarkPainter(const ChartSpec *spec, const ChartStyle &style);
    void setView(const Viewport &viewport, const QRectF &area);

    const QRectF &area() const { return m_area; }
    QPointF pixelOf(QPointF value) const;
    // In pixels. Of no size for a point.
    QRectF areaOf(qsizetype series, qsizetype point) const;
    const ChartPoint *pointAt(QPointF position) const;
    // The nearest point of the cloud, by its number.
    std::optional<qint64> cloudPointAt(QPointF position) const;

    void paintCloud(QPainter &painter, const QPalette &palette) const;
    void paintMarks(QPainter &painter, const QPalette &palette) const;
    void paintSelection(QPainter &painter, const QPalette &palette,
                        const ChartSelection &selection) const;
    void paintLabels(QPainter &painter, const QPalette &palette) const;

private:
    struct Scale
    {
        bool isLogarithmic = false;
        double origin = 0;
        double factor = 1;

        double operator()(double value) const;
    };

    void paintBlock(QPainter &painter, const QPalette &palette, const ChartPoint &point,
                    const QRectF &block) const;

    QLineF whiskerOf(const ChartPoint &point) const;
    bool isInView(const QRectF &mark) const;
    LabelPlacer labelPlacer() const;

    const ChartSpec *m_spec = nullptr;
    ChartStyle m_style;
    QList<QList<QRectF>> m_bars;
    Viewport m_viewport;
    QRectF m_area;
    Scale m_x;
    Scale m_y;
};

} // namespace Layerscope
