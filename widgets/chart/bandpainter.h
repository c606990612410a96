#pragma once

#include "markpainter.h"

namespace Layerscope {

// Paints a chart's bands, with one slice for each column of pixels at most.
class BandPainter
{
public:
    BandPainter() = default;
    BandPainter(const ChartSpec *spec, const MarkPainter *marks, Range inView, int width);

    void paint(QPainter &painter, const QPalette &palette) const;
    // Null beside the bands.
    const ChartBands::Slice *sliceAt(QPointF position) const;
    QString toolTipAt(QPointF position) const;

private:
    const ChartSpec *m_spec = nullptr;
    const MarkPainter *m_marks = nullptr;
    std::vector<ChartBands::Slice> m_slices;
};

} // namespace Layerscope
