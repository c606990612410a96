#pragma once

#include <QColor>
#include <QPalette>

namespace Layerscope::Theme {

// Both sets can be told apart by colour-blind readers, and from each other.
QColor deviceColor(int index);
QColor categoryColor(int index);
// For a further run on a device that is already in the chart.
QColor shaded(const QColor &color, int repeat);

// Between the palette's background (0) and its text (1).
QColor ink(const QPalette &palette, double strength);
QPalette lightPalette();
QPalette darkPalette();
// Black on white, for exports.
QPalette paperPalette();

} // namespace Layerscope::Theme
