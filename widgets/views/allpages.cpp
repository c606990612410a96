#include "compare/comparepage.h"
#include "diff/diffpage.h"
#include "estimate/estimatepage.h"
#include "graph/graphpage.h"
#include "kernels/kernelspage.h"
#include "layers/layerspage.h"
#include "memory/memorypage.h"
#include "ranks/rankspage.h"
#include "roofline/rooflinepage.h"
#include "scaling/scalingpage.h"
#include "steps/stepspage.h"
#include "timeline/timelinepage.h"
#include "tuning/tuningpage.h"

namespace Layerscope {

QList<ViewPage *> createPages(Workspace *workspace, Selection *selection)
{
    return {new LayersPage(workspace, selection),   new ScalingPage(workspace, selection),
            new ComparePage(workspace, selection),  new GraphPage(workspace, selection),
            new RooflinePage(workspace, selection), new TuningPage(workspace, selection),
            new EstimatePage(workspace, selection), new DiffPage(workspace, selection),
            new StepsPage(workspace, selection),    new KernelsPage(workspace, selection),
            new TimelinePage(workspace, selection), new MemoryPage(workspace, selection),
            new RanksPage(workspace, selection)};
}

} // namespace Layerscope
