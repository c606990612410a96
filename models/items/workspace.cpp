#include "workspace.h"

#include "peakfile.h"
#include "savefile.h"

#include <QDir>

namespace Layerscope {
namespace {

bool isSameFile(const QString &a, const QString &b)
{
    return a == b || (QFileInfo::exists(a) && QFileInfo(a) == QFileInfo(b));
}

bool includes(const Profile &profile, const QString &path)
{
    return std::ranges::any_of(profile.companionPaths, [&](const QString &companion) {
        return isSameFile(companion, path);
    });
}

// A file that is read again may have gained runs, or have them in another order.
bool isSameRun(const Run &a, const Run &b)
{
    return a.variant == b.variant
           && std::ranges::all_of(std::array{Condition::Device, Condition::Model, Condition::Batch},
                                  [&](Condition condition) {
                                      return a.conditions[condition] == b.conditions[condition];
                                  });
}

void inherit(RunView &run, RunViews &earlier, bool isOnlyRun)
{
    const auto found = std::ranges::find_if(
        earlier, [&](const RunView &old) { return isOnlyRun || isSameRun(*old.run, *run.run); });
    if (found == earlier.end())
        return;
    run.id = found->id;
    for (const Condition condition : allConditions) {
        if (found->conditions.origin(condition) == Origin::User)
            run.conditions.set(condition, found->conditions[condition], Origin::User);
    }
    earlier.erase(found);
}

} // namespace

void Workspace::add(const ProfilePtr &profile)
{
    const auto isSamePath = [&](const ProfilePtr &other) {
        return isSameFile(other->path, profile->path);
    };
    m_failed.removeIf(isSamePath);
    if (profile->runs.empty())
        m_failed += profile;
    else if (std::ranges::none_of(
                 m_runs, [&](const RunView &run) { return includes(*run.profile, profile->path); }))
        replaceRuns(profile);
    publishRuns();
}

void Workspace::replaceRuns(const ProfilePtr &profile)
{
    m_runs.removeIf([&](const RunView &run) { return includes(*profile, run.profile->path); });
    const auto isReplaced = [&](const RunView &run) {
        return isSameFile(run.profile->path, profile->path);
    };
    qsizetype position = std::ranges::find_if(m_runs, isReplaced) - m_runs.begin();
    RunViews earlier;
    std::ranges::copy_if(m_runs, std::back_inserter(earlier), isReplaced);
    m_runs.removeIf(isReplaced);

    const bool isOnlyRun = earlier.size() == 1 && profile->runs.size() == 1;
    for (RunView &run : viewsOf(profile)) {
        inherit(run, earlier, isOnlyRun);
        if (run.id == RunId::None)
            run.id = RunId(m_nextId++);
        m_runs.insert(position++, run);
    }
}

void Workspace::close(const QList<RunId> &runs)
{
    m_runs.removeIf([&](const RunView &run) { return runs.contains(run.id); });
    publishRuns();
}

void Workspace::closeAll()
{
    m_runs.clear();
    m_failed.clear();
    m_devices.clear();
    publishRuns();
}

QList<ProfilePtr> Workspace::profiles() const
{
    QList<ProfilePtr> profiles;
    for (const RunView &run : m_runs) {
        if (!profiles.contains(run.profile))
            profiles += run.profile;
    }
    return profiles;
}

QStringList Workspace::inputPaths() const
{
    QStringList paths;
    for (const ProfilePtr &profile : profiles() + m_failed)
        paths << profile->path << profile->companionPaths;
    return paths;
}

QList<Diagnostic> Workspace::problems() const
{
    QList<Diagnostic> problems = m_peakProblems;
    for (const ProfilePtr &profile : m_failed + profiles())
        problems += profile->diagnostics;
    return problems;
}

RunViews Workspace::tickedRuns() const
{
    RunViews runs = m_runs;
    runs.removeIf([this](const RunView &run) { return !isTicked(run.id); });
    return runs;
}

void Workspace::setTicked(const QList<RunId> &runs, bool isTicked)
{
    const QSet<RunId> given(runs.begin(), runs.end());
    const QSet<RunId> unticked = isTicked ? m_unticked - given : m_unticked + given;
    if (std::exchange(m_unticked, unticked) != unticked)
        emit changed();
}

void Workspace::setBaseline(RunId run)
{
    if (std::exchange(m_baseline, run) == run)
        return;
    m_unticked.remove(run);
    emit changed();
}

void Workspace::setCondition(const QList<RunId> &runs, Condition condition, const QString &value)
{
    for (RunView &run : m_runs) {
        if (!runs.contains(run.id))
            continue;
        const Conditions &original = run.run->conditions;
        if (value.isEmpty())
            run.conditions.set(condition, original[condition], original.origin(condition));
        else
            run.conditions.set(condition, value, Origin::User);
    }
    publishRuns();
    emit conditionSet(runs, condition, value);
}

void Workspace::loadPeaks(const QString &builtInPath, const QString &usersPath)
{
    const PeakFile own = PeakFile::read(usersPath, true);
    m_peaks = own.devices + PeakFile::read(builtInPath, false).devices;
    m_usersPeaksPath = usersPath;
    m_peakProblems.clear();
    if (!own.error.isEmpty())
        m_peakProblems += Diagnostic{
            .path = usersPath, .cause = tr("your device peaks were not read: %1").arg(own.error)};
    publishRuns();
}

void Workspace::setOwnPeaks(DevicePeaks peaks)
{
    m_peaks.removeIf([&](const DevicePeaks &other) {
        return other.isUsers && other.name.compare(peaks.name, Qt::CaseInsensitive) == 0;
    });
    peaks.isUsers = true;
    if (std::ranges::any_of(allPeaks, [&](Peak peak) { return peaks[peak].has_value(); }))
        m_peaks.prepend(peaks);
    publishRuns();
}

std::optional<QString> Workspace::saveOwnPeaks() const
{
    // Writing over a file that could not be read would lose what is in it.
    if (!m_peakProblems.isEmpty())
        return m_peakProblems.first().text();
    QList<DevicePeaks> own = m_peaks;
    own.removeIf([](const DevicePeaks &peaks) { return !peaks.isUsers; });
    QDir().mkpath(QFileInfo(m_usersPeaksPath).path());
    return saveFile(m_usersPeaksPath, PeakFile::write(own), inputPaths());
}

void Workspace::publishRuns()
{
    const QStringList labels = fullLabels(m_runs);
    for (qsizetype i = 0; i < m_runs.size(); ++i) {
        RunView &run = m_runs[i];
        run.label = labels[i];
        // A file's name is no evidence of the hardware, and host time says nothing about a GPU.
        const DevicePeaks *peaks = findPeaks(m_peaks, run.deviceLabel());
        const bool applies = peaks
                             && (peaks->isUsers
                                 || (!run.conditions[Condition::Device].isEmpty()
                                     && run.conditions[Condition::Clock] != hostClock));
        run.peaks = applies ? std::make_shared<const DevicePeaks>(*peaks) : nullptr;
        if (!m_devices.contains(run.deviceLabel()))
            m_devices += run.deviceLabel();
        run.deviceIndex = int(m_devices.indexOf(run.deviceLabel()));
    }
    if (!findRun(m_runs, m_baseline))
        m_baseline = RunId::None;
    emit runsChanged();
    emit changed();
}

} // namespace Layerscope
