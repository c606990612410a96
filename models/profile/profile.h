#pragma once

#include "conditions.h"
#include "workload.h"

#include <QMap>
#include <QStringList>

#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

namespace Layerscope {

struct Attachment;
struct LaunchRecord;
struct Timeline;
struct TimelineSummary;
namespace Memory {
struct Use;
}

// Where something stands in a file, after decompression.
struct Place
{
    qint64 line = 0; // From 1; 0 if not known.
    qint64 offset = -1; // In bytes; negative if not known.

    // "line 212", "byte 4096" or nothing.
    QString text() const;
};

// A fact that the inspector shows as it is.
struct Detail
{
    QString section;
    QString name;
    QString value;
};

// One tuning measurement. Logs hold millions, so its configuration stays in the file.
struct Trial
{
    enum Failure : quint8 {
        None,
        InvalidConfiguration,
        HostCompileError,
        DeviceCompileError,
        RuntimeError,
        WrongAnswer,
        BuildTimeout,
        RunTimeout,
        UnknownFailure,
    };

    float timeS = 0; // Has no meaning after a failure.
    float tuningS = 0; // Spent on building and measuring; 0 if not recorded.
    quint32 line = 0;
    Failure failure = None;
};

// Which part of the run's pass a layer's time covers.
enum class Phase : quint8 {
    Whole,
    Forward,
    Backward,
    Mixed, // It includes some of another layer's, so the layer has no rate.
};

// How a layer's kernel multiplied, where its name says more than the data type does.
enum class Arithmetic : quint8 {
    Unknown,
    Plain, // Without tensor cores.
    Fp32Accumulate, // On tensor cores, as is the next.
    Fp16Accumulate,
};

// Why a run's times are poor evidence of its usual speed.
enum class Caveat : quint8 {
    None,
    Cold, // They are of a first call, warm-up included.
    LostKernels, // GPU work was launched that the file does not have.
};

enum class Role : quint8 {
    Operator,
    Conversion, // Changes layout or precision, or copies.
    Generated, // A compiler made it, so it may differ between batch sizes.
    Collective,
    Unattributed,
    WholeNetwork, // The only row of a benchmark, which times no layers.
};

// Their spellings in CSV and JSON. The first value of each is blank.
QString phaseKey(Phase phase);
Phase phaseFromKey(const QString &key);
QString roleKey(Role role);
Role roleFromKey(const QString &key);
QString arithmeticKey(Arithmetic arithmetic);
Arithmetic arithmeticFromKey(const QString &key);
QString caveatKey(Caveat caveat);
Caveat caveatFromKey(const QString &key);

// What a layer really moved and computed in an iteration, by a device's counters or its compiler.
// It is kept apart from the nominal cost of a workload.
struct MeasuredCost
{
    std::optional<double> flops;
    std::optional<double> bytes;
    QString dataType; // Of most of the FLOPs.

    std::shared_ptr<const MeasuredCost> times(double factor) const;
};

struct Layer
{
    QString name;
    QString type; // As the file spells it.
    QString module; // The path of the parent module, with "/" between its parts.
    QList<Tensor> inputs;
    QList<Tensor> outputs;
    std::shared_ptr<const Workload> workload; // Of one call. From ProfileBuilder::intern().
    std::optional<qint64> parameters;
    std::optional<double> statedOutputBytes;
    std::optional<double> statedFlops; // Per iteration; used where the workload gives none.

    std::optional<double> timeS; // Own time per iteration, all calls together.
    std::optional<double> statedInclusiveS; // The file's figure, children included.
    std::optional<double> spreadS; // The standard deviation of timeS, if it was measured.
    std::optional<qint64> samples; // How many measurements timeS is the mean of.
    std::optional<double> calls; // Per iteration.
    Phase phase = Phase::Whole;
    Role role = Role::Operator;

    QList<Trial> trials;
    QList<Detail> details;
    Place place;
    QString sourceText; // The record that the layer was read from.
    Arithmetic arithmetic = Arithmetic::Unknown;
    bool mayShareWeights = false; // An earlier layer has weights of this shape, perhaps the same.
    // Per iteration, on the device that the run's memory is of.
    std::optional<double> allocatedBytes;
    std::optional<double> keptBytes; // Less what it freed, so it may be negative.
    std::shared_ptr<const MeasuredCost> measured; // Null if the file has none.
};

struct ParameterTensor
{
    Tensor tensor;
    std::optional<bool> trainable;
};

enum class RunKind {
    Network, // Ordered layers that add up.
    Catalog, // One row per workload and batch, and no total.
};

// A process's place in a distributed job.
struct RankInJob
{
    int rank = 0;
    int ranks = 0; // 0 if the file does not say.
};

// A device's limits, where the file gives them.
struct StatedPeaks
{
    double bfloat16FlopsPerS = 0;
    double bytesPerS = 0;
};

// Those that have columns of their own.
inline constexpr std::array usualPercentiles = {50, 90, 95, 99};
// "p99_time_s"
QString percentileKey(int percent);

// Layers measured under one set of conditions.
struct Run
{
    RunKind kind = RunKind::Network;
    Conditions conditions;
    // Tells runs with equal conditions apart: "rank 1", "operators". Workspaces find a run by it,
    // so it is never translated.
    QString variant;
    QString firstFileName; // If the run was converted from another file.
    std::vector<Layer> layers;
    std::vector<ParameterTensor> parameters; // Each once, whether or not a layer uses it.
    std::optional<double> statedTimeS; // The file's own total per iteration.
    double statedRoundingS = 0; // How far printed rounding can move the sum from that total.
    QStringList notes; // What a reader must know about these numbers. Goes into every export.
    QList<Detail> details; // Never exported.
    Caveat caveat = Caveat::None;
    bool isBackwardOnly = false; // Of its matrix work. ProfileBuilder works this out.
    std::optional<double> stepTimeS; // The length of an iteration, with all its waiting.
    std::shared_ptr<const TimelineSummary> timelineSummary; // Null unless it is from a trace.
    std::shared_ptr<const Timeline> timeline; // Null too if its events were not wanted.
    std::optional<RankInJob> rank;
    std::optional<double> peakBytes; // The most that was allocated at once.
    std::shared_ptr<const Attachment> attachment; // Null unless a model is attached.
    std::optional<StatedPeaks> statedPeaks;
    // The layers of a serving trace's other kinds of step, each with its kind as its variant.
    std::vector<Run> otherPhases;
    std::shared_ptr<const LaunchRecord> launches; // Only if it was read for another trace's graphs.
    std::vector<std::shared_ptr<const Memory::Use>> memory; // By device, the most important first.
    std::optional<double> tokens; // Of a step, where the file states them.
    QMap<double, double> percentilesS; // Of the step's time, by percent.
    double batchesInFlight = 1; // On average. Several streams or clients multiply the throughput.

    bool isWholeNetwork() const
    {
        return layers.size() == 1 && layers.front().role == Role::WholeNetwork
               && layers.front().timeS;
    }
    std::optional<double> percentileS(double percent) const
    {
        return percentilesS.contains(percent) ? std::optional(percentilesS[percent]) : std::nullopt;
    }
    void addNote(const QString &note)
    {
        if (!notes.contains(note))
            notes += note;
    }
};

struct Diagnostic
{
    enum class Severity {
        Warning, // Nothing was lost.
        Loss, // Some input could not be read.
        Error, // Nothing could be read.
    };

    Severity severity = Severity::Warning;
    QString path;
    Place place; // Of the first occurrence.
    QString cause;
    qint64 count = 1;

    QString severityKey() const;
    // "run.log:212: no duration; record skipped (3 times)"
    QString text() const;
};

// Whole-file counts, where the format has them.
struct Recorded
{
    std::optional<qint64> trials;
    std::optional<qint64> failedTrials;
    std::optional<qint64> steps;
    std::optional<qint64> kernels;
    std::optional<double> kernelTimeS;
};

// Something that the file leaves open and the user can supply, such as a dynamic input size.
struct Setting
{
    QString key;
    QString meaning;
    QString value; // As supplied; empty if it was not.
    QStringList choices; // Empty if it takes any text.
};

// The first rows of a table, with what each column is taken for.
struct TablePreview
{
    QStringList titles;
    QStringList roles; // Empty for a column that is not read.
    QList<QStringList> rows;
    QByteArray text; // The start of the file, on which other settings can be tried.
};

// All that it takes to read a file again as it was read.
struct Source
{
    QString path; // Only a name, for pasted text.
    QString format; // Empty to recognise it.
    QMap<QString, QString> settings;
    QStringList companionPaths;
    std::optional<QByteArray> pastedText;
    QString modelPath; // Of the model to attach, if any.

    // Of every file that is read.
    QStringList paths() const;
};

// One opened file, with its companions. Shared as a constant once it is built.
struct Profile
{
    QString path;
    QStringList companionPaths;
    QStringList missingCompanionPaths; // It had them when it was read before.
    QString format;
    bool isFormatChosen = false; // By the user.
    std::optional<QByteArray> pastedText; // If it is no file; `path` is then only a name.
    std::vector<Run> runs;
    Recorded recorded;
    QList<Setting> settings;
    TablePreview preview;
    QList<Diagnostic> diagnostics;
    // It lacks the line end, bracket or field with which its writer usually ends a file. It counts
    // as complete, since pasting drops those too, but the gate does not trust it.
    bool isOpenEnded = false;
    // Reads a trial's configuration from the file again, which can take a while. Nothing if the
    // file has changed, or once a stop is requested.
    std::function<std::optional<QList<Detail>>(const Trial &, const std::stop_token &)> readTrial;
    // Reads a timeline that was not kept from the file again. Null if the file has changed.
    std::function<std::shared_ptr<const Timeline>(const Run &, const std::stop_token &)>
        readTimeline;
    QString identity; // The same for every path to the file.
    QString modelPath; // Of the model that was to be attached.
    QString modelRefusal; // Why it fits no run.

    bool isComplete() const;
    bool hasAttachment() const
    {
        return !runs.empty() && !modelPath.isEmpty() && modelRefusal.isEmpty();
    }
    QString fileName() const;
    const QString &identityOrPath() const { return identity.isEmpty() ? path : identity; }
    Source source() const;
};

using ProfilePtr = std::shared_ptr<const Profile>;

} // namespace Layerscope
