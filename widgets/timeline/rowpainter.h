#pragma once

#include "chartspec.h"
#include "timelinelayout.h"

#include <QPalette>
#include <QStaticText>

class QPainter;

namespace Layerscope {

// Draws rows of events. Those too narrow to see are pooled into columns, each as strong as it is
// busy, so the work depends on the pixels and not on the events.
class RowPainter
{
public:
    static constexpr int columnWidth = 2;

    RowPainter(const ChartTimeline &scene, const QFont &font, const QPalette &palette);

    // Events of these layers are outlined.
    void paintEvents(QPainter &painter, const Lane &lane, const Lane::Row &row,
                     const TimeScale &scale, const QSet<int> &layers);
    void paintCounter(QPainter &painter, const Lane &lane, const TimeScale &scale);
    // The spans are in order.
    void dimAllBut(QPainter &painter, const std::vector<TimeSpan> &spans,
                   const TimeScale &scale) const;

    double highestOf(const Lane &counter) const;

    // Where names have been written since the last call of forgetLabels().
    const std::vector<QRect> &labels() const { return m_labels; }
    void forgetLabels() { m_labels.clear(); }

private:
    // The colours of its events, each weighed by the part of the column that it fills.
    struct PixelColumn
    {
        float share = 0;
        std::array<float, 3> colorSum{};

        void add(QRgb color, float weight);
        QRgb color(int leastAlpha) const;
    };

    QRgb colorOf(quint32 label);
    void paintColumns(QPainter &painter, const QRect &rect, int leastAlpha);
    void paintEvent(QPainter &painter, const TimelineEvent &event, const TimeScale &scale,
                    bool isOutlined);
    const QStaticText &fittingName(quint32 label, int width);

    const ChartTimeline &m_scene;
    const Timeline &m_timeline;
    QFontMetrics m_metrics;
    QColor m_ink;
    QColor m_paper;
    std::vector<QRgb> m_colors; // By label; 0 until it is needed.
    std::vector<QRect> m_labels;
    std::vector<PixelColumn> m_columns;
    QHash<std::pair<quint32, int>, QStaticText> m_names; // By label and width.
};

} // namespace Layerscope
