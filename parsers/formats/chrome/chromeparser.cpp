#include "chromeevents.h"
#include "jsondocument.h"
#include "parserplugin.h"
#include "tracesample.h"

namespace Layerscope::Chrome {

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override
    {
        return {"chrome", tr("Any other Chrome trace, as own time per name")};
    }

    Match probe(QByteArrayView head) const override
    {
        return hasJsonKey(head, "traceEvents") || (hasJsonKey(head, "ph") && hasJsonKey(head, "ts"))
                   ? Match::Likely
                   : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        ChromeEvents events(context.input());
        Trace::Recording recording = Trace::readRecording(
            context.input(), {.instantPhases = ChromeEvents::instantPhases,
                              .takeInstant = std::bind_front(&ChromeEvents::takeInstant, &events)});
        context.reconsiderFormat(sampleOf(recording));
        const qsizetype threads = events.takeRanges(std::move(recording));
        Run &run = context.addTrace(std::move(events).finish(), builder);
        if (threads > 1)
            run.notes += tr("Times are added up over %1 threads.").arg(threads);
    }
};

} // namespace Layerscope::Chrome

#include "chromeparser.moc"
