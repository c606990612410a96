#pragma once

#include "bandpainter.h"

#include <memory>

class QPaintDevice;
class QWidget;

namespace Layerscope {

// Draws a ChartSpec. This is the only class that knows QCustomPlot, whose header is slow to
// compile.
class Plot
{
public:
    // With a parent it starts small, which spares the buffers of a whole window.
    explicit Plot(const ChartStyle &style = {}, QWidget *parent = nullptr);
    ~Plot();

    // The drawing surface. The plot owns it, whatever its parent is.
    QWidget *widget() const;

    const ChartSpec &spec() const;
    void setSpec(const ChartSpec &spec);
    void setSelection(const ChartSelection &selection);

    // Nothing while the plot shows its fitting viewport.
    std::optional<Viewport> zoom() const;
    // It ignores a viewport that is too wide or too narrow to draw.
    void setZoom(const std::optional<Viewport> &viewport);
    Viewport viewport() const;
    // Pixel positions, in the widget.
    void pan(QPointF pixels);
    void zoomAround(QPointF position, double factor);
    const MarkPainter &marks() const;
    const BandPainter &bands() const;
    QPointF positionOf(qsizetype series, qsizetype point) const
    {
        return marks().areaOf(series, point).center();
    }

    // Lays the chart out in `size`, and paints it `scale` times as large.
    void paint(QPaintDevice *device, QSize size, double scale, bool isVector);

private:
    class Canvas;
    std::unique_ptr<Canvas> m_canvas;
};

} // namespace Layerscope
