#include "chartexport.h"

#include "graphexport.h"
#include "pagelayout.h"
#include "plot.h"
#include "tablewriter.h"
#include "theme.h"
#include "timelineexport.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>
#include <QWidget>

namespace Layerscope {
namespace {

constexpr int pixelsPerInch = ChartPage::pixelsPerInch;

void paintChart(QPaintDevice *device, const PageLayout &layout, bool isVector)
{
    const QSizeF exact = QSizeF(layout.size) / layout.magnification();
    const QSize size(qCeil(exact.width() - 1e-6), qCeil(exact.height() - 1e-6));
    if (layout.spec.timeline.events || layout.spec.graph) {
        QPainter painter(device);
        painter.scale(layout.magnification(), layout.magnification());
        (layout.spec.graph ? paintGraphPage : paintTimelinePage)(painter, layout, size);
        return;
    }
    Plot plot(layout.style);
    plot.widget()->setFont(layout.font);
    plot.widget()->setPalette(Theme::paperPalette());
    plot.setSpec(layout.spec);
    plot.setZoom(layout.zoom);
    plot.paint(device, size, layout.magnification(), isVector);
}

} // namespace

std::optional<ChartFormat> chartFormatOf(const QString &path)
{
    const qsizetype index =
        QStringList{"png", "svg", "pdf"}.indexOf(QFileInfo(path).suffix().toLower());
    return index < 0 ? std::nullopt : std::optional(ChartFormat(index));
}

QImage chartImage(const ChartSpec &spec, const ChartPage &page)
{
    const PageLayout layout(spec, page);
    // With an alpha channel, Qt draws text without the colour fringes meant for one screen.
    QImage image(layout.size * page.scale, QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(page.scale);
    image.fill(Qt::white);
    paintChart(&image, layout, false);
    const int dotsPerMeter = qRound(pixelsPerInch * page.scale / 0.0254);
    image.setDotsPerMeterX(dotsPerMeter);
    image.setDotsPerMeterY(dotsPerMeter);
    return image;
}

QByteArray chartFile(const ChartSpec &spec, const ChartPage &page, ChartFormat format)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    const PageLayout layout(spec, page);
    const QString title = printable(layout.spec.caption.title);
    if (format == ChartFormat::Png) {
        chartImage(spec, page).save(&buffer, "PNG");
    } else if (format == ChartFormat::Svg) {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setSize(layout.size);
        svg.setViewBox(QRect({}, layout.size));
        svg.setResolution(pixelsPerInch);
        // Qt 6.4 writes these two unescaped.
        svg.setTitle(title.toHtmlEscaped());
        svg.setDescription(printable(spec.caption.headline).toHtmlEscaped());
        paintChart(&svg, layout, true);
    } else {
        QPdfWriter pdf(&buffer);
        pdf.setTitle(title);
        pdf.setCreator("Layerscope");
        pdf.setResolution(pixelsPerInch);
        pdf.setPageSize(QPageSize(QSizeF(layout.size) / pixelsPerInch, QPageSize::Inch, {},
                                  QPageSize::ExactMatch));
        pdf.setPageMargins({});
        paintChart(&pdf, layout, true);
    }
    return buffer.data();
}

QByteArray chartFigure(const ChartSpec &spec)
{
    return chartFile(spec, {.size = {900, 0}}, ChartFormat::Svg);
}

} // namespace Layerscope
