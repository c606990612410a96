// What the Workspace knows of devices: their peaks and their costs.

#include "peakfile.h"
#include "savefile.h"
#include "workspace.h"

#include <QDir>
#include <QLockFile>

namespace Layerscope {

void Workspace::setCosts(const QString &device, const DeviceCosts &costs)
{
    m_devices[device].costs = costs;
    publishRuns();
}

void Workspace::setPeaks(const DevicePeaks &peaks)
{
    m_devices[peaks.name].peaks = peaks;
    publishRuns();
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

std::optional<QString> Workspace::saveOwnPeaks(DevicePeaks peaks)
{
    // Another window may have saved peaks since these were read, and they must not be lost.
    constexpr int longestWaitMs = 2000;
    QDir().mkpath(QFileInfo(m_usersPeaksPath).path());
    QLockFile lock(m_usersPeaksPath + ".lock");
    const bool isBusy = !lock.tryLock(longestWaitMs) && lock.error() == QLockFile::LockFailedError;
    PeakFile own = PeakFile::read(m_usersPeaksPath, true);
    if (!own.error.isEmpty())
        std::ranges::copy_if(m_peaks, std::back_inserter(own.devices), &DevicePeaks::isUsers);

    own.devices.removeIf([&](const DevicePeaks &other) {
        return other.name.compare(peaks.name, Qt::CaseInsensitive) == 0;
    });
    peaks.isUsers = true;
    if (std::ranges::any_of(allPeaks, [&](Peak peak) { return peaks[peak].has_value(); }))
        own.devices.prepend(peaks);
    if (m_devices.contains(peaks.name))
        m_devices[peaks.name].peaks.reset();
    m_peaks.removeIf([](const DevicePeaks &other) { return other.isUsers; });
    m_peaks = own.devices + m_peaks;
    publishRuns();

    // Writing over a file that could not be read would lose what is in it.
    if (!own.error.isEmpty())
        return tr("%1: your device peaks were not read: %2").arg(m_usersPeaksPath, own.error);
    if (isBusy)
        return tr("%1: another window is writing it").arg(m_usersPeaksPath);
    return saveFile(m_usersPeaksPath, PeakFile::write(own.devices), inputPaths());
}

} // namespace Layerscope
