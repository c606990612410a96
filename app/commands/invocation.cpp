#include "invocation.h"

#include "load.h"
#include "notices.h"
#include "peakfile.h"
#include "resources.h"

#include <QElapsedTimer>

namespace Layerscope {
namespace {

// "--set KEY=VALUE", where a condition's key may be limited to some runs: "fp16:device=A100".
struct Assignment
{
    explicit Assignment(const QString &text)
        : key(text.section(u'=', 0, 0))
        , value(text.section(u'=', 1))
        , condition(conditionFromKey(key.section(u':', -1)))
        , peak(peakFromKey(key.section(u':', -1)))
    {
        if (key.isEmpty() || !text.contains(u'='))
            failUsage(Tr::tr("--set takes KEY=VALUE, not “%1”").arg(text));
        if (condition || peak)
            scope = key.section(u':', 0, -2);
        const bool isPlausible = value.toDouble() > 0 && value.toDouble() < 1e9;
        if (peak && !isPlausible)
            failUsage(Tr::tr("--set %1 takes a positive number, not “%2”").arg(key, value));
        if (!condition)
            return;
        const auto normalized = normalizedCondition(*condition, value);
        if (!normalized) {
            const QStringList choices = conditionChoices(*condition);
            failUsage(Tr::tr("--set %1 takes %2, not “%3”")
                          .arg(key,
                               choices.isEmpty() ? Tr::tr("a positive whole number")
                                                 : choices.join(Tr::tr(" or ")),
                               value));
        }
        value = *normalized;
    }

    QString key;
    QString value;
    std::optional<Condition> condition;
    std::optional<Peak> peak;
    QString scope;
};

QString labelsOf(const RunViews &runs)
{
    QStringList labels;
    for (const RunView &run : runs)
        labels += "“" + run.label + "”";
    return listed(labels);
}

RunViews requireMatches(RunViews matches, const QString &text, const RunViews &runs)
{
    if (matches.isEmpty())
        failUsage(Tr::tr("no run matches “%1”; there are %2").arg(text, labelsOf(runs)));
    return matches;
}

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

Options inputOptions()
{
    return {
        {"run", Tr::tr("Only runs whose label contains TEXT. Repeatable."), "TEXT"},
        {"batch", Tr::tr("Only runs, or rows of a catalog, with this batch size."), "N"},
        {"set",
         Tr::tr(
             "Correct a condition (model, device, batch, pass, clock, precision, runtime), give a "
             "peak (fp32_tflops, tf32_tflops, fp16_tflops, int8_tops, bandwidth_gb_s) or a "
             "parser’s setting. RUN:KEY=VALUE limits the first two to matching runs. Repeatable."),
         "KEY=VALUE"},
        {"format", Tr::tr("Read the files as this format."), "ID"},
        {"samples", Tr::tr("Also read the bundled samples.")},
        {"strict", Tr::tr("Exit with 1 if some input could not be read.")},
    };
}

Invocation::Invocation(const QStringList &arguments, const Options &options)
{
    m_parser.addOptions(options);
    if (!m_parser.parse(arguments))
        failUsage(m_parser.errorText());
}

std::optional<int> Invocation::choice(const QString &option, const QStringList &choices) const
{
    if (!isSet(option))
        return std::nullopt;
    if (!choices.contains(value(option)))
        failUsage(Tr::tr("--%1 takes one of %2, not “%3”")
                      .arg(option, choices.join(", "), value(option)));
    return choices.indexOf(value(option));
}

QStringList Invocation::withSamples(const QStringList &paths) const
{
    return isSet("samples") ? samplePaths() + paths : paths;
}

LoadOptions Invocation::loadOptions() const
{
    LoadOptions options{.format = value("format")};
    if (isSet("format") && !ParserRegistry::installed().byId(options.format))
        failUsage(
            Tr::tr("there is no format “%1”; “layerscope formats” lists them").arg(options.format));
    for (const QString &text : values("set")) {
        if (const Assignment assignment(text); assignment.scope.isEmpty())
            options.settings.insert(assignment.key, assignment.value);
    }
    return options;
}

void Invocation::read(const QStringList &paths)
{
    const QStringList all = withSamples(paths);
    if (all.isEmpty())
        failUsage(Tr::tr("no file was given"));
    LoadOptions options = loadOptions();
    options.openedWith = all;
    m_workspace.loadPeaks(builtInPeaksPath(), PeakFile::usersPath());
    for (const Diagnostic &problem :
         ParserRegistry::installed().problems() + m_workspace.problems())
        printMessage(problem.text());
    for (const QString &path : all) {
        m_profiles += loadWithProgress(path, options).profile;
        m_workspace.add(m_profiles.last());
        for (const Diagnostic &diagnostic : m_profiles.last()->diagnostics)
            printMessage(diagnostic.text());
    }
    m_runsAsRead = m_workspace.runs();
    if (m_runsAsRead.isEmpty())
        return;
    checkSettingsWereUsed();
    applyAssignments();
}

void Invocation::checkSettingsWereUsed() const
{
    QStringList known;
    for (const Condition condition : allConditions)
        known += conditionKey(condition);
    for (const Peak peak : allPeaks)
        known += peakKey(peak);
    for (const ProfilePtr &profile : m_profiles) {
        for (const Setting &setting : profile->settings)
            known += setting.key;
    }
    known.removeDuplicates();
    for (const QString &text : values("set")) {
        if (const Assignment assignment(text);
            !assignment.condition && !assignment.peak && !known.contains(assignment.key))
            failUsage(Tr::tr("--set knows no “%1” for these files, only %2")
                          .arg(assignment.key, known.join(", ")));
    }
}

QList<RunId> Invocation::runsInScope(const QString &scope) const
{
    QList<RunId> ids;
    for (const RunView &run :
         requireMatches(matchingLabel(m_runsAsRead, scope), scope, m_runsAsRead))
        ids += run.id;
    return ids;
}

void Invocation::applyAssignments()
{
    for (const QString &text : values("set")) {
        if (const Assignment assignment(text); assignment.condition)
            m_workspace.setCondition(runsInScope(assignment.scope), *assignment.condition,
                                     assignment.value);
    }
    // Afterwards, since peaks belong to the device's final name.
    for (const QString &text : values("set")) {
        const Assignment assignment(text);
        for (const RunId id : assignment.peak ? runsInScope(assignment.scope) : QList<RunId>()) {
            const RunView run = *findRun(m_workspace.runs(), id);
            DevicePeaks peaks{.name = run.deviceLabel(),
                              .rates = run.peaks ? run.peaks->rates : DevicePeaks().rates};
            peaks[*assignment.peak] = assignment.value.toDouble() * peakScale(*assignment.peak);
            m_workspace.setOwnPeaks(peaks);
        }
    }
}

RunViews Invocation::pick(const RunViews &runs) const
{
    if (runs.isEmpty())
        throw CommandError(ExitStatus::Failed, {}); // The files' diagnostics have said why.

    return ofBatch(isSet("run") ? namedRuns(runs) : runs);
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

RunViews Invocation::readAndPick(const QStringList &paths)
{
    read(paths);
    return pick(m_workspace.runs());
}

RunId Invocation::runNamedBy(const QString &option, const RunViews &runs) const
{
    if (!isSet(option))
        return RunId::None;
    const RunViews matches =
        requireMatches(matchingLabel(runs, value(option)), value(option), runs);
    if (matches.size() > 1)
        failUsage(Tr::tr("--%1 “%2” matches several runs: %3")
                      .arg(option, value(option), labelsOf(matches)));
    return matches.first().id;
}

ExitStatus Invocation::inputStatus() const
{
    const bool hasFailed = std::ranges::any_of(m_profiles, [this](const ProfilePtr &profile) {
        return profile->runs.empty() || (!profile->isComplete() && isSet("strict"));
    });
    return hasFailed ? ExitStatus::Failed : ExitStatus::Done;
}

} // namespace Layerscope
