#include "space.h"
#include "tr.h"
#include "trace.h"

namespace Layerscope::XProf {

const QByteArrayList &usedStats()
{
    static const QByteArrayList names = {
        // Of events.
        "annotation", "bytes_accessed", "flops", "hlo_category", "hlo_module", "hlo_op",
        "kernel_details", "level 0", "long_name", "name", "program_id", "step_name", "step_num",
        "tf_op",
        // Of planes.
        "device_type_string", "gpu_device_name", "peak_hbm_bw_gigabytes_per_second",
        "peak_teraflops_per_second"};
    return names;
}

Space readJson(Input &input)
{
    const auto isUsed = [&](const Trace::Signature &signature) {
        return input.keepsEvents() || !signature.name.startsWith(u'$');
    };
    Trace::Recording recording = Trace::readRecording(input, {usedStats(), isUsed});
    Space space;
    // Its writer stops at one of these, and leaves no mark.
    for (const size_t limit : {1'000'000, 5'000'000}) {
        if (recording.events.size() <= limit && recording.events.size() > limit / 100 * 99)
            input.reportLoss(Tr::tr("the writer of this file stops at about this many events; open "
                                    "the .xplane.pb beside it"));
    }

    struct Position
    {
        size_t plane;
        size_t line;
        quint32 signature;
    };
    std::vector<Position> positions;
    QHash<QString, size_t> planes;
    QHash<int, size_t> lines;
    JsonParser parser;
    for (const Trace::Signature &signature : recording.signatures) {
        if (!planes.contains(signature.process)) {
            planes[signature.process] = space.planes.size();
            space.planes.push_back({recording.processNames.value(signature.process)});
        }
        Plane &plane = space.planes[planes[signature.process]];
        if (!lines.contains(signature.lane)) {
            if (plane.name.isEmpty()
                || (plane.name.contains(u"/device:")
                    && !recording.namedLanes.contains(signature.lane)))
                input.reportLoss(Tr::tr(
                    "a process or thread has no name, so it is not clear what its events are"));
            lines[signature.lane] = plane.lines.size();
            plane.lines.push_back({recording.laneNames[signature.lane]});
        }
        positions.push_back(
            {planes[signature.process], lines[signature.lane], quint32(plane.signatures.size())});
        Signature &own = plane.signatures.emplace_back(Signature{signature.name});
        for (const auto &[key, value] :
             parser.parse(signature.arguments).value_or(Json()).members())
            own.stats[key] = value.text();
        if (own.stats.contains("long_name"))
            own.shortName = std::exchange(own.name, own.stats["long_name"]);
    }
    for (; !recording.events.empty(); recording.events.pop_front()) {
        const Trace::Event &event = recording.events.front();
        const Position &position = positions[event.signature];
        space.planes[position.plane].lines[position.line].events.push_back(
            {{event.startNs, event.endNs()}, position.signature, event.correlation});
    }
    return space;
}

} // namespace Layerscope::XProf
