#pragma once

#include <QColor>
#include <QFont>
#include <QPalette>

namespace Layerscope::Theme {

// Between the palette's background (0) and its text (1).
QColor ink(const QPalette &palette, double strength);
// For hundreds of short texts at once, which take far longer with ligatures and kerning.
// Scripts that cannot do without shaping still get it.
QFont unshaped(QFont font);

QPalette lightPalette();
QPalette darkPalette();
// Black on white, for exports.
QPalette paperPalette();

} // namespace Layerscope::Theme
