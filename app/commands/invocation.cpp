#include "invocation.h"

#include "assignment.h"
#include "folder.h"
#include "load.h"
#include "notices.h"
#include "peakfile.h"
#include "pipeline.h"
#include "resources.h"
#include "runmatching.h"
#include "savefile.h"
#include "workspacefile.h"

#include <QElapsedTimer>
#include <QFileInfo>

namespace Layerscope {
namespace {

LoadResult loadWithProgress(const QString &path, LoadOptions options)
{
    constexpr int quietMs = 500;
    QElapsedTimer timer;
    timer.start();
    int shown = -1;
    options.progress = [&](double fraction) {
        if (const int percent = int(100 * fraction);
            timer.hasExpired(quietMs) && std::exchange(shown, percent) != percent)
            printProgress(QString("%1: %2%").arg(shortened(path, 60), QString::number(percent)));
        return true;
    };
    LoadResult result = load(path, options);
    if (shown >= 0)
        printProgress({});
    return result;
}

} // namespace

Flags inputFlags()
{
    return {
        {"run", Tr::tr("Only runs whose label contains TEXT. Repeatable."), "TEXT"},
        {"batch", Tr::tr("Only runs, or rows of a catalog, with this batch size."), "N"},
        {"set",
         Tr::tr(
             "Correct a condition (model, device, batch, pass, clock, precision, runtime); give a "
             "run a name or a color, or its device a price, watts or a peak (fp32_tflops, "
             "tf32_tflops, fp16_tflops, bf16_tflops, fp8_tflops, int8_tops, bandwidth_gb_s); or "
             "give an import setting. "
             "RUN:KEY=VALUE limits it to matching runs, and FILE:KEY=VALUE to one file. "
             "Repeatable."),
         "KEY=VALUE"},
        {"attach",
         Tr::tr("Map the profiles’ rows to this model’s nodes, and take shapes, FLOPs and modules "
                "from it."),
         "MODEL"},
        {"format", Tr::tr("Read the files as this format."), "ID"},
        {"samples", Tr::tr("Also read the bundled samples.")},
        {"ignore-views", Tr::tr("Take no options from the views of a workspace.")},
        {"strict", Tr::tr("Exit with 1 if some input could not be read.")},
    };
}

Invocation::Invocation(const QStringList &arguments, const Flags &flags)
{
    m_parser.addOptions(flags);
    for (const QCommandLineOption &flag : flags)
        m_names += flag.names();
    if (!m_parser.parse(arguments))
        failUsage(m_parser.errorText());
}

void Invocation::openWorkspaces()
{
    for (const QString &path : arguments() + values("from")) {
        if (m_savedFiles.contains(path) || !WorkspaceFile::isAt(path))
            continue;
        const auto [saved, error] = WorkspaceFile::read(path, m_workspace.firstUnusedId());
        if (!error.isEmpty())
            throw CommandError(ExitStatus::Failed, error);
        m_workspace.await(saved);
        if (m_savedFiles.isEmpty() && !isSet("ignore-views"))
            m_savedView = saved.view;
        m_savedFiles[path] = saved.files;
    }
}

QStringList Invocation::withSamples(const QStringList &paths) const
{
    return isSet("samples") ? samplePaths() + paths : paths;
}

void Invocation::read(const QStringList &paths)
{
    const QStringList all = withSamples(paths);
    if (all.isEmpty())
        failUsage(Tr::tr("no file was given"));
    m_workspace.loadPeaks(builtInPeaksPath(), PeakFile::usersPath());
    for (const Diagnostic &problem :
         ParserRegistry::installed().problems() + m_workspace.problems())
        printMessage(problem.text());
    const QString format = value("format");
    if (isSet("format") && !ParserRegistry::installed().byId(format))
        failUsage(Tr::tr("there is no format “%1”; “layerscope formats” lists them").arg(format));
    QList<std::pair<QString, Source>> sources;
    for (const QString &argument : all) {
        for (Source source : sourcesOf(argument)) {
            source.settings.insert(parserSettings(values("set"), source.path));
            if (!format.isEmpty())
                source.format = format;
            if (isSet("attach"))
                source.modelPath = value("attach");
            sources.emplace_back(argument, source);
        }
    }
    readSources(sources, all);
    if (isSet("attach"))
        requireAttachment();
    m_workspace.add(m_profiles);
    for (const Diagnostic &problem : m_workspace.lostRunProblems())
        printMessage(problem.text());
    m_runsAsRead = m_workspace.runs();
    if (!m_runsAsRead.isEmpty())
        applyAssignments(values("set"), m_workspace);
}

void Invocation::requireAttachment() const
{
    bool isExplained = false;
    for (const ProfilePtr &profile : m_profiles) {
        if (profile->hasAttachment())
            return;
        isExplained = isExplained || !profile->modelPath.isEmpty();
    }
    if (isExplained)
        throw CommandError(ExitStatus::Failed, {}); // By the files' diagnostics.
    failUsage(Tr::tr("--attach needs a profile of a network, with times"));
}

void Invocation::readSources(const QList<std::pair<QString, Source>> &sources,
                             const QStringList &openedWith)
{
    const auto optionsFor = [&](const Source &source) {
        LoadOptions options = optionsOf(source);
        options.openedWith += openedWith;
        options.keepsEvents = m_keepsEvents && isWorthKeepingEvents(source, sources.size());
        return options;
    };
    // A few files each have the threads and a line of progress to themselves.
    constexpr qsizetype fewFiles = 3;
    if (sources.size() <= fewFiles || openedWith.contains(u"-")) {
        for (const auto &[argument, source] : sources)
            adopt(argument, loadWithProgress(source.path, optionsFor(source)).profile);
        return;
    }
    qsizetype started = 0;
    qsizetype done = 0;
    processInOrder(
        [&] {
            return started < sources.size() ? std::optional(sources[started++].second)
                                            : std::nullopt;
        },
        [&](const Source &source) { return load(source.path, optionsFor(source)).profile; },
        [&](const ProfilePtr &profile) {
            printProgress({});
            adopt(sources[done++].first, profile);
            if (done < sources.size())
                printProgress(Tr::tr("%1 of %2 files").arg(done).arg(sources.size()));
        });
}

QList<Source> Invocation::sourcesOf(const QString &argument)
{
    QList<Source> sources;
    if (m_savedFiles.contains(argument)) {
        for (const SavedFile &file : std::as_const(m_savedFiles[argument]))
            sources += file.source;
        if (sources.isEmpty())
            throw CommandError(ExitStatus::Failed,
                               Tr::tr("%1: the workspace has no files").arg(argument));
    } else if (QFileInfo(argument).isDir()) {
        const auto [paths, report] = profilesIn(argument);
        if (report && (paths.isEmpty() || !report->isComplete()))
            adopt(argument, report);
        else if (report)
            printMessage(report->diagnostics.first().text());
        for (const QString &path : paths)
            sources += Source{path};
    } else {
        sources += Source{argument};
    }
    return sources;
}

void Invocation::adopt(const QString &argument, const ProfilePtr &profile)
{
    m_profiles += profile;
    m_pathsByArgument[argument] += profile->identityOrPath();
    for (const Diagnostic &diagnostic : profile->diagnostics)
        printMessage(diagnostic.text());
}

RunViews Invocation::runsOf(const QString &argument) const
{
    RunViews runs = m_workspace.runs();
    runs.removeIf([paths = m_pathsByArgument[argument]](const RunView &run) {
        return !paths.contains(run.profile->identityOrPath());
    });
    return runs;
}

QStringList Invocation::inputPaths() const
{
    return m_workspace.inputPaths() + m_savedFiles.keys();
}

RunViews Invocation::pick(const RunViews &runs) const
{
    if (runs.isEmpty())
        throw CommandError(ExitStatus::Failed, {}); // The files' diagnostics have said why.

    return ofBatch(isSet("run") ? namedRuns(runs) : runs);
}

RunViews Invocation::ticked(RunViews runs) const
{
    if (isSet("run") || runs.isEmpty())
        return runs;
    runs.removeIf([this](const RunView &run) { return !m_workspace.isTicked(run.id); });
    if (runs.isEmpty())
        failUsage(Tr::tr("no run is in use in the workspace; name some with --run"));
    return runs;
}

RunViews Invocation::namedRuns(RunViews runs) const
{
    // A label counts as it was read and as --set has left it.
    RunViews named;
    for (const QString &text : values("run")) {
        const RunViews &all = m_workspace.runs();
        named +=
            requireMatches(matchingLabel(all, text) + matchingLabel(m_runsAsRead, text), text, all);
    }
    runs.removeIf([&](const RunView &run) { return !findRun(named, run.id); });
    return runs;
}

RunViews Invocation::ofBatch(const RunViews &runs) const
{
    if (!isSet("batch"))
        return runs;
    const qint64 batch = value("batch").toLongLong();
    if (batch < 1)
        failUsage(Tr::tr("--batch takes a positive whole number, not “%1”").arg(value("batch")));
    RunViews picked = withBatch(runs, batch);
    if (picked.isEmpty())
        failUsage(Tr::tr("none of %1 has batch %2").arg(labelsOf(runs), value("batch")));
    return picked;
}

RunId Invocation::runNamedBy(const QString &flag, const RunViews &runs) const
{
    const RunViews matches = requireMatches(matchingLabel(runs, value(flag)), value(flag), runs);
    if (matches.size() > 1)
        failUsage(
            Tr::tr("--%1 “%2” matches several runs: %3").arg(flag, value(flag), labelsOf(matches)));
    return matches.first().id;
}

void Invocation::requireOpen(RunId run, const QString &key) const
{
    if (run != RunId::None && !findRun(m_workspace.runs(), run))
        throw CommandError(ExitStatus::Failed,
                           Tr::tr("the workspace’s run for “%1” could not be read").arg(key));
}

Subject Invocation::subject(const RunViews &runs, bool needsBaseline) const
{
    Subject subject{.runs = runs,
                    .openRuns = picksRuns() ? runs : m_workspace.runs(),
                    .areRunsNamed = isSet("run"),
                    .baseline = m_workspace.baseline(),
                    .anchor = followsSavedRuns() ? m_savedView.anchor : RunId::None,
                    .peaks = m_workspace.peakTable()};
    if (needsBaseline && isSet("baseline"))
        subject.baseline = runNamedBy("baseline", runs);
    else if (needsBaseline)
        requireOpen(subject.baseline, "baseline");
    if (const RunView *current = savedCurrentRun()) {
        subject.current = *current;
        subject.selectedLayers = m_savedView.selection.findIn(m_workspace.runs()).layers;
        std::ranges::sort(subject.selectedLayers);
    }
    return subject;
}

ExitStatus Invocation::inputStatus() const
{
    const bool hasFailed = std::ranges::any_of(m_profiles, [this](const ProfilePtr &profile) {
        return !profile->isComplete() && (profile->runs.empty() || isSet("strict"));
    });
    return hasFailed ? ExitStatus::Failed : ExitStatus::Done;
}

} // namespace Layerscope
