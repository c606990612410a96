#include "load.h"

#include "attach.h"
#include "filecontext.h"
#include "homefolders.h"
#include "linereader.h"
#include "plausibility.h"
#include "quantity.h"
#include "timelinesummary.h"
#include "tracepipeline.h"

#include <QFileInfo>
#include <mutex>

namespace Layerscope {
namespace {

const ParserPlugin &chooseParser(QByteArrayView head, const QString &format,
                                 const ParserRegistry &registry)
{
    const auto isFiller = [](char c) { return QByteArrayView("[]{} \t\r\n").contains(c); };
    if (std::ranges::all_of(head, isFiller))
        throw ParseError(
            Tr::tr("the file is empty; many profilers write nothing until profiling ends"));
    if (head.startsWith("version https://git-lfs"))
        throw ParseError(Tr::tr(
            "this is a Git LFS pointer, not the file itself; fetch that with “git lfs pull”"));
    if (registry.isEmpty())
        throw ParseError(Tr::tr("no parser plugins are installed"));
    const ParserPlugin *parser =
        format.isEmpty() ? registry.recognize(head) : registry.byId(format);
    if (parser)
        return *parser;
    throw ParseError(format.isEmpty()
                         ? Tr::tr("unknown format; to see the known ones, run “layerscope formats”")
                         : Tr::tr("there is no format “%1”").arg(format));
}

// The record that starts on a line, with any indented lines that continue it.
QByteArray recordAt(const QString &path, const LoadOptions &options, qint64 number)
{
    QByteArray record;
    try {
        FileInput input(path, options);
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
    } catch (const Cancelled &) {
        return {};
    }
    return record;
}

// Parses the trial's record as if it were a whole log.
std::optional<QList<Detail>> readTrial(const QStringList &paths, const LoadOptions &options,
                                       const Trial &trial)
{
    for (const QString &path : paths) {
        // Standard input and pipes cannot be read twice.
        if (!options.content && !QFileInfo(path).isFile())
            continue;
        const ProfilePtr alone =
            load({}, {.format = options.format, .content = recordAt(path, options, trial.line)})
                .profile;
        for (const Run &run : alone->runs) {
            const Trial found = run.layers.front().trials.value(0);
            if (found.timeS == trial.timeS && found.failure == trial.failure)
                return run.layers.front().details;
        }
    }
    return std::nullopt;
}

// While anything still holds a timeline, it is not read again.
class TimelineReader
{
public:
    explicit TimelineReader(Source source)
        : m_source(std::move(source))
    {}

    std::shared_ptr<const Timeline> read(const Run &run, const std::stop_token &stop)
    {
        const std::scoped_lock lock(m_mutex);
        std::weak_ptr<const Timeline> &known = m_timelines[run.timelineSummary.get()];
        if (auto timeline = known.lock(); timeline || !QFileInfo(m_source.path).isFile())
            return timeline;
        LoadOptions options = optionsOf(m_source);
        options.progress = [&](double) { return !stop.stop_requested(); };
        const ProfilePtr again = load(m_source.path, options).profile;
        for (const Run &other : again->runs) {
            if (other.timeline && other.variant == run.variant
                && other.layers.size() == run.layers.size()
                && other.timelineSummary->span == run.timelineSummary->span) {
                known = other.timeline;
                return other.timeline;
            }
        }
        return nullptr;
    }

private:
    Source m_source;
    std::mutex m_mutex;
    QHash<const TimelineSummary *, std::weak_ptr<const Timeline>> m_timelines;
};

void checkSize(const ProfileBuilder &builder, const Input &input)
{
    if (builder.runCount() > input.limits().runs)
        throw ParseError(Tr::tr("there are over %1 runs, which is the limit; the rest were skipped")
                             .arg(formatCount(input.limits().runs)));
    input.checkLayerCount(builder.layerCount());
}

// A parser is stopped only between reads, so it may have gone some way past the limits.
void cutToLimits(Profile &profile, const Limits &limits)
{
    profile.runs.resize(std::min<size_t>(profile.runs.size(), limits.runs));
    size_t room = limits.layers;
    for (Run &run : profile.runs) {
        if (run.layers.size() > room) {
            run.layers.resize(room);
            run.timeline.reset(); // These refer to the layers.
            run.timelineSummary.reset();
        }
        room -= run.layers.size();
    }
    std::erase_if(profile.runs,
                  [](const Run &run) { return run.layers.empty() && run.parameters.empty(); });
}

// TraceBuilder does the same for events.
void shortenHomeFolders(Run &run)
{
    const auto shorten = [](auto &...texts) { ((texts = withoutHomeFolders(texts)), ...); };
    for (Layer &layer : run.layers)
        shorten(layer.name, layer.type, layer.module);
    for (QString &note : run.notes)
        shorten(note);
    std::ranges::for_each(run.otherPhases, shortenHomeFolders);
    run.conditions.set(Condition::Model, withoutHomeFolders(run.conditions[Condition::Model]),
                       run.conditions.origin(Condition::Model));
}

LoadResult conclude(Profile profile, const std::optional<ParseError> &error)
{
    using enum Diagnostic::Severity;
    const bool hasData = !profile.runs.empty();
    // A tuning log's reader reports the limit that stopped it, and so does load().
    if (error
        && !(hasData
             && std::ranges::find(profile.diagnostics, error->cause, &Diagnostic::cause)
                    != profile.diagnostics.end())) {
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

// With no format, it recognises one.
LoadResult loadAs(const QString &wantedFormat, const QString &path, const LoadOptions &options,
                  const ParserRegistry &registry)
{
    std::optional<FileContext> context;
    std::optional<ParseError> error;
    ProfileBuilder builder;
    QString format;
    LoadOptions watched = options;
    watched.progress = [&](double fraction) {
        checkSize(builder, context->input());
        return !options.progress || options.progress(fraction);
    };
    try {
        context.emplace(path, watched);
        const ParserPlugin &parser = chooseParser(context->input().head(), wantedFormat, registry);
        format = parser.format().id;
        if (wantedFormat.isEmpty())
            context->allowOtherFormats(registry, parser);
        parser.parse(*context, builder);
        checkSize(builder, context->input());
    } catch (const OtherFormat &other) {
        if (options.content || QFileInfo(path).isFile())
            return loadAs(other.id, path, options, registry);
        error =
            ParseError(Tr::tr("it turns out to be of the format “%1”, and a pipe cannot be read "
                              "twice; give “--format %1”")
                           .arg(other.id));
    } catch (const Cancelled &) {
        return {Outcome::Cancelled, std::make_shared<const Profile>(Profile{.path = path})};
    } catch (const ParseError &thrown) {
        error = thrown;
    } catch (const OnlyACapture &) {
        const Diagnostic notice = explainCapture(path, options);
        return {notice.severity == Diagnostic::Severity::Error ? Outcome::Failed
                                                               : Outcome::Complete,
                std::make_shared<const Profile>(
                    Profile{.path = path, .format = format, .diagnostics = {notice}})};
    } catch (const std::bad_alloc &) {
        error = ParseError(Tr::tr("out of memory"));
    } catch (const std::exception &thrown) {
        error = ParseError(Tr::tr("the “%1” parser failed: %2").arg(format, thrown.what()));
    } catch (...) {
        error = ParseError(Tr::tr("the “%1” parser failed").arg(format));
    }

    Profile profile = std::move(builder).finish();
    profile.path = path;
    profile.format = format;
    profile.isFormatChosen = !options.format.isEmpty();
    profile.pastedText = options.content;
    cutToLimits(profile, options.limits);
    std::ranges::for_each(profile.runs, shortenHomeFolders);
    if (context) {
        dropImplausibleFigures(profile, context->input());
        context->describe(profile);
    }
    if (!options.modelPath.isEmpty() && profile.modelPath.isEmpty()
        && !attachModel(profile, options, registry))
        return {Outcome::Cancelled, std::make_shared<const Profile>(Profile{.path = path})};
    profile.readTrial = [paths = QStringList(path) + profile.companionPaths, format,
                         content = options.content](const Trial &trial,
                                                    const std::stop_token &stop) {
        const auto goesOn = [&](double) { return !stop.stop_requested(); };
        return readTrial(paths, {.format = format, .progress = goesOn, .content = content}, trial);
    };
    if (!options.keepsEvents)
        profile.readTimeline = std::bind_front(&TimelineReader::read,
                                               std::make_shared<TimelineReader>(profile.source()));
    profile.identity = QFileInfo(path).canonicalFilePath();
    return conclude(std::move(profile), error);
}

} // namespace

LoadOptions optionsOf(const Source &source)
{
    return {.format = source.format,
            .settings = source.settings,
            .openedWith = source.companionPaths,
            .formerCompanions = source.companionPaths,
            .content = source.pastedText,
            .modelPath = source.modelPath};
}

bool isWorthKeepingEvents(const Source &source, qsizetype filesOpened)
{
    return filesOpened <= 2 || source.pastedText || !QFileInfo(source.path).isFile();
}

QString formatOfFile(const QString &path)
{
    try {
        const LoadOptions options;
        const ParserPlugin *parser =
            QFileInfo(path).isFile()
                ? ParserRegistry::installed().recognize(FileInput(path, options).head())
                : nullptr;
        return parser ? parser->format().id : QString();
    } catch (const ParseError &) {
        return {};
    }
}

LoadResult load(const QString &path, const LoadOptions &options, const ParserRegistry &registry)
{
    return loadAs(options.format, path, options, registry);
}

} // namespace Layerscope
