#include "compare/compareview.h"
#include "diff/diffview.h"
#include "estimate/estimateview.h"
#include "graph/graphview.h"
#include "kernels/kernelsview.h"
#include "layers/layersview.h"
#include "memory/memoryview.h"
#include "overview/overviewview.h"
#include "query/queryview.h"
#include "ranks/ranksview.h"
#include "roofline/rooflineview.h"
#include "scaling/scalingview.h"
#include "serving/servingview.h"
#include "source/sourceview.h"
#include "steps/stepsview.h"
#include "timeline/timelineview.h"
#include "tuning/tuningview.h"
#include "whatif/whatifview.h"

namespace Layerscope {

QList<View> allViews()
{
    return {overviewView(), layersView(), stepsView(),   whatIfView(),  timelineView(),
            kernelsView(),  sourceView(), servingView(), memoryView(),  graphView(),
            rooflineView(), tuningView(), scalingView(), compareView(), estimateView(),
            diffView(),     ranksView(),  queryView()};
}

} // namespace Layerscope
