#include "plot.h"

#include "axisticks.h"
#include "chartframe.h"
#include "elision.h"
#include "markers.h"
#include "tablewriter.h"
#include "theme.h"
#include "tr.h"

#include <qcustomplot.h>

namespace Layerscope {
namespace {

class Ticker : public QCPAxisTicker
{
public:
    using Source = std::function<QList<Tick>(Range)>;
    explicit Ticker(Source source)
        : m_source(std::move(source))
    {}

    void generate(const QCPRange &range, const QLocale &, QChar, int, QVector<double> &positions,
                  QVector<double> *, QVector<QString> *labels) override
    {
        positions.clear();
        QStringList texts;
        for (const Tick &tick : m_source({range.lower, range.upper})) {
            positions += tick.position;
            texts += tick.label;
        }
        if (labels)
            *labels = texts;
    }

private:
    Source m_source;
};

// Paints through a function, at its layer's turn. The plot owns it.
class Overlay : public QCPLayerable
{
public:
    Overlay(QCustomPlot *plot, const QString &layer, std::function<void(QPainter &)> paint)
        : QCPLayerable(plot, layer)
        , m_paint(std::move(paint))
    {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter *painter) const override
    {
        painter->setRenderHint(QPainter::Antialiasing);
    }
    void draw(QCPPainter *painter) override { m_paint(*painter); }

private:
    std::function<void(QPainter &)> m_paint;
};

} // namespace

class Plot::Canvas : public QCustomPlot
{
public:
    Canvas(const ChartStyle &style, QWidget *parent);

    void rebuild();
    void updateLayout() override;

    ChartSpec spec;
    MarkPainter marks;
    BandPainter bands;
    ChartSelection selection;
    std::optional<Viewport> zoom;

protected:
    void changeEvent(QEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void setUpAxis(QCPAxis *axis, const ChartAxis &definition);
    QList<Tick> ticksOf(const QCPAxis *axis, const ChartAxis &definition, Range range) const;
    void addGraphOf(const ChartSeries &series, QCPGraph *&lastArea);
    void paintMask(QPainter &painter) const;
    QString categoriesInView() const;

    ChartStyle m_style;
    ChartFrame m_frame;
    QSize m_plotSize; // Estimated, since the ticks must be chosen before the axes have their place.
};

Plot::Canvas::Canvas(const ChartStyle &style, QWidget *parent)
    : QCustomPlot(parent)
    , m_style(style)
{
    setMinimumSize(1, 1); // QCustomPlot cannot paint at a size of zero.
    setViewport(rect());
    setInteractions({});
    setAutoAddPlottableToLegend(false);
    addLayer("marks", layer("main"));
    new Overlay(this, "grid", [this](QPainter &painter) {
        marks.paintCloud(painter, palette());
        bands.paint(painter, palette());
    });
    new Overlay(this, "marks", [this](QPainter &painter) {
        painter.setFont(font());
        marks.paintMarks(painter, palette());
        marks.paintSelection(painter, palette(), selection);
        marks.paintLabels(painter, palette());
    });
    new Overlay(this, "marks", [this](QPainter &painter) { paintMask(painter); });
    new Overlay(this, "legend",
                [this](QPainter &painter) { m_frame.paint(painter, categoriesInView()); });
    axisRect()->setMinimumMargins({10, 6, 24, 4});
    marks = MarkPainter(&spec, m_style);
}

void Plot::Canvas::rebuild()
{
    setBackground(palette().brush(QPalette::Base));
    setUpAxis(xAxis, spec.x);
    setUpAxis(yAxis, spec.y);
    marks = MarkPainter(&spec, m_style);
    clearGraphs();
    QCPGraph *lastArea = nullptr;
    for (const ChartSeries &series : std::as_const(spec.series)) {
        if (series.style == ChartSeries::Line || series.style == ChartSeries::Steps
            || series.style == ChartSeries::Area || series.isCalculated())
            addGraphOf(series, lastArea);
    }
}

void Plot::Canvas::changeEvent(QEvent *event)
{
    QCustomPlot::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        rebuild();
        replot(rpQueuedReplot);
    }
}

// QCustomPlot would draw at once, even if it is about to draw again.
void Plot::Canvas::resizeEvent(QResizeEvent *event)
{
    if (mReplotQueued) {
        setViewport(rect());
        updateLayout();
    } else {
        QCustomPlot::resizeEvent(event);
    }
}

void Plot::Canvas::setUpAxis(QCPAxis *axis, const ChartAxis &definition)
{
    const bool hasCategories = !definition.categories.isEmpty();
    const bool isUsed = !spec.isEmpty() && (hasCategories || !definition.title.isEmpty());
    axis->setVisible(isUsed);
    axis->setScaleType(definition.isLogarithmic() ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    axis->setRangeReversed(hasCategories);
    axis->setTicker(QSharedPointer<Ticker>::create(
        [=, this, &definition](Range range) { return ticksOf(axis, definition, range); }));
    axis->setNumberFormat("f"); // Keeps QCustomPlot from reading an "e" in a label as an exponent.
    axis->setSubTicks(false);
    axis->setTickLength(0, hasCategories ? 0 : 3);
    axis->setLabel(printable(definition.title));
    axis->setLabelFont(font());
    axis->setTickLabelFont(font());
    axis->setLabelColor(Theme::ink(palette(), 1));
    axis->setTickLabelColor(Theme::ink(palette(), 0.85));
    axis->setBasePen(QPen(Theme::ink(palette(), 0.5)));
    axis->setTickPen(axis->basePen());
    // Dots need a line that leads to their category's name.
    const bool hasDots =
        isUsed && spec.series.first().style == ChartSeries::Points && !m_style.hasLabelsAbove;
    axis->grid()->setVisible(
        isUsed
        && (hasCategories
                ? hasDots
                : !spec.isIcicle() && (!m_style.hasLabelsAbove || spec.x.isLogarithmic())));
    axis->grid()->setPen(QPen(Theme::ink(palette(), 0.1)));
    axis->grid()->setZeroLinePen(hasCategories ? Qt::NoPen : axis->basePen());
}

QList<Tick> Plot::Canvas::ticksOf(const QCPAxis *axis, const ChartAxis &definition,
                                  Range range) const
{
    const QFontMetrics metrics(font());
    if (axis == xAxis) {
        const bool hasShortLabels = definition.scale == ChartAxis::Log2;
        const int labelWidth = metrics.horizontalAdvance(
            hasShortLabels ? "0,000" : "0" + formatRoundQuantity(range.upper, definition.unit));
        return axisTicks(definition, range, m_plotSize.width(), labelWidth + metrics.height());
    }
    const double spacing = metrics.height() * (definition.categories.isEmpty() ? 1.7 : 1);
    QList<Tick> ticks = axisTicks(definition, range, m_plotSize.height(), spacing);
    if (definition.categories.isEmpty())
        return ticks;
    QStringList labels;
    for (const Tick &tick : std::as_const(ticks))
        labels += printable(tick.label);
    for (Tick &tick : ticks)
        tick.label = m_style.hasLabelsAbove
                         ? QString()
                         : elidedApart(printable(tick.label), labels, metrics,
                                       int(viewport().width() * widestLabelShare));
    return ticks;
}

void Plot::Canvas::addGraphOf(const ChartSeries &series, QCPGraph *&lastArea)
{
    QVector<QCPGraphData> data;
    data.reserve(series.points.size());
    for (const ChartPoint &point : series.points) {
        if ((point.x > 0 || !spec.x.isLogarithmic()) && (point.y > 0 || !spec.y.isLogarithmic()))
            data += QCPGraphData(point.x, point.y);
    }
    QCPGraph *graph = addGraph();
    graph->data()->set(data);
    graph->setAdaptiveSampling(false); // It draws bands that are not in the data.

    QColor color = colorOf(series, palette());
    graph->setPen(linePen(series, palette()));
    if (series.style == ChartSeries::Steps)
        graph->setLineStyle(QCPGraph::lsStepLeft);
    if (series.style == ChartSeries::Area) {
        color.setAlphaF(0.7F);
        graph->setBrush(color);
        graph->setChannelFillGraph(std::exchange(lastArea, graph));
    }
}

void Plot::Canvas::updateLayout()
{
    const QSize size = viewport().size();
    m_frame = ChartFrame(spec, font(), palette(), size, m_style);
    plotLayout()->setAutoMargins(QCP::msNone);
    plotLayout()->setMargins(m_frame.margins());

    const QFontMetrics metrics(font());
    const int line = metrics.height();
    m_plotSize = size.shrunkBy(m_frame.margins() + QMargins(7 * line, 0, 24, axisHeight(line)));
    const int rows = m_plotSize.height() / categoryPixels(m_style, line);
    const int categories =
        std::max({1, rows, m_style.isExport ? int(spec.y.categories.size()) : 0});
    Viewport view = zoom ? *zoom : fittingViewport(spec, categories);
    const auto layOut = [&] {
        xAxis->setRange(view.x.lower, view.x.upper);
        yAxis->setRange(view.y.lower, view.y.upper);
        QCustomPlot::updateLayout();
    };
    // Only the first pass tells how wide the names of the categories leave the plot.
    layOut();
    m_plotSize.setWidth(axisRect()->width());
    if (!zoom)
        view.x = withRoomForLabels(view.x, spec, metrics, m_plotSize.width());
    xAxis->setLabel(
        metrics.elidedText(printable(spec.x.title), Qt::ElideRight, m_plotSize.width() + 2 * 24));
    layOut();
    // QCustomPlot puts the lower end of a vertical axis on the last row of pixels, not below it.
    marks.setView(view, QRectF(axisRect()->rect()).translated(0, -1));
    bands = BandPainter(&spec, &marks, view.x, axisRect()->width());
}

// Qt writes no clipping into an SVG, so whatever leaves the plot area is painted over instead.
void Plot::Canvas::paintMask(QPainter &painter) const
{
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (const QRect &rect : QRegion(viewport()) - axisRect()->rect())
        painter.fillRect(rect, palette().base());
}

QString Plot::Canvas::categoriesInView() const
{
    const qsizetype count = spec.y.categories.size();
    const auto rowAt = [=](double position) {
        return qsizetype(std::clamp<double>(position + 1, 0, count));
    };
    const qsizetype first = rowAt(std::ceil(yAxis->range().lower));
    const qsizetype last = rowAt(std::floor(yAxis->range().upper));
    if (m_style.isExport || (first <= 1 && last == count))
        return {};
    return Tr::tr("Rows %1–%2 of %3")
        .arg(std::max<qsizetype>(first, 1))
        .arg(last)
        .arg(std::max(count, spec.y.allCategories));
}

Plot::Plot(const ChartStyle &style, QWidget *parent)
    : m_canvas(std::make_unique<Canvas>(style, parent))
{}

Plot::~Plot() = default;

QWidget *Plot::widget() const
{
    return m_canvas.get();
}

const ChartSpec &Plot::spec() const
{
    return m_canvas->spec;
}

void Plot::setSpec(const ChartSpec &spec)
{
    m_canvas->spec = spec;
    m_canvas->rebuild();
    setZoom(std::nullopt);
}

void Plot::setSelection(const ChartSelection &selection)
{
    m_canvas->selection = selection;
    m_canvas->replot(QCustomPlot::rpQueuedReplot);
}

std::optional<Viewport> Plot::zoom() const
{
    return m_canvas->zoom;
}

void Plot::setZoom(const std::optional<Viewport> &viewport)
{
    if (!viewport || (canShow(spec().x, viewport->x) && canShow(spec().y, viewport->y)))
        m_canvas->zoom = viewport;
    m_canvas->updateLayout();
    m_canvas->replot(QCustomPlot::rpQueuedReplot);
}

Viewport Plot::viewport() const
{
    const QCPRange x = m_canvas->xAxis->range();
    const QCPRange y = m_canvas->yAxis->range();
    return {{x.lower, x.upper}, {y.lower, y.upper}};
}

void Plot::pan(QPointF pixels)
{
    const auto shifted = [](const QCPAxis *axis, double by) {
        const auto moved = [&](double value) {
            return axis->pixelToCoord(axis->coordToPixel(value) - by);
        };
        return Range{moved(axis->range().lower), moved(axis->range().upper)};
    };
    Viewport view{shifted(m_canvas->xAxis, pixels.x()), shifted(m_canvas->yAxis, pixels.y())};
    if (const qsizetype categories = spec().y.categories.size(); categories > 0) {
        const double shown = view.y.upper - view.y.lower;
        const double first = shown >= categories
                                 ? viewport().y.lower
                                 : std::clamp(view.y.lower, -0.5, categories - 0.5 - shown);
        // Bars that did not start at their axis would mislead.
        view = {spec().isIcicle() ? view.x : viewport().x, {first, first + shown}};
    } else if (spec().bands.slices) {
        view.y = viewport().y;
    }
    setZoom(view);
}

void Plot::zoomAround(QPointF position, double factor)
{
    QCPAxis *x = m_canvas->xAxis;
    QCPAxis *y = m_canvas->yAxis;
    if (spec().isIcicle() || spec().bands.slices) {
        x->scaleRange(factor, x->pixelToCoord(position.x()));
    } else if (spec().y.categories.isEmpty()) {
        x->scaleRange(factor, x->pixelToCoord(position.x()));
        y->scaleRange(factor, y->pixelToCoord(position.y()));
    } else {
        x->scaleRange(factor, spec().x.isLogarithmic() ? x->range().lower : 0);
    }
    setZoom(viewport());
}

const MarkPainter &Plot::marks() const
{
    return m_canvas->marks;
}

const BandPainter &Plot::bands() const
{
    return m_canvas->bands;
}

void Plot::paint(QPaintDevice *device, QSize size, double scale, bool isVector)
{
    QCPPainter painter(device);
    painter.setMode(QCPPainter::pmVectorized, isVector);
    painter.setMode(QCPPainter::pmNonCosmetic);
    painter.scale(scale, scale);
    m_canvas->toPainter(&painter, size.width(), size.height());
}

} // namespace Layerscope
