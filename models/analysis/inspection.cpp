#include "inspection.h"

#include "benchmarks.h"
#include "cost.h"
#include "figures.h"
#include "matching.h"
#include "notices.h"
#include "quantity.h"
#include "roofline.h"
#include "tr.h"
#include "workloadtext.h"

#include <ranges>

namespace Layerscope {
namespace {

constexpr qsizetype mostListed = 200;

// Collects details under a section, and skips what is unknown.
class Sheet
{
public:
    void section(const QString &title) { m_section = title; }

    void add(const QString &name, const QString &value)
    {
        if (!value.isEmpty())
            details += Detail{m_section, name, value};
    }

    void add(const QString &name, std::optional<double> value, Unit unit,
             const QString &remark = {})
    {
        if (value)
            add(name,
                formatQuantity(*value, unit) + (remark.isEmpty() ? remark : " (" + remark + ')'));
    }

    QList<Detail> details;

private:
    QString m_section;
};

QString describeTensor(const Tensor &tensor)
{
    QString shape = Tr::tr("shape unknown");
    if (tensor.shape)
        shape = tensor.shape->isEmpty() ? Tr::tr("scalar") : shapeText(*tensor.shape);
    return (shape + ' ' + tensor.dataType).trimmed();
}

QString ratedPart(const Figures &figures)
{
    const auto share = figures.partlyRatedShare();
    return share ? Tr::tr("only in the layers of known cost, which take %1 of the time")
                       .arg(formatQuantity(*share, Unit::Share))
                 : QString();
}

void addFigures(Sheet &sheet, const Figures &figures)
{
    sheet.add(Tr::tr("Parameters"), figures.parameters, Unit::Count,
              figures.mayOvercountParameters() ? Tr::tr("at most: layers may share weights")
              : figures.hasDerivedParameters   ? Tr::tr("from the shapes")
                                               : QString());
    sheet.add(Tr::tr("FLOPs"), figures.flops, Unit::Flops,
              figures.lacksFlops ? Tr::tr("at least") : QString());
    sheet.add(Tr::tr("Achieved"), figures.flopsPerSecond(), Unit::FlopsPerSecond,
              ratedPart(figures));
}

void addRoof(Sheet &sheet, const RunView &run, const Figures &figures)
{
    sheet.section(Tr::tr("Against the nominal roof"));
    sheet.add(Tr::tr("Intensity"), figures.intensity(), Unit::Number, Tr::tr("FLOP per byte"));
    sheet.add(Tr::tr("Bound by"), figures.bound());
    sheet.add(Tr::tr("Reaches"), figures.shareOfRoof(), Unit::Share, ratedPart(figures));
    sheet.add(Tr::tr("Could save"), figures.savingS, Unit::Seconds);
    if (figures.intensity() && !run.peaks)
        sheet.add(Tr::tr("Roof"), Tr::tr("unknown; see Device Peaks in Roofline"));
}

void addTimes(Sheet &sheet, const RunView &run)
{
    if (isBenchmark(run)) {
        sheet.add(Tr::tr("Latency"), totalTime(run), Unit::Seconds);
        if (const auto rate = itemsPerSecond(run))
            sheet.add(Tr::tr("Throughput"), formatThroughput(run, *rate));
        return;
    }
    sheet.add(run.isCatalog()    ? Tr::tr("Workloads")
              : run.isSnapshot() ? Tr::tr("Owners")
                                 : Tr::tr("Layers"),
              std::ssize(run.layers()), Unit::Count);
    sheet.add(Tr::tr("Step"), run.run->stepTimeS, Unit::Seconds);
    sheet.add(Tr::tr("Sum of layers"), totalTime(run), Unit::Seconds);
}

void addRun(Sheet &sheet, const RunView &run)
{
    sheet.section(run.label);
    for (const Condition condition : allConditions)
        sheet.add(conditionTitle(condition), run.conditions.describe(condition));

    const Figures total = totalOf(run);
    sheet.section(run.isCatalog() ? Tr::tr("Catalog") : Tr::tr("Totals"));
    addTimes(sheet, run);
    sheet.add(Tr::tr("Peak memory"), run.run->peakBytes, Unit::Bytes);
    sheet.add(Tr::tr("Stated total"), run.run->statedTimeS, Unit::Seconds);
    addFigures(sheet, total);
    const qint64 batch = run.conditions.batch().value_or(1);
    const QString atLeast = total.lacksFlops ? Tr::tr("at least") : QString();
    sheet.add(Tr::tr("Conv+matmul"), total.matrixFlops, Unit::Flops, atLeast);
    if (total.matrixFlops && batch > 1)
        sheet.add(Tr::tr("Per sample"), *total.matrixFlops / batch, Unit::Flops, atLeast);
    sheet.details += run.run->details;

    const auto &parameters = run.run->parameters;
    sheet.section(Tr::tr("%Ln parameter tensor(s)", nullptr, std::ssize(parameters)));
    for (size_t i = 0; i < std::min<size_t>(parameters.size(), mostListed); ++i)
        sheet.add(parameters[i].tensor.name, describeTensor(parameters[i].tensor));

    sheet.section(Tr::tr("Source"));
    sheet.add(Tr::tr("File"), listed(sourceFiles({run})));
    sheet.add(Tr::tr("Format"), run.profile->format);
}

void addWorkload(Sheet &sheet, const RunView &run, const Layer &layer)
{
    const Workload &workload = *layer.workload;
    const Geometry &geometry = workload.geometry;
    sheet.section(geometry.isComplete() ? Tr::tr("Workload") : Tr::tr("Workload, partly known"));
    sheet.add(Tr::tr("Operator"),
              geometry.op == Operator::Opaque ? geometry.name : operatorName(geometry));
    sheet.add(Tr::tr("Batch"), workload.batch, Unit::Count);
    sheet.add(Tr::tr("Input"), shapeText(geometry.input));
    sheet.add(Tr::tr("Output"), shapeText(geometry.output));
    sheet.add(geometry.hasWindow() ? Tr::tr("Kernel") : Tr::tr("Keys"),
              shapeText(geometry.window.kernel));
    sheet.add(Tr::tr("Stride"), shapeText(geometry.window.stride));
    sheet.add(Tr::tr("Padding"), shapeText(geometry.window.padding, u' '));
    if (geometry.window.dilation.count(1) < geometry.window.dilation.size())
        sheet.add(Tr::tr("Dilation"), shapeText(geometry.window.dilation));
    if (geometry.groups > 1)
        sheet.add(Tr::tr("Groups"), geometry.groups, Unit::Count);
    for (const auto &[part, calls] : geometry.parts | std::views::take(mostListed)) {
        const QString formula = flopsFormula(part.geometry, part.batch);
        sheet.add(QString("%1 × %2").arg(calls).arg(operatorName(part.geometry)),
                  formula.isEmpty() ? Tr::tr("cost unknown") : formula);
    }
    sheet.add(Tr::tr("Data type"), run.dataTypesOf(workload));
    sheet.add(Tr::tr("FLOPs"), flopsFormula(geometry, workload.batch));
    if (const double factor = passFactor(run, layer); factor > 1 && geometry.op != Operator::Opaque)
        sheet.add(Tr::tr("FLOP/s"),
                  Tr::tr("%1 × FLOPs / time, as the time includes the backward pass").arg(factor));
}

void addOtherRuns(Sheet &sheet, const RunView &run, const Layer &layer, const RunViews &others)
{
    sheet.section(Tr::tr("Same workload in other runs"));
    for (const RunView &other : others) {
        const auto isSame = [&](const Layer &candidate) {
            return candidate.timeS && candidate.workload
                   && candidate.workload->geometry == layer.workload->geometry;
        };
        if (other.id == run.id || std::ranges::none_of(other.layers(), isSame))
            continue;
        const WorkloadKeys keys({run, other});
        const QString key = keys.keyOf(run, layer);
        const auto found = std::ranges::find_if(other.layers(), [&](const Layer &candidate) {
            return isSame(candidate) && !key.isEmpty() && keys.keyOf(other, candidate) == key
                   && (candidate.phase == Phase::Backward) == (layer.phase == Phase::Backward);
        });
        if (found == other.layers().end())
            continue;
        const QString remark = other.conditions.describe(Condition::Pass) + ", "
                               + other.conditions.describe(Condition::Clock);
        sheet.add(other.label, *found->timeS / found->calls.value_or(1), Unit::Seconds,
                  areComparable(run, other) ? QString() : remark);
    }
}

void addTensors(Sheet &sheet, const QString &title, const QList<Tensor> &tensors)
{
    sheet.section(title);
    for (qsizetype i = 0; i < std::min(tensors.size(), mostListed); ++i)
        sheet.add(tensors[i].name.isEmpty() ? QString::number(i + 1) : tensors[i].name,
                  describeTensor(tensors[i]));
}

void addLayer(Sheet &sheet, const RunView &run, const Layer &layer)
{
    addTensors(sheet, Tr::tr("Inputs"), layer.inputs);
    addTensors(sheet, Tr::tr("Outputs"), layer.outputs);
    sheet.section(Tr::tr("Source"));
    const QString place = layer.place.text();
    sheet.add(Tr::tr("File"), run.profile->fileName() + (place.isEmpty() ? place : ", " + place));
    sheet.add({}, layer.sourceText);
}

} // namespace

QList<Detail> inspect(const RunViews &runs)
{
    if (runs.size() == 1)
        return inspect(runs.first(), {}, {});
    Sheet sheet;
    sheet.section(Tr::tr("%Ln run(s) shown", nullptr, runs.size()));
    QList<Condition> differing;
    for (const Condition condition : allConditions) {
        const QString first = runs.first().conditions.describe(condition);
        if (std::ranges::any_of(runs, [&](const RunView &run) {
                return run.conditions.describe(condition) != first;
            }))
            differing += condition;
        else if (!runs.first().conditions[condition].isEmpty())
            sheet.add(conditionTitle(condition), first);
    }
    for (const RunView &run : runs.mid(0, mostListed)) {
        sheet.section(run.label);
        for (const Condition condition : std::as_const(differing)) {
            if (!run.label.contains(run.conditions[condition]))
                sheet.add(conditionTitle(condition), run.conditions.describe(condition));
        }
        addTimes(sheet, run);
    }
    sheet.section(Tr::tr("Source"));
    sheet.add(Tr::tr("Files"), listed(sourceFiles(runs)));
    return sheet.details;
}

QList<Detail> inspect(const RunView &run, const QList<int> &layers, const RunViews &others)
{
    Sheet sheet;
    if (layers.isEmpty()) {
        addRun(sheet, run);
        return sheet.details;
    }

    const Layer &first = run.layers()[layers.first()];
    const bool isSingle = layers.size() == 1;
    Figures figures;
    bool hasOneWorkload = first.workload != nullptr;
    for (const int index : layers) {
        figures += figuresOf(run, run.layers()[index]);
        hasOneWorkload = hasOneWorkload && run.layers()[index].workload == first.workload;
    }

    sheet.section(isSingle ? first.name : Tr::tr("%Ln layer(s)", nullptr, layers.size()));
    sheet.add(Tr::tr("Run"), run.label);
    if (isSingle) {
        sheet.add(Tr::tr("Type"), first.type);
        sheet.add(Tr::tr("Module"), first.module);
    }
    const auto totalS = totalTime(run);
    sheet.add(Tr::tr("Time"), figures.timeS, Unit::Seconds,
              totalS > 0 ? formatQuantity(figures.timeS.value_or(0) / *totalS, Unit::Share)
                         : QString());
    if (isSingle) {
        sheet.add(Tr::tr("Inclusive"), first.statedInclusiveS, Unit::Seconds);
        sheet.add(Tr::tr("Spread"), first.spreadS, Unit::Seconds,
                  first.samples ? Tr::tr("of %1").arg(formatCount(*first.samples)) : QString());
        sheet.add(Tr::tr("Calls"), first.calls, Unit::Count);
        if (!first.trials.isEmpty())
            sheet.add(Tr::tr("Trials"), first.trials.size(), Unit::Count);
    }
    addFigures(sheet, figures);
    addRoof(sheet, run, figures);
    if (figures.shareOfRoof() > 1)
        sheet.add(Tr::tr("Above it because"), reasonForExceeding(first, figures));
    // Kernels and tactics say most about a slow layer.
    if (isSingle)
        sheet.details += first.details;
    if (hasOneWorkload) {
        addWorkload(sheet, run, first);
        addOtherRuns(sheet, run, first, others);
    }
    if (isSingle)
        addLayer(sheet, run, first);
    return sheet.details;
}

} // namespace Layerscope
