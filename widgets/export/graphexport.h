#pragma once

#include "pagelayout.h"

class QPainter;

namespace Layerscope {

// The height in which the graph can be read, on a page of that width.
int graphHeight(const GraphScene &scene, int width);
// The ranks that are in view, if it is zoomed; or else all of it, cut into as many columns as make
// it largest.
void paintGraphPage(QPainter &painter, const PageLayout &page, QSize size);

} // namespace Layerscope
