#include "compare/comparepage.h"
#include "diff/diffpage.h"
#include "estimate/estimatepage.h"
#include "graph/graphpage.h"
#include "memory/memorypage.h"
#include "overview/overviewpage.h"
#include "query/querypage.h"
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
    auto *timeline = new TimelinePage(workspace, selection);
    auto *diff = new DiffPage(workspace, selection);
    QObject::connect(diff, &DiffPage::stackWanted, timeline, &TimelinePage::stackRuns);
    const QList<ViewPage *> subclasses = {overview,
                                          new ComparePage(workspace, selection),
                                          diff,
                                          new EstimatePage(workspace, selection),
                                          new GraphPage(workspace, selection),
                                          new MemoryPage(workspace, selection),
                                          new QueryPage(workspace, selection),
                                          new RooflinePage(workspace, selection),
                                          timeline,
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
