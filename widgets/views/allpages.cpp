#include "compare/comparepage.h"
#include "diff/diffpage.h"
#include "estimate/estimatepage.h"
#include "graph/graphpage.h"
#include "memory/memorypage.h"
#include "overview/overviewpage.h"
#include "roofline/rooflinepage.h"
#include "timeline/timelinepage.h"
#include "tuning/tuningpage.h"
#include "whatif/whatifpage.h"

namespace Layerscope {

QList<ViewPage *> createPages(Workspace *workspace, Selection *selection)
{
    auto *whatIf = new WhatIfPage(workspace, selection);
    auto *overview = new OverviewPage(workspace, selection);
    QObject::connect(overview, &OverviewPage::replayWanted, whatIf, &WhatIfPage::showFixes);
    const QList<ViewPage *> subclasses = {overview,
                                          new ComparePage(workspace, selection),
                                          new DiffPage(workspace, selection),
                                          new EstimatePage(workspace, selection),
                                          new GraphPage(workspace, selection),
                                          new MemoryPage(workspace, selection),
                                          new RooflinePage(workspace, selection),
                                          new TimelinePage(workspace, selection),
                                          new TuningPage(workspace, selection),
                                          whatIf};
    QList<ViewPage *> pages;
    for (const View &view : allViews()) {
        const auto own = std::ranges::find(subclasses, view.name, &QObject::objectName);
        pages += own == subclasses.end() ? new ViewPage(view, workspace, selection) : *own;
        if (view.takes == View::Takes::CurrentRun)
            whatIf->offerChangesIn(pages.last(), selection);
    }
    return pages;
}

} // namespace Layerscope
