#include "eventinspection.h"

#include "homefolders.h"
#include "notices.h"
#include "pythonframes.h"
#include "quantity.h"
#include "tr.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <cmath>

namespace Layerscope {
namespace {

QString valueOf(const Timeline &timeline, EventId id)
{
    const Lane &lane = timeline.laneOf(id);
    return formatQuantity(lane.values[quint32(id) - lane.firstId], lane.unit);
}

// Innermost first, as it says most.
QList<Detail> stackDetails(const Timeline &timeline, const Lane &lane, EventId inner,
                           const QString &section)
{
    constexpr qsizetype mostFrames = 200;
    QList<Detail> details;
    for (const EventId outer : Timeline::stackAround(lane, timeline.event(inner).span())) {
        if (&lane != &timeline.laneOf(inner) || outer < inner)
            details.prepend({section, {}, timeline.labelOf(timeline.event(outer)).name});
    }
    return details.mid(0, mostFrames);
}

QList<Detail> withLibrariesMarked(const QList<Detail> &frames, bool unfoldsLibraries)
{
    const auto isLibrary = [](const Detail &frame) { return isLibraryFrame(frame.value); };
    QList<Detail> marked;
    for (auto first = frames.begin(); first != frames.end();) {
        const auto end = std::find_if_not(first, frames.end(), isLibrary);
        if (end - first > 1 && !unfoldsLibraries) {
            marked += {first->section, libraryFrameName,
                       Tr::tr("▸ %Ln library frame(s)", nullptr, end - first)};
            first = end;
        } else {
            marked +=
                {first->section, end > first && unfoldsLibraries ? libraryFrameName : QString(),
                 first->value};
            ++first;
        }
    }
    return marked;
}

// The events at the other ends of its edges.
QList<std::pair<QString, QString>> edgeDetails(const Timeline &timeline, EventId id)
{
    QList<std::pair<QString, QString>> details;
    qint64 launched = 0;
    const auto nameOf = [&](EventId other) {
        return displayName(timeline.labelOf(timeline.event(other)));
    };
    for (const Edge &edge : timeline.edges) {
        if (edge.kind == Edge::Kind::Launch)
            launched += edge.from == id ? 1 : 0;
        else if (edge.to == id && edge.kind == Edge::Kind::Backward)
            details += {Tr::tr("Forward operator"), nameOf(edge.from)};
        else if (edge.to == id)
            details +=
                {edge.kind == Edge::Kind::Record ? Tr::tr("Recorded after") : Tr::tr("Waits for"),
                 nameOf(edge.from)};
        else if (edge.from == id && edge.kind == Edge::Kind::Backward)
            details += {Tr::tr("Backward node"), nameOf(edge.to)};
    }
    if (launched > 1)
        details += {Tr::tr("Launches"), Tr::tr("%Ln GPU operation(s)", nullptr, launched)};
    return details;
}

} // namespace

QList<Detail> inspectEvent(const Timeline &timeline, EventId id)
{
    const TimelineEvent &event = timeline.event(id);
    const EventLabel &label = timeline.labelOf(event);
    const QString title = displayName(label);
    QList<Detail> details;
    const auto add = [&](const QString &name, const QString &value) {
        if (!value.isEmpty())
            details += {title, name, value};
    };
    if (label.kind == EventKind::Sample)
        add(Tr::tr("Value"), valueOf(timeline, id));
    add(Tr::tr("Duration"), formatTime(event.span().seconds()));
    add(Tr::tr("Start"), formatOffset(event.startNs - timeline.span.startNs));
    add(Tr::tr("Category"), categoryOf(label));
    add(Tr::tr("Lane"), timeline.laneOf(id).name);
    add(Tr::tr("Launched by"), label.launchedBy);
    const bool isLaunched = label.isGpuWork() && event.link != EventId::None;
    if (isLaunched)
        add(Tr::tr("After its launch"),
            formatTime(TimeSpan{timeline.event(event.link).startNs, event.startNs}.seconds()));
    else if (label.isGpuWork())
        add(Tr::tr("Launch"), Tr::tr("not recorded"));
    add(Tr::tr("Grid"), label.shape.grid);
    add(Tr::tr("Block"), label.shape.block);
    add(Tr::tr("Occupancy"), label.shape.occupancy
                                 ? Tr::tr("%1, estimated").arg(formatShare(*label.shape.occupancy))
                                 : QString());
    add(Tr::tr("Size"),
        label.bytes ? formatQuantity(double(*label.bytes), Unit::Bytes) : QString());
    add(Tr::tr("Graph"), label.graph != 0 ? QString::number(label.graph) : QString());
    add(Tr::tr("Graph node"), label.graphNode != 0 ? QString::number(label.graphNode) : QString());
    for (const auto &[name, value] : edgeDetails(timeline, id))
        add(name, value);
    add(Tr::tr("Line"), event.line > 0 ? formatCount(event.line) : QString());
    details += argumentsOf(label);

    return details;
}

QList<Detail> argumentsOf(const EventLabel &label)
{
    const QJsonObject arguments = QJsonDocument::fromJson(label.arguments).object();
    QList<Detail> details;
    for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
        const QByteArray listed =
            QJsonDocument(QJsonArray{argument.value()}).toJson(QJsonDocument::Compact);
        const QString text = argument->isString() ? argument->toString()
                                                  : QString::fromUtf8(listed.sliced(1).chopped(1));
        details += {Tr::tr("Arguments"), argument.key(), withoutHomeFolders(text)};
    }
    return details;
}

QList<Detail> inspectStacks(const Timeline &timeline, EventId id, bool unfoldsLibraries)
{
    const TimelineEvent &event = timeline.event(id);
    QList<Detail> details;
    // For a gap, this is the launch that ends it.
    const Lane::Kind kind = timeline.laneOf(id).kind;
    const EventId onHost =
        kind == Lane::Kind::Thread || kind == Lane::Kind::Python ? id : event.link;
    if (onHost != EventId::None) {
        const Lane &thread = timeline.laneOf(onHost);
        for (const Lane &lane : timeline.lanes) {
            if (lane.kind == Lane::Kind::Python && lane.name == thread.name)
                details += withLibrariesMarked(
                    stackDetails(timeline, lane, onHost, Tr::tr("Python stack")), unfoldsLibraries);
        }
        if (thread.kind == Lane::Kind::Thread)
            details += stackDetails(timeline, thread, onHost,
                                    kind == Lane::Kind::Idle     ? Tr::tr("Ended by a launch in")
                                    : kind == Lane::Kind::Stream ? Tr::tr("Launched in")
                                                                 : Tr::tr("Inside"));
    }
    if (const EventLabel &label = timeline.labelOf(event); displayName(label) != label.name)
        details += {Tr::tr("Full name"), {}, label.name};
    return details;
}

QString describeEvent(const Timeline &timeline, EventId id)
{
    const TimelineEvent &event = timeline.event(id);
    const EventLabel &label = timeline.labelOf(event);
    QStringList facts = {label.kind == EventKind::Sample ? valueOf(timeline, id)
                                                         : formatTime(event.span().seconds())};
    if (label.isGpuWork())
        facts += {categoryOf(label), label.launchedBy};
    facts.removeAll(QString());
    return shortened(displayName(label), 120) + '\n' + facts.join(" · ");
}

QString displayName(const EventLabel &label)
{
    return label.kind == EventKind::Kernel ? shortKernelName(label.name) : label.name;
}

QString briefName(const EventLabel &label)
{
    if (label.kind == EventKind::Idle)
        return idleCauseKey(label.cause).replace(u'-', u' ');
    if (label.kind == EventKind::DataLoading)
        return Tr::tr("loader");
    const QString name = displayName(label);
    return name.endsWith(u':') ? name : name.sliced(name.lastIndexOf(u':') + 1).trimmed();
}

QString categoryOf(const EventLabel &label)
{
    static const QStringList keys = {
        {},           {},        "idle",     "data loading", "compiling", "synchronising",
        "allocating", "GPU API", "operator", "range",        "Python",    "counter"};
    return label.isGpuWork() ? categoryKey(label.category) : keys[qsizetype(label.kind)];
}

QString formatOffset(qint64 offsetNs, qint64 grainNs)
{
    const bool isCoarse = grainNs >= 100'000'000;
    const double unitNs = isCoarse ? 1e9 : 1e6;
    const int decimals = std::max(
        0, int(std::ceil(std::log10(unitNs / double(std::max<qint64>(grainNs, 1))) - 1e-9)));
    return QString::number(double(offsetNs) / unitNs, 'f', decimals) + (isCoarse ? " s" : " ms");
}

} // namespace Layerscope
