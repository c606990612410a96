#include "graphexport.h"

#include "chartframe.h"
#include "graphpainter.h"
#include "theme.h"
#include "tr.h"

#include <QPainter>

namespace Layerscope {
namespace {

constexpr double columnGap = 16;

// The heights at which the scene can be cut without cutting a box, a header or a label.
QList<double> cutsOf(const GraphScene &scene)
{
    QList<std::pair<double, double>> spans;
    for (const GraphBox &box : scene.boxes) {
        const bool isOpen = box.kind == GraphBox::Kind::OpenModule;
        const double label = box.shape.isEmpty() ? 0 : GraphBox::labelHeight;
        spans.emplace_back(box.rect.top() - 9, isOpen ? box.rect.top() + GraphBox::headerHeight + 16
                                                      : box.rect.bottom() + label);
    }
    std::ranges::sort(spans);
    QList<double> cuts;
    double reached = spans.first().second;
    for (const auto &[top, bottom] : std::as_const(spans)) {
        if (top >= reached)
            cuts += top;
        reached = std::max(reached, bottom);
    }
    return cuts << scene.bounds.bottom();
}

QList<QRectF> columnsOf(const QRectF &bounds, const QList<double> &cuts, int count)
{
    QList<QRectF> columns;
    double top = bounds.top();
    while (top < bounds.bottom()) {
        const double wanted = top + (bounds.bottom() - top) / double(count - columns.size());
        const auto later = std::ranges::upper_bound(cuts, top + 1);
        const double cut = later == cuts.end()
                               ? bounds.bottom()
                               : *std::ranges::min_element(later, cuts.end(), {}, [=](double y) {
                                     return std::abs(y - wanted);
                                 });
        columns += QRectF(QPointF(bounds.left(), top), QPointF(bounds.right(), cut));
        top = cut;
    }
    return columns;
}

QRectF uncutPart(const GraphScene &scene, Range heights)
{
    const QList<double> cuts = QList{scene.bounds.top()} + cutsOf(scene);
    const auto top =
        std::clamp(std::ranges::upper_bound(cuts, heights.lower), cuts.begin() + 1, cuts.end() - 1)
        - 1;
    const auto bottom =
        std::clamp(std::ranges::lower_bound(cuts, heights.upper), top + 1, cuts.end() - 1);
    return {QPointF(scene.bounds.left(), *top), QPointF(scene.bounds.right(), *bottom)};
}

double zoomOf(const QList<QRectF> &columns, QSizeF room)
{
    constexpr double largest = 1.25;
    const double width = double(columns.size()) * (columns.first().width() + columnGap) - columnGap;
    return std::min({room.width() / width,
                     room.height() / std::ranges::max(columns, {}, &QRectF::height).height(),
                     largest});
}

QList<QRectF> bestColumns(const GraphScene &scene, QSizeF room)
{
    constexpr int mostColumns = 40;
    const QList<double> cuts = cutsOf(scene);
    QList<QRectF> best = {scene.bounds};
    for (int count = 2; count <= mostColumns && zoomOf(best, room) < 0.8; ++count) {
        if (const QList<QRectF> columns = columnsOf(scene.bounds, cuts, count);
            zoomOf(columns, room) > 1.05 * zoomOf(best, room))
            best = columns;
    }
    return best;
}

} // namespace

int graphHeight(const GraphScene &scene, int width)
{
    constexpr double zoom = 0.85;
    constexpr double shortestColumn = 500;
    const double fitting = (width / zoom + columnGap) / (scene.bounds.width() + columnGap);
    const int count = std::max(int(std::min(fitting, scene.bounds.height() / shortestColumn)), 1);
    const QList<QRectF> columns = columnsOf(scene.bounds, cutsOf(scene), count);
    const double height = std::ranges::max(columns, {}, &QRectF::height).height();
    return int(std::min(height * std::min(zoom, width / scene.bounds.width()), 2.0 * width));
}

void paintGraphPage(QPainter &painter, const PageLayout &page, QSize size)
{
    const GraphScene &scene = *page.spec.graph;
    const QPalette palette = Theme::paperPalette();
    const ChartFrame frame(page.spec, page.font, palette, size, page.style);
    const QRectF area = QRect({}, size).marginsRemoved(
        frame.margins() + QMargins(10, 4, 0, QFontMetrics(page.font).height() + 4));
    const QList<QRectF> columns =
        page.zoom ? QList{uncutPart(scene, page.zoom->y)} : bestColumns(scene, area.size());
    const double zoom = zoomOf(columns, area.size());

    painter.fillRect(QRect({}, size), palette.base());
    const double pitch = area.width() / double(columns.size());
    for (qsizetype index = 0; index < columns.size(); ++index) {
        const QRectF &column = columns[index];
        painter.save();
        painter.translate(area.left() + (double(index) + 0.5) * pitch, area.top());
        painter.scale(zoom, zoom);
        painter.translate(-column.center().x(), -column.top());
        GraphPainter(scene, page.font, palette)
            .paint(painter, column, zoom * page.magnification() * 2);
        painter.restore();
    }
    frame.paint(painter, columns.size() > 1
                             ? Tr::tr("Each column continues at the top of the next.")
                             : QString());
}

} // namespace Layerscope
