#include "hostplace.h"

#include <ranges>

namespace Layerscope {

HostPlace::HostPlace(const Timeline &timeline, const ReplayGraph::Chain &chain, TimeSpan span)
{
    for (const size_t lane : chain.lanes) {
        for (const EventId id : Timeline::stackAround(timeline.lanes[lane], span)) {
            const TimelineEvent &event = timeline.event(id);
            const EventLabel &label = timeline.labelOf(event);
            if (label.kind == EventKind::DataLoading && !loader)
                loader = &label;
            if (label.kind == EventKind::Python)
                frames.push_back(&label);
            else if (label.isApiCall || label.nesting == Nesting::Operator)
                call = call ? call : &label;
            else if (label.step == StepMarking::None)
                range = &label;
            if (label.nesting == Nesting::Module
                || (label.nesting == Nesting::Range && !label.isCollective
                    && !label.name.startsWith(u"enumerate(")))
                ownRange = &label;
            layer = layer < 0 ? event.layer : layer;
        }
    }
}

const EventLabel *HostPlace::ownFunction() const
{
    for (const EventLabel *frame : std::views::reverse(frames)) {
        if (!isLibraryFrame(frame->name))
            return frame;
    }
    return nullptr;
}

const EventLabel *HostPlace::function() const
{
    const EventLabel *own = ownFunction();
    return own || frames.empty() ? own : frames.back();
}

QString HostPlace::inProgram() const
{
    if (const EventLabel *own = ownFunction())
        return describeFrame(own->name);
    if (!ownRange)
        return {};
    // Modules of one class are one place in the code.
    return ownRange->nesting == Nesting::Module ? withoutNumbers(ownRange->nameInPath())
                                                : ownRange->nameInPath();
}

} // namespace Layerscope
