#pragma once

#include "shownlanes.h"
#include "tablemodel.h"

#include <QColor>
#include <QLineF>
#include <QVarLengthArray>

namespace Layerscope {

struct GraphScene;

// Nobody scrolls through more bars than this; the table has the rest.
constexpr qsizetype mostCategories = 500;

struct ChartAxis
{
    enum Scale { Linear, Log10, Log2 };

    QString title;
    Unit unit = Unit::Number;
    Scale scale = Linear;
    // Only on the y axis, for bars or dots. Category i lies at y = i, counted from the top.
    QStringList categories;
    qsizetype allCategories = 0; // How many there would be, if the list was cut short.
    double unitReference = 0; // A value whose unit all its ticks take; 0 leaves that to them.

    bool isLogarithmic() const { return scale != Linear; }
};

struct ChartPoint
{
    enum class Accent { None, Best, SetAside, Estimated };

    double x = 0;
    double y = 0;
    QString toolTip; // Plain text. A point without one cannot be pointed at.
    QString label; // Drawn beside it.
    LayerSet layers; // What a click selects.
    int row = -1; // Its row in the view's table.
    double size = 7; // Of a point, in pixels.
    std::optional<int> marker; // Its shape, if it is not the series's.
    double start = 0; // Where a block or a range begins.
    QColor color; // If it is not the series's.
    Accent accent = Accent::None;
    QLineF whisker; // Its measured spread, in the axes' values. May be null.
};

struct ChartSeries
{
    enum Style {
        Bars, // Horizontal: x is the length, y the category. Those of one category are stacked.
        Blocks, // Of an icicle: bars that have a start, and their label inside.
        Line,
        Steps,
        DashedLine, // Calculated, so it does not widen the axes.
        Limit, // The same, but solid.
        Area, // Filled down to the previous area.
        Band, // It only names and colours one of the chart's bands.
        Points,
        Crosses, // Along the top, for things that have an x but no y.
        Ranges, // Across a bar, from their start to their x.
    };

    QString name; // Empty to stay out of the legend.
    Style style = Line;
    QColor color; // Invalid for a neutral one.
    QList<ChartPoint> points;
    int marker = 0; // The shape of its points, or the dashes of a limit.
    ChartPoint::Accent accent = ChartPoint::Accent::None; // In the legend.

    bool isCalculated() const { return style == DashedLine || style == Limit; }
};

// Up to millions of plain points, behind the series.
struct ChartCloud
{
    QString name;
    QList<QPointF> points; // Too many to search at each layout, so give the outermost as inView.
    QList<qint64> numbers; // What each point is known by.
    std::function<QString(qint64 number)> toolTip;
    RunId run = RunId::None; // That the points are of.
};

// Stacked areas over up to millions of moments, asked for as finely as the pixels can show them.
// The chart's first series are their legend, from the lowest band up.
struct ChartBands
{
    using Tops = QVarLengthArray<double, 10>;

    struct Slice
    {
        double start = 0;
        double end = 0;
        qint64 number = 0; // What the moment that it shows is known by.
        Tops tops;
    };

    std::function<std::vector<Slice>(double from, double to, int columns)> slices; // In order.
    std::function<QString(qint64 number, qsizetype band)> toolTip;
};

// A trace's events. They are drawn straight from the run, since there may be millions.
struct ChartTimeline
{
    struct Marker
    {
        qint64 timeNs = 0;
        QString note;
        QString spelling; // In the view's options.
    };

    RunView run;
    std::shared_ptr<const Timeline> events; // Null in any other chart.
    std::optional<TimeSpan> range; // The one that is measured.
    std::vector<bool> matches; // By label; empty without a search.
    // By lane: where the critical path runs, in order. Empty unless the rest is to be dimmed.
    std::vector<std::vector<TimeSpan>> criticalSpans;
    QList<std::shared_ptr<const Timeline>> stacked; // Held, so that they need not be read again.
    std::vector<ShownLane> lanes;
    QList<Marker> markers; // In order.
    bool colorsByName = true;
};

// All that a chart shows, as plain data. The window and every export draw from it.
struct ChartSpec
{
    Caption caption;
    ChartAxis x;
    ChartAxis y;
    QList<ChartSeries> series;

    bool hasEqualAxes = false;
    ChartCloud cloud;
    ChartBands bands;
    QList<QPointF> inView; // Further places that the axes must include.
    // With one of these, the series are only its legend.
    ChartTimeline timeline;
    std::shared_ptr<const GraphScene> graph;
    QString conclusion; // For a slide's title, if the headline begins with something else.

    bool isIcicle() const
    {
        return !series.isEmpty() && series.first().style == ChartSeries::Blocks;
    }

    bool isEmpty() const
    {
        return !timeline.events && !graph
               && std::ranges::all_of(series,
                                      [](const ChartSeries &one) { return one.points.isEmpty(); });
    }
};

} // namespace Layerscope
