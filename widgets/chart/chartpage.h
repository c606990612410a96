#pragma once

#include "chartlayout.h"

#include <QSize>

namespace Layerscope {

// How a chart is exported.
struct ChartPage
{
    static constexpr int pixelsPerInch = 96;
    static constexpr QSize smallest{200, 150};
    static constexpr QSize largest{4000, 4000};
    static constexpr double largestScale = 4;
    static constexpr Range fontRange{4, 72};

    struct Preset;
    // For a slide, for one column of a paper, and for the width of a page.
    static QList<Preset> presets();
    // The pixels in one "px", "mm" or "in". Nothing for another unit.
    static std::optional<double> pixelsPer(const QString &unit);

    QSize size{900, 560}; // In pixels. With a height of 0, it is as tall as the chart needs.
    double scale = 2; // Image pixels per such pixel; vector formats ignore it.
    double fontPt = 9.75; // Lines and markers grow with it.
    QString unit = "px"; // In which the user sees the size.
    int rows = 0; // Of a chart that has rows; 0 for as many as fit.
    bool showsLegend = true;
    bool showsLabels = true;
    bool showsNotices = true;
    bool isPresented = false; // With the conclusion as its title, and short figures.
    // The user's title stands in for one chart's own, and must not end up over another.
    QString title;
    QString replacedTitle;
    std::optional<Viewport> zoom;

    // Takes on the size, the type and the wording, and leaves what is shown as it is.
    void apply(const Preset &preset);
    bool matches(const Preset &preset) const;

    // As a workspace keeps it, without the zoom. What is missing or out of range is put right.
    QVariantMap state() const;
    static ChartPage fromState(const QVariantMap &state);
};

struct ChartPage::Preset
{
    QString key;
    QString title;
    ChartPage page;
};

// A zoom as a workspace keeps it. It is only given back for the chart that it was of.
QVariantMap zoomState(const ChartSpec &spec, const std::optional<Viewport> &zoom);
std::optional<Viewport> zoomFor(const ChartSpec &spec, const QVariantMap &state);

} // namespace Layerscope
