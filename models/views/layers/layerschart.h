#pragma once

#include "breakdown.h"
#include "chartspec.h"
#include "layermodel.h"

namespace Layerscope {

// The table's, without the notices on rates and roofs, which no chart of layers draws.
Caption chartCaption(const LayerModel &model, bool drawsFlops);
// Where the time goes: a bar for each layer or group of one run, largest first.
ChartSpec layersChart(const LayerModel &model);

// Names the layers that a chart of the measure leaves out, since theirs is unknown. Empty if none
// of them could matter.
QString undrawnLayersNotice(const LayerListing &listing, Measure measure);

} // namespace Layerscope
