#include "parsecontext.h"

#include "profilebuilder.h"
#include "timelinesummary.h"
#include "tr.h"
#include "tracepipeline.h"

#include <QFileInfo>

namespace Layerscope {

QString ParseContext::fileName()
{
    return QFileInfo(input().path()).fileName();
}

QString ParseContext::setting(const QString &key, const QString &meaning,
                              const QStringList &choices)
{
    QString value = offer({.key = key, .meaning = meaning, .choices = choices});
    if (!choices.isEmpty() && !value.isEmpty() && !choices.contains(value))
        throw ParseError(Tr::tr("the setting %1 takes one of “%2”, not “%3”")
                             .arg(key, choices.join("”, “"), value));
    return value;
}

int ParseContext::iterations()
{
    const QString text = setting("iterations", Tr::tr("Iterations that the file covers"));
    if (!text.isEmpty() && text.toInt() < 1)
        throw ParseError(
            Tr::tr("the setting iterations takes a positive whole number, not “%1”").arg(text));
    return text.toInt();
}

Run &ParseContext::addTrace(TraceBuilder trace, ProfileBuilder &builder)
{
    const auto range = [this] {
        return setting("step-range", Tr::tr("Name of the range that is a step, or “none”"));
    };
    const auto kind = [this](const QStringList &kinds) {
        return setting("step-kind", Tr::tr("Kind of step that the layers are of"), kinds);
    };
    TraceOptions options{.steps = {range, [this] { return iterations(); }, kind},
                         .keepsEvents = input().keepsEvents(),
                         .checkCancelled = [this] { input().reportProgress(1); }};
    offerCaptures(options);
    Run run = analyseTrace(std::move(trace), options);
    run.timelineSummary->countIn(builder.recorded());
    return builder.addRun(RunKind::Network) = std::move(run);
}

} // namespace Layerscope
