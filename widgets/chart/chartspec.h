#pragma once

#include "tablemodel.h"

#include <QColor>

namespace Layerscope {

// Nobody scrolls through more bars than this; the table has the rest.
constexpr qsizetype mostCategories = 500;

struct ChartAxis
{
    enum Scale { Linear, Log10, Log2 };

    QString title;
    Unit unit = Unit::Number;
    Scale scale = Linear;
    // Only on the y axis, of a bar chart. Category i lies at y = i, counted from the top.
    QStringList categories;
    qsizetype allCategories = 0; // How many there would be, if the list was cut short.

    bool isLogarithmic() const { return scale != Linear; }
};

struct ChartPoint
{
    double x = 0;
    double y = 0;
    QString toolTip; // Plain text. A point without one cannot be pointed at.
    QString label; // Drawn beside it.
    LayerSet layers; // What a click selects.
    int row = -1; // Its row in the view's table.
};

struct ChartSeries
{
    enum Style {
        Bars, // Horizontal: x is the length, y the category.
        Line,
        DashedLine, // Calculated, so it does not widen the axes.
        Area, // Filled down to the previous area.
        Points,
    };

    QString name; // Empty to stay out of the legend.
    Style style = Line;
    QColor color; // Invalid for a neutral one.
    QList<ChartPoint> points;
};

// All that a chart shows, as plain data. The window and every export draw from it.
struct ChartSpec
{
    Caption caption;
    ChartAxis x;
    ChartAxis y;
    QList<ChartSeries> series;
    bool stacksBars = false; // Else the bars of a category stand side by side.
    bool hasEqualAxes = false;

    bool isEmpty() const
    {
        return std::ranges::all_of(series,
                                   [](const ChartSeries &one) { return one.points.isEmpty(); });
    }
};

} // namespace Layerscope
