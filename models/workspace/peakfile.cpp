#include "peakfile.h"

#include "record.h"
#include "tr.h"

#include <QFile>
#include <QStandardPaths>

#include <nlohmann/json.hpp>

namespace Layerscope {
namespace {

constexpr int peakFileVersion = 1;

DevicePeaks deviceOf(const nlohmann::json &entry)
{
    DevicePeaks device{.name = QString::fromStdString(entry.at("name")),
                       .note = QString::fromStdString(entry.value("note", "")),
                       .source = QString::fromStdString(entry.value("source", ""))};
    for (const auto &match : entry.value("matches", nlohmann::json::array()))
        device.matches += QString::fromStdString(match);
    for (const Peak peak : allPeaks) {
        if (const double rate = entry.value(peakKey(peak).toStdString(), 0.0); rate > 0)
            device[peak] = rate * peakScale(peak);
    }
    return device;
}

} // namespace

PeakFile PeakFile::read(const QString &path, bool isUsers)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return {.error = file.exists() ? file.errorString() : QString()};
    PeakFile peaks;
    try {
        const auto root = nlohmann::json::parse(file.readAll().toStdString());
        if (root.at("version").get<int>() > peakFileVersion)
            return {.error = Tr::tr("it is from a newer version of Layerscope")};
        for (const auto &entry : root.at("devices"))
            peaks.devices.emplace_back(deviceOf(entry)).isUsers = isUsers;
    } catch (const nlohmann::json::exception &error) {
        peaks.error = QString::fromUtf8(error.what()).section("] ", 1);
    }
    return peaks;
}

QByteArray PeakFile::write(const QList<DevicePeaks> &devices)
{
    QVariantList entries;
    for (const DevicePeaks &device : devices) {
        Record entry = {{"name", device.name}, {"matches", device.matches}, {"note", device.note}};
        for (const Peak peak : allPeaks) {
            if (device[peak])
                entry += Field(peakKey(peak), *device[peak] / peakScale(peak));
        }
        entries += toVariant(entry);
    }
    return toJson({{"version", peakFileVersion}, {"devices", entries}});
}

QString PeakFile::usersPath()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation)
           + "/layerscope/device-peaks.json";
}

} // namespace Layerscope
