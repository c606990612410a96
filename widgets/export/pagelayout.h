#pragma once

#include "chartpage.h"

#include <QFont>

namespace Layerscope {

// A chart fitted to a page. It is laid out at one size of type and then magnified, so that lines,
// markers and gaps keep their proportions to the text.
struct PageLayout
{
    PageLayout(const ChartSpec &chart, const ChartPage &page);

    ChartSpec spec; // Only what the page shows.
    ChartStyle style;
    std::optional<Viewport> zoom;
    QFont font;
    QSize size; // In the page's pixels.
    double fontPt = 0; // Less than the page asks for where that leaves the plot no room.

    double magnification() const;

private:
    // Returns the height that the chart needs at the current size of type, before magnifying.
    int arrange(const ChartSpec &chart, const ChartPage &page);
};

} // namespace Layerscope
