#include "bandpainter.h"

#include "markers.h"

#include <QPaintEngine>
#include <QPainter>

namespace Layerscope {

BandPainter::BandPainter(const ChartSpec *spec, const MarkPainter *marks, Range inView, int width)
    : m_spec(spec)
    , m_marks(marks)
{
    if (spec->bands.slices && width > 0)
        m_slices = spec->bands.slices(inView.lower, inView.upper, width);
}

void BandPainter::paint(QPainter &painter, const QPalette &palette) const
{
    if (m_slices.empty())
        return;
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(Qt::NoPen);
    // A jagged outline is slow to fill, but in a vector file rectangles would show their seams.
    const bool isRaster = painter.paintEngine()->type() == QPaintEngine::Raster;
    for (qsizetype band = 0; band < m_slices.front().tops.size(); ++band) {
        const QColor color = colorOf(m_spec->series[band], palette);
        QPolygonF upper;
        QPolygonF lower;
        for (const ChartBands::Slice &slice : m_slices) {
            const QRectF part(m_marks->pixelOf({slice.start, slice.tops[band]}),
                              m_marks->pixelOf({slice.end, band > 0 ? slice.tops[band - 1] : 0}));
            if (!isRaster) {
                upper << part.topLeft() << part.topRight();
                lower << part.bottomLeft() << part.bottomRight();
            } else if (part.height() > 0) {
                painter.fillRect(part, color);
            }
        }
        std::ranges::reverse(lower);
        painter.setBrush(color);
        painter.drawPolygon(upper + lower);
    }
}

const ChartBands::Slice *BandPainter::sliceAt(QPointF position) const
{
    const auto found = std::ranges::find_if(m_slices, [&](const ChartBands::Slice &slice) {
        return m_marks->pixelOf({slice.end, 0}).x() > position.x();
    });
    return found != m_slices.end() && m_marks->area().contains(position) ? &*found : nullptr;
}

QString BandPainter::toolTipAt(QPointF position) const
{
    const ChartBands::Slice *slice = sliceAt(position);
    for (qsizetype band = 0; slice && band < slice->tops.size(); ++band) {
        if (m_marks->pixelOf({0, slice->tops[band]}).y() <= position.y())
            return m_spec->bands.toolTip(slice->number, band);
    }
    return {};
}

} // namespace Layerscope
