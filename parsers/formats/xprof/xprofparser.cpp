#include "jsondocument.h"
#include "parserplugin.h"
#include "planerun.h"
#include "rankorder.h"
#include "wire.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace Layerscope::XProf {
namespace {

// The first plane's name comes within a few bytes.
bool isProtobuf(QByteArrayView head)
{
    const QList<Protobuf::WireField> planes = Protobuf::leadingFields(head, 1);
    if (!Protobuf::hasField(planes, 1, Protobuf::Delimited))
        return false;
    return std::ranges::any_of(
        Protobuf::leadingFields(planes.first().bytes, 2), [](const Protobuf::WireField &field) {
            return field.number == 2
                   && (field.bytes.startsWith("/host:") || field.bytes.startsWith("/device:")
                       || field.bytes.startsWith("Task Environment"));
        });
}

bool isJson(QByteArrayView head)
{
    static const QRegularExpression plane(
        "\"name\"\\s*:\\s*\"[^\"]{0,200}/(host:CPU|device:[GT]PU:\\d+)\"");
    return hasJsonKey(head, "ph") && head.contains("\"process_name\"")
           && QString::fromLatin1(head).contains(plane);
}

void sortEvents(Space &space, const Input &input)
{
    const auto isEarlier = [](const Event &a, const Event &b) {
        return std::tie(a.span.startNs, b.span.endNs) < std::tie(b.span.startNs, a.span.endNs);
    };
    for (Plane &plane : space.planes) {
        for (EventLine &line : plane.lines) {
            input.checkCancelled();
            if (!std::ranges::is_sorted(line.events, isEarlier))
                std::ranges::stable_sort(line.events, isEarlier);
        }
    }
}

} // namespace

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override
    {
        return {"xprof", tr("XProf profile of JAX or TensorFlow: .xplane.pb or .trace.json.gz")};
    }

    Match probe(QByteArrayView head) const override
    {
        return isProtobuf(head) || isJson(head) ? Match::Certain : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        Input &input = context.input();
        const bool isBinary = isProtobuf(input.head());
        Space space = isBinary ? readProtobuf(input) : readJson(input);
        sortEvents(space, input);
        const auto found = std::ranges::find_if(
            space.planes, [](const Plane &plane) { return plane.name.contains(u"/host:CPU"); });
        const Plane *host = found == space.planes.end() ? nullptr : &*found;
        // It is written after the devices, so a cut between two planes loses it.
        if (isBinary && !host)
            input.reportLoss(tr("the host’s plane is missing, so the file may be cut off"));
        QList<const Plane *> devices;
        for (const Plane &plane : space.planes) {
            if (hasWork(plane))
                devices += &plane;
        }
        std::ranges::stable_sort(
            devices, {}, [](const Plane *plane) { return plane->name.section(u':', -1).toInt(); });
        if (devices.isEmpty() && host)
            devices += nullptr;

        QList<Run *> runs;
        for (const Plane *device : std::as_const(devices)) {
            Run &run = addRunOf(device, host, space, context, builder);
            if (devices.size() > 1)
                run.variant = device->name.section("/device:", -1).replace(u':', u' ');
            if (!run.layers.empty())
                runs += &run;
        }
        if (runs.isEmpty())
            throw ParseError(
                tr("the profile has no operation of XLA or TensorFlow; it may have "
                   "ended before any ran")
                + (isBinary ? QString() : tr(". --format chrome reads its other events")));
        numberAsRanks(runs);

        // The JSON beside it is the same recording with less in it, and should not be a second run.
        const QString twin =
            QFileInfo(input.path()).filePath().replace(".xplane.pb", ".trace.json.gz");
        if (isBinary && twin != input.path())
            context.findCompanion({QFileInfo(twin).fileName()}, [&](Input &other) {
                return QFileInfo(other.path()) == QFileInfo(twin) && isJson(other.head());
            });
    }
};

} // namespace Layerscope::XProf

#include "xprofparser.moc"
