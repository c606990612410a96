#pragma once

#include "chartpage.h"

#include <QImage>

namespace Layerscope {

enum class ChartFormat { Png, Svg, Pdf };
// By the extension.
std::optional<ChartFormat> chartFormatOf(const QString &path);

// On white, with the title, legend, notices and sources.
QImage chartImage(const ChartSpec &spec, const ChartPage &page);
QByteArray chartFile(const ChartSpec &spec, const ChartPage &page, ChartFormat format);
// For a web page: only as tall as it needs to be.
QByteArray chartFigure(const ChartSpec &spec);

} // namespace Layerscope
