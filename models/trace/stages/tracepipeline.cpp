#include "tracepipeline.h"

#include "links.h"
#include "tracelayers.h"
#include "tracesummary.h"

namespace Layerscope {

Run analyseTrace(TraceBuilder builder, const TraceOptions &options)
{
    TraceDraft draft = std::move(builder).takeDraft();
    Timeline &timeline = draft.timeline;
    Run run;

    linkEvents(draft, options.keepsEvents, run.notes);
    options.checkCancelled();
    Calls calls = nestEvents(timeline);
    options.checkCancelled();
    StepChoice steps = chooseSteps(draft, calls, options.steps, run);
    options.checkCancelled();
    makeLayers(draft, std::move(calls), steps, run);
    options.checkCancelled();
    summarise(draft, std::move(steps), options.keepsEvents, run);

    if (options.keepsEvents) {
        for (Lane &lane : timeline.lanes) {
            options.checkCancelled();
            lane.events.shrink_to_fit();
            lane.arrangeRows();
        }
        run.timeline = std::make_shared<const Timeline>(std::move(timeline));
    }
    return run;
}

} // namespace Layerscope
