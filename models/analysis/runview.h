#pragma once

#include "peaks.h"
#include "profile.h"
#include "timespan.h"

#include <QVariant>

#include <stop_token>

namespace Layerscope {

struct KernelTotal;

// Unique among the runs of a workspace, and never reused.
enum class RunId : int { None = -1 };

// None if the value is no RunId.
inline RunId runIn(const QVariant &value)
{
    return value.metaType() == QMetaType::fromType<RunId>() ? value.value<RunId>() : RunId::None;
}

// What the user says that a device costs to have and to run.
struct DeviceCosts
{
    std::optional<double> price;
    std::optional<double> watts;

    bool operator==(const DeviceCosts &) const = default;
};

// Picks a run's colour and marker. No two open runs have the same, and a run keeps its own. The
// first ones are the easiest to tell apart, so the further batches of a sweep do not get them.
constexpr int mainStyles = 10;

// A run as the user sees it: with corrected conditions, and a label that sets it apart.
struct RunView
{
    RunId id = RunId::None;
    ProfilePtr profile;
    std::shared_ptr<const Run> run;
    Conditions conditions;
    QString label;
    QString name; // Given by the user, in place of the usual label.
    int style = 0;
    std::optional<quint32> color; // As 0xRRGGBB, if the user has chosen another than the style's.
    DeviceCosts costs;
    std::shared_ptr<const DevicePeaks> peaks; // Null if the device is not known.
    QStringList possibleDevices; // If it has no peaks because several devices report its name.
    RunId job = RunId::None; // Its job's lowest rank, if other ranks of that are open.

    const std::vector<Layer> &layers() const { return run->layers; }
    bool isCatalog() const { return run->kind == RunKind::Catalog; }
    // Null unless it is from a trace.
    const TimelineSummary *trace() const;
    // A memory snapshot has no times, and its layers are the lines that allocate.
    bool isSnapshot() const { return !run->memory.empty() && !run->timelineSummary; }
    // Those of a trace, or of a table of kernels.
    const std::vector<KernelTotal> &kernels() const;
    // It may have to be read again, which takes a while. Null if there is none, or if that fails.
    std::shared_ptr<const Timeline> timeline(const std::stop_token &stop = {}) const;
    bool hasTimes() const;
    bool hasInclusiveTimes() const;
    // The device, or the file's name while the device is not known.
    QString deviceLabel() const;
    // The workload's own, else a precision that the user has set.
    QString dataTypesOf(const Workload &workload) const;
    // Whether they are networks of one file that differ only in batch.
    bool isInSweepWith(const RunView &other) const;
};

using RunViews = QList<RunView>;

// Some layers of one run, by their positions.
struct LayerSet
{
    RunId run = RunId::None;
    QList<int> layers;
    std::optional<Moment> moment; // Where the run's timeline should go, if not to those layers.

    bool operator==(const LayerSet &) const = default;
};

// The profile's runs, with the conditions that it gives, and neither ids nor labels.
RunViews viewsOf(const ProfilePtr &profile);
// Null if it is not among them.
const RunView *findRun(const RunViews &runs, RunId id);

// The runs of each file, for runs that are in the order of their files.
QList<RunViews> groupedByFile(const RunViews &runs);

// Unique labels that name the device, model and batch: "A100, inception, batch 64".
QStringList fullLabels(const RunViews &runs);
// Unique labels with the device and only as much more as tells these runs apart.
QStringList shortLabels(const RunViews &runs);

// Without the parts between commas that all of them have.
QStringList withoutCommonParts(const QStringList &labels);

RunViews timedAmong(RunViews runs);

// Networks of that batch, and catalogs cut down to their rows of that batch.
RunViews withBatch(const RunViews &runs, qint64 batch);
// The runs whose label contains the text, or only those that it names exactly if there are any.
RunViews matchingLabel(const RunViews &runs, const QString &text);

} // namespace Layerscope
