#include "peaks.h"

#include "tr.h"

#include <QRegularExpression>
#include <QSet>

namespace Layerscope {
namespace {

const QStringList keys = {"fp32_tflops", "tf32_tflops", "fp16_tflops", "int8_tops",
                          "bandwidth_gb_s"};

QSet<QString> wordsOf(const QString &name)
{
    static const QRegularExpression separators("[^a-z0-9]+");
    const QStringList words = name.toLower().split(separators, Qt::SkipEmptyParts);
    return {words.begin(), words.end()};
}

} // namespace

QString peakKey(Peak peak)
{
    return keys[qsizetype(peak)];
}

std::optional<Peak> peakFromKey(const QString &key)
{
    return keys.contains(key) ? std::optional(Peak(keys.indexOf(key))) : std::nullopt;
}

QString peakName(Peak peak)
{
    return peak == Peak::Bandwidth ? Tr::tr("bandwidth")
                                   : peakKey(peak).section(u'_', 0, 0).toUpper();
}

double peakScale(Peak peak)
{
    return peak == Peak::Bandwidth ? 1e9 : 1e12;
}

const DevicePeaks *findPeaks(const QList<DevicePeaks> &table, const QString &device)
{
    // Each of these makes it another device: an "RTX 4090 Laptop GPU" is no RTX 4090.
    static const QSet<QString> variants = {"ti",   "super", "laptop", "mobile", "nvl",
                                           "pcie", "orin",  "mig",    "llvm"};
    const QSet<QString> words = wordsOf(device);
    const DevicePeaks *best = nullptr;
    qsizetype mostWords = 0;
    for (const DevicePeaks &entry : table) {
        if (entry.isUsers && entry.name.compare(device, Qt::CaseInsensitive) == 0)
            return &entry;
        for (const QString &match : entry.matches) {
            const QSet<QString> needed = wordsOf(match);
            if (needed.size() > mostWords && words.contains(needed)
                && !(words - needed).intersects(variants)) {
                best = &entry;
                mostWords = needed.size();
            }
        }
    }
    return best;
}

} // namespace Layerscope
