#include "timelineexport.h"

#include "chartframe.h"
#include "theme.h"
#include "timelinepainter.h"
#include "tr.h"

#include <QPainter>

namespace Layerscope {
namespace {

constexpr int deepestOnPage = 12;

QFont laneFont(QFont font)
{
    font.setPixelSize(font.pixelSize() - 2);
    return font;
}

} // namespace

int timelineHeight(const ChartTimeline &scene, const QFont &font)
{
    constexpr int mostLines = 40;
    const QFontMetrics metrics(laneFont(font));
    return std::min(TimelineLayout(scene, metrics, {}, {}, deepestOnPage).neededHeight(),
                    mostLines * metrics.height());
}

void paintTimelinePage(QPainter &painter, const PageLayout &page, QSize size)
{
    const ChartTimeline &scene = page.spec.timeline;
    const Timeline &timeline = *scene.events;
    const QPalette palette = Theme::paperPalette();
    const QFont font = laneFont(page.font);
    const ChartFrame frame(page.spec, page.font, palette, size, page.style);
    const QRect area = QRect({}, size).marginsRemoved(
        frame.margins() + QMargins(6, 0, 0, QFontMetrics(page.font).height() + 4));
    TimelineLayout layout;
    for (int rows = deepestOnPage;
         rows > 0 && (rows == deepestOnPage || layout.neededHeight() > area.height()); --rows)
        layout = TimelineLayout(scene, QFontMetrics(font), area, {}, rows);
    const qsizetype leftOut = layout.cutToArea();

    painter.fillRect(QRect({}, size), palette.base());
    TimelinePainter(scene, font, palette)
        .paint(painter, layout,
               {.window = page.zoom ? windowOf(timeline, *page.zoom)
                                    : boundedWindow(timeline, scene.range.value_or(timeline.span)),
                .range = scene.range});
    frame.paint(painter, leftOut > 0 ? Tr::tr("No room for %Ln more lane(s).", nullptr, leftOut)
                                     : QString());
}

} // namespace Layerscope
