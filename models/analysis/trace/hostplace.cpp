#include "hostplace.h"

#include <QRegularExpression>

#include <ranges>

namespace Layerscope {

bool isLibraryFrame(const QString &name)
{
    // PyTorch's profiler cuts the folders of the search path off, so the names have to tell.
    static const QRegularExpression library(
        R"(^<|-packages/|/lib/python\d)"
        R"(|^(torch|functorch|triton|numpy|PIL|tqdm|asyncio|collections|concurrent|ctypes|importlib)"
        R"(|json|logging|multiprocessing|re|unittest)/)"
        R"(|^(_\w+|abc|codecs|contextlib|copy|dataclasses|enum|functools|inspect|os|pathlib|pickle)"
        R"(|posixpath|queue|random|runpy|selectors|threading|traceback|types|typing|warnings)"
        R"(|weakref)\.py\()");
    return name.contains(library);
}

QString describeFrame(const QString &name)
{
    static const QRegularExpression frame(R"(^(?:.*[/\\])?([^/\\]+)\((\d+)\): (.+)$)");
    static const QRegularExpression address(" at 0x[0-9a-f]+");
    return QString(name).replace(frame, R"(\3 (\1:\2))").remove(address);
}

QString withoutLineNumber(QString name)
{
    static const QRegularExpression line(R"(\(\d+\)(?=: ))");
    return name.remove(line);
}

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
