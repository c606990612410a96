#include "assignment.h"

#include "runmatching.h"
#include "savefile.h"
#include "tr.h"
#include "usageerror.h"
#include <QFileInfo>

namespace Layerscope {
namespace {

const QStringList runProperties = {"name", "color", "price", "watts"};

bool setsOneFile(const Assignment &assignment, const QList<ProfilePtr> &profiles)
{
    return std::ranges::any_of(profiles, [&](const ProfilePtr &profile) {
        return std::ranges::count(profile->settings, assignment.keyForFile(profile->path),
                                  &Setting::key)
               > 0;
    });
}

void checkKeysAreKnown(const QStringList &assignments, const QList<ProfilePtr> &profiles)
{
    QStringList known;
    for (const Condition condition : allConditions)
        known += conditionKey(condition);
    for (const Peak peak : allPeaks)
        known += peakKey(peak);
    known += runProperties;
    for (const ProfilePtr &profile : profiles) {
        for (const Setting &setting : profile->settings)
            known += setting.key;
    }
    known.removeDuplicates();
    for (const QString &text : assignments) {
        if (const Assignment assignment(text); assignment.scope.isEmpty()
                                               && !known.contains(assignment.key)
                                               && !setsOneFile(assignment, profiles))
            failUsage(Tr::tr("--set has no key “%1” for these files; the keys are %2")
                          .arg(assignment.key, known.join(", ")));
    }
}

double positiveNumber(const Assignment &assignment)
{
    const double number = assignment.value.toDouble();
    if (std::isnan(number) || number <= 0 || number >= 1e9)
        failUsage(Tr::tr("--set %1 takes a positive number, not “%2”")
                      .arg(assignment.key, assignment.value));
    return number;
}

// A model's input may be called "price" too.
bool isImportSetting(const QString &key, const Workspace &workspace)
{
    return std::ranges::any_of(workspace.profiles(), [&](const ProfilePtr &profile) {
        return std::ranges::find(profile->settings, key, &Setting::key) != profile->settings.end();
    });
}

void applyToRun(const Assignment &assignment, const RunView &run, Workspace &workspace)
{
    if (assignment.peak) {
        DevicePeaks peaks{.name = run.deviceLabel(),
                          .rates = run.peaks ? run.peaks->rates : DevicePeaks().rates};
        peaks[*assignment.peak] = positiveNumber(assignment) * peakScale(*assignment.peak);
        workspace.setPeaks(peaks);
    } else if (assignment.property == u"price" || assignment.property == u"watts") {
        DeviceCosts costs = run.costs;
        (assignment.property == u"price" ? costs.price : costs.watts) = positiveNumber(assignment);
        workspace.setCosts(run.deviceLabel(), costs);
    } else {
        SavedRun edit = workspace.edits({run.id}).first();
        if (assignment.property == u"name")
            edit.name = assignment.value.simplified();
        else
            edit.color = parseColor(assignment.value);
        if (assignment.property == u"color" && !edit.color)
            failUsage(Tr::tr("--set %1 takes a colour such as #0072b2, not “%2”")
                          .arg(assignment.key, assignment.value));
        workspace.setEdits({edit});
    }
}

} // namespace

Assignment::Assignment(const QString &text)
    : key(text.section(u'=', 0, 0))
    , value(text.section(u'=', 1))
    , condition(conditionFromKey(key.section(u':', -1)))
    , peak(peakFromKey(key.section(u':', -1)))
{
    if (key.isEmpty() || !text.contains(u'='))
        failUsage(Tr::tr("--set takes KEY=VALUE, not “%1”").arg(text));
    if (runProperties.contains(key.section(u':', -1)))
        property = key.section(u':', -1);
    if (condition || peak || !property.isEmpty())
        scope = key.section(u':', 0, -2);
    if (peak)
        positiveNumber(*this);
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

QString Assignment::keyForFile(const QString &path) const
{
    // Both a path and the name of a model's input may have colons of their own.
    for (qsizetype colon = key.indexOf(u':', 1); colon > 0; colon = key.indexOf(u':', colon + 1)) {
        const QString file = key.first(colon);
        if (file == path || file == QFileInfo(path).fileName() || isSameFile(file, path))
            return key.sliced(colon + 1);
    }
    return {};
}

QMap<QString, QString> parserSettings(const QStringList &assignments, const QString &path)
{
    QMap<QString, QString> settings;
    QMap<QString, QString> ownSettings;
    for (const QString &text : assignments) {
        const Assignment assignment(text);
        if (const QString key = assignment.keyForFile(path); !key.isEmpty())
            ownSettings.insert(key, assignment.value);
        else if (assignment.scope.isEmpty())
            settings.insert(assignment.key, assignment.value);
    }
    settings.insert(ownSettings);
    return settings;
}

void applyAssignments(const QStringList &assignments, Workspace &workspace)
{
    checkKeysAreKnown(assignments, workspace.profiles() + workspace.failedProfiles());

    // Labels count as they were read, whatever an earlier assignment makes of them.
    const auto runsInScope = [runs = workspace.runs()](const Assignment &assignment) {
        RunViews matches = matchingLabel(runs, assignment.scope);
        if (matches.isEmpty())
            std::ranges::copy_if(runs, std::back_inserter(matches), [&](const RunView &run) {
                return !assignment.keyForFile(run.profile->path).isEmpty();
            });
        QList<RunId> ids;
        for (const RunView &run : requireMatches(matches, assignment.scope, runs))
            ids += run.id;
        return ids;
    };
    for (const QString &text : assignments) {
        if (const Assignment assignment(text); assignment.condition)
            workspace.setCondition(runsInScope(assignment), *assignment.condition,
                                   assignment.value);
    }
    // Afterwards, since peaks and costs belong to the device's final name.
    for (const QString &text : assignments) {
        const Assignment assignment(text);
        if (!assignment.peak
            && (assignment.property.isEmpty() || isImportSetting(assignment.key, workspace)))
            continue;
        for (const RunId id : runsInScope(assignment))
            applyToRun(assignment, RunView(*findRun(workspace.runs(), id)), workspace);
    }
}

} // namespace Layerscope
