#include "pagelayout.h"

#include "chartframe.h"
#include "graphexport.h"
#include "presentation.h"
#include "timelineexport.h"
#include "tr.h"

#include <QFontInfo>

#include <cmath>

namespace Layerscope {
namespace {

constexpr int layoutFontPixels = 13;

ChartSpec asSwitched(ChartSpec spec, const ChartPage &page)
{
    const bool hasOwnTitle =
        page.replacedTitle == spec.caption.title && !page.replacedTitle.isEmpty();
    if (page.isPresented)
        spec = withShortFigures(std::move(spec));
    if (hasOwnTitle)
        spec.caption.title = page.title;
    else if (page.isPresented)
        spec = withConclusionAsTitle(std::move(spec));
    if (!page.showsNotices)
        spec.caption = {spec.caption.title, spec.caption.headline};
    if (!page.showsLegend)
        spec.cloud.name.clear();
    for (ChartSeries &series : spec.series) {
        if (!page.showsLegend)
            series.name.clear();
        // An icicle's blocks have no other name.
        for (ChartPoint &point : series.points) {
            if (!page.showsLabels && series.style != ChartSeries::Blocks)
                point.label.clear();
        }
    }
    return spec;
}

// A name above its row would then be far from its bar.
bool pointsBothWays(const ChartSpec &spec)
{
    return std::ranges::any_of(spec.series, [](const ChartSeries &series) {
        return std::ranges::any_of(series.points,
                                   [](const ChartPoint &point) { return point.x < 0; });
    });
}

// It says so if that leaves rows out, even without notices.
ChartSpec withRows(ChartSpec spec, qsizetype first, qsizetype count)
{
    const qsizetype all = std::max(spec.y.categories.size(), spec.y.allCategories);
    if (count == all)
        return spec;
    spec.y.categories = spec.y.categories.sliced(first, count);
    for (ChartSeries &series : spec.series) {
        const qsizetype removed = series.points.removeIf(
            [=](const ChartPoint &point) { return point.y < first || point.y >= first + count; });
        if (removed > 0 && series.points.isEmpty())
            series.name.clear();
        for (ChartPoint &point : series.points)
            point.y -= first;
    }
    spec.caption.notices.prepend(
        Tr::tr("Rows %1–%2 of %3.")
            .arg(formatCount(first + 1), formatCount(first + count), formatCount(all)));
    return spec;
}

} // namespace

PageLayout::PageLayout(const ChartSpec &chart, const ChartPage &page)
    : size(page.size)
    , fontPt(page.fontPt)
{
    // A size in pixels and no hinting give the same layout on every device and at every scale.
    font.setFamily(QFontInfo(font).family());
    font.setPixelSize(layoutFontPixels);
    font.setHintingPreference(QFont::PreferNoHinting);

    const ChartSpec shown = asSwitched(chart, page);
    const int room = page.size.height() > 0 ? page.size.height() : ChartPage::largest.height();
    int height = arrange(shown, page);
    while (height * magnification() > room && fontPt > 1) {
        fontPt *= 0.95;
        height = arrange(shown, page);
    }
    if (page.size.height() == 0)
        size.setHeight(qRound(height * magnification()));
}

double PageLayout::magnification() const
{
    return fontPt * ChartPage::pixelsPerInch / 72 / layoutFontPixels;
}

int PageLayout::arrange(const ChartSpec &chart, const ChartPage &page)
{
    constexpr double smallestPrintPt = 7;
    const QSize room = size / magnification();
    const QFontMetrics metrics(font);
    const int line = metrics.height();
    const double smallPixels = std::clamp<double>(
        std::ceil(layoutFontPixels * smallestPrintPt / fontPt), 11, layoutFontPixels);
    style = {.isExport = true,
             .isNarrow = room.width() < 600,
             .smallText = smallPixels / layoutFontPixels};
    const auto frameHeight = [&] {
        const QMargins margins = ChartFrame(spec, font, {}, room, style).margins();
        return margins.top() + margins.bottom() + axisHeight(line);
    };

    spec = chart;
    const qsizetype count = chart.y.categories.size();
    if (count == 0) {
        zoom = page.zoom;
        if (chart.timeline.events && room.height() == 0)
            return frameHeight() - line + timelineHeight(chart.timeline, font);
        if (chart.graph && room.height() == 0)
            return frameHeight() - line + graphHeight(*chart.graph, room.width() - 20);
        const int usual = int(room.width() * (chart.hasEqualAxes ? 0.6 : 0.42));
        return frameHeight() + (room.height() == 0 ? std::max(usual, 12 * line) : 8 * line);
    }

    // Rows start where the window was scrolled to.
    const qsizetype first =
        page.zoom ? std::clamp<qsizetype>(std::lround(page.zoom->y.lower + 0.5), 0, count - 1) : 0;
    qsizetype rows = page.rows > 0       ? page.rows
                     : room.height() > 0 ? count
                     : style.isNarrow    ? 8
                                         : 15;
    if (page.isPresented && page.rows == 0 && first == 0)
        rows = std::min(rows, rowsWorthShowing(chart));
    rows = std::min(rows, count - first);
    style.hasLabelsAbove =
        (style.isNarrow || (page.isPresented && page.rows == 0 && !pointsBothWays(chart)))
        && std::ranges::any_of(chart.y.categories.mid(first, rows), [&](const QString &name) {
               return metrics.horizontalAdvance(name) > room.width() * widestLabelShare;
           });
    const int rowHeight = categoryPixels(style, line);
    spec = withRows(chart, first, rows);
    if (page.rows == 0 && room.height() > 0 && frameHeight() + rows * rowHeight > room.height()) {
        spec = withRows(chart, first, 1); // With the remark that rows are left out.
        rows = std::clamp<qsizetype>((room.height() - frameHeight()) / rowHeight,
                                     std::min<qsizetype>(rows, 4), rows);
        spec = withRows(chart, first, rows);
    }
    if (page.zoom && chart.isIcicle())
        zoom = Viewport{page.zoom->x, {-0.5, rows - 0.5}};
    // On a page of its own height, a few rows may as well be generous.
    return frameHeight()
           + int(rows)
                 * (room.height() == 0 && rows < 7 && !style.hasLabelsAbove ? rowHeight + 8
                                                                            : rowHeight);
}

} // namespace Layerscope
