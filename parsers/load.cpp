#include "load.h"

#include "linereader.h"

#include <QFileInfo>

namespace Layerscope {
namespace {

const ParserPlugin &chooseParser(QByteArrayView head, const QString &format,
                                 const ParserRegistry &registry)
{
    if (head.trimmed().isEmpty())
        throw ParseError(
            Tr::tr("the file is empty; many profilers write nothing until profiling ends"));
    if (head.startsWith("version https://git-lfs"))
        throw ParseError(Tr::tr(
            "this is a Git LFS pointer, not the file itself; fetch that with “git lfs pull”"));
    if (registry.parsers().isEmpty())
        throw ParseError(Tr::tr("no parser plugins are installed"));
    const ParserPlugin *parser =
        format.isEmpty() ? registry.recognize(head) : registry.byId(format);
    if (parser)
        return *parser;
    throw ParseError(format.isEmpty()
                         ? Tr::tr("unknown format; “layerscope formats” lists the known ones")
                         : Tr::tr("there is no format “%1”").arg(format));
}

// The record that starts on a line, with any indented lines that continue it.
QByteArray recordAt(const QString &path, qint64 number)
{
    QByteArray record;
    try {
        Input input(path);
        LineReader lines(input);
        while (const auto line = lines.next()) {
            if (line->place.line > number
                && (line->bytes.isEmpty()
                    || !QByteArrayView(" \t}]").contains(line->bytes.front())))
                break;
            if (line->place.line >= number)
                record += line->bytes.toByteArray() + '\n';
        }
    } catch (const ParseError &) {
        return {};
    }
    return record;
}

// Parses the trial's record as if it were a whole log.
std::optional<QList<Detail>> readTrial(const QStringList &paths, const QString &format,
                                       const Trial &trial)
{
    for (const QString &path : paths) {
        // Standard input and pipes cannot be read twice.
        if (!QFileInfo(path).isFile())
            continue;
        const ProfilePtr alone =
            load({}, {.format = format, .content = recordAt(path, trial.line)}).profile;
        for (const Run &run : alone->runs) {
            const Trial found = run.layers.front().trials.value(0);
            if (found.timeS == trial.timeS && found.failure == trial.failure)
                return run.layers.front().details;
        }
    }
    return std::nullopt;
}

LoadResult conclude(Profile profile, const std::optional<ParseError> &error)
{
    using enum Diagnostic::Severity;
    const bool hasData = !profile.runs.empty();
    if (error) {
        profile.diagnostics +=
            Diagnostic{hasData ? Loss : Error, profile.path, error->place, error->cause};
    } else if (!hasData) {
        profile.diagnostics += Diagnostic{
            Error, profile.path, {}, Tr::tr("no layers could be read as “%1”").arg(profile.format)};
    }
    Outcome outcome = Outcome::Failed;
    if (hasData)
        outcome = profile.isComplete() ? Outcome::Complete : Outcome::Partial;
    return {outcome, std::make_shared<const Profile>(std::move(profile))};
}

} // namespace

LoadResult load(const QString &path, const LoadOptions &options, const ParserRegistry &registry)
{
    std::optional<ParseContext> context;
    std::optional<ParseError> error;
    ProfileBuilder builder;
    QString format;
    try {
        context.emplace(path, options);
        const ParserPlugin &parser =
            chooseParser(context->input().head(), options.format, registry);
        format = parser.format().id;
        parser.parse(*context, builder);
    } catch (const Cancelled &) {
        return {Outcome::Cancelled, std::make_shared<const Profile>(Profile{.path = path})};
    } catch (const ParseError &thrown) {
        error = thrown;
    } catch (const std::bad_alloc &) {
        error = ParseError(Tr::tr("out of memory"));
    } catch (const std::exception &thrown) {
        error = ParseError(Tr::tr("the “%1” parser failed: %2").arg(format, thrown.what()));
    }

    Profile profile = std::move(builder).finish();
    profile.path = path;
    profile.format = format;
    if (context)
        context->describe(profile);
    profile.readTrial = [paths = QStringList(path) + profile.companionPaths,
                         format](const Trial &trial) { return readTrial(paths, format, trial); };
    return conclude(std::move(profile), error);
}

} // namespace Layerscope
