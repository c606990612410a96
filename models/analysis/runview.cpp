#include "runview.h"

#include "timelinesummary.h"
#include "tr.h"
#include "workloadtext.h"

#include <QSet>

#include <functional>

namespace Layerscope {
namespace {

using LabelPart = std::function<QString(const RunView &)>;

LabelPart conditionPart(Condition condition)
{
    return [=](const RunView &view) {
        const QString &value = view.conditions[condition];
        if (value.isEmpty())
            return value;
        if (condition == Condition::Batch)
            return Tr::tr("batch %1").arg(value);
        return condition == Condition::Clock ? Tr::tr("%1 time").arg(value) : value;
    };
}

QString variantPart(const RunView &view)
{
    // Workspaces find a run by its variant, which only a file that states the job's size gives.
    const Run &run = *view.run;
    return run.variant.isEmpty() && run.rank && view.job != RunId::None
               ? QString("rank %1").arg(run.rank->rank)
               : run.variant;
}

QList<QList<qsizetype>> equalLabels(const QStringList &labels)
{
    QMap<QString, QList<qsizetype>> groups;
    for (qsizetype i = 0; i < labels.size(); ++i)
        groups[labels[i]] += i;
    return groups.values();
}

void append(QString &label, const QString &part)
{
    if (!part.isEmpty())
        label += ", " + part;
}

QStringList madeUnique(QStringList labels, const RunViews &runs)
{
    const QList<LabelPart> parts = {
        conditionPart(Condition::Model),
        conditionPart(Condition::Batch),
        variantPart,
        conditionPart(Condition::Pass),
        conditionPart(Condition::Precision),
        conditionPart(Condition::Clock),
        conditionPart(Condition::Runtime),
        [](const RunView &view) { return view.run->firstFileName; },
        [](const RunView &view) { return view.profile->fileName(); },
        [](const RunView &view) { return view.profile->path.section(u'/', -2, -2); },
    };
    for (const LabelPart &part : parts) {
        for (const QList<qsizetype> &group : equalLabels(labels)) {
            const QString first = part(runs[group.first()]);
            if (std::ranges::all_of(group, [&](qsizetype i) { return part(runs[i]) == first; }))
                continue;
            for (const qsizetype i : group)
                append(labels[i], part(runs[i]));
        }
    }
    for (const QList<qsizetype> &group : equalLabels(labels)) {
        for (qsizetype n = 0; group.size() > 1 && n < group.size(); ++n)
            labels[group[n]] += " #" + QString::number(n + 1);
    }
    return labels;
}

} // namespace

const TimelineSummary *RunView::trace() const
{
    const TimelineSummary *summary = run->timelineSummary.get();
    return summary && !summary->hasOnlyKernels ? summary : nullptr;
}

const std::vector<KernelTotal> &RunView::kernels() const
{
    static const std::vector<KernelTotal> none;
    return run->timelineSummary ? run->timelineSummary->kernels : none;
}

std::shared_ptr<const Timeline> RunView::timeline(const std::stop_token &stop) const
{
    return run->timeline || !trace() || !profile->readTimeline ? run->timeline
                                                               : profile->readTimeline(*run, stop);
}

bool RunView::hasTimes() const
{
    return std::ranges::any_of(layers(),
                               [](const Layer &layer) { return layer.timeS.has_value(); });
}

bool RunView::hasInclusiveTimes() const
{
    return std::ranges::any_of(
        layers(), [](const Layer &layer) { return layer.statedInclusiveS.has_value(); });
}

QString RunView::deviceLabel() const
{
    if (const QString &device = conditions[Condition::Device]; !device.isEmpty())
        return device;
    return run->firstFileName.isEmpty() ? profile->fileName() : run->firstFileName;
}

QString RunView::dataTypesOf(const Workload &workload) const
{
    const bool takesPrecision =
        workload.dataType.isEmpty() && conditions.origin(Condition::Precision) == Origin::User;
    return takesPrecision ? conditions[Condition::Precision] : spellDataTypes(workload);
}

bool RunView::isInSweepWith(const RunView &other) const
{
    return profile == other.profile && !isCatalog() && run->variant == other.run->variant
           && std::ranges::all_of(allConditions, [&](Condition condition) {
                  return (conditions[condition] == other.conditions[condition])
                         == (condition != Condition::Batch);
              });
}

RunViews viewsOf(const ProfilePtr &profile)
{
    RunViews views;
    for (const Run &run : profile->runs)
        views += RunView{.profile = profile, .run = {profile, &run}, .conditions = run.conditions};
    return views;
}

const RunView *findRun(const RunViews &runs, RunId id)
{
    const auto found = std::ranges::find(runs, id, &RunView::id);
    return found == runs.end() ? nullptr : &*found;
}

QList<RunViews> groupedByFile(const RunViews &runs)
{
    QList<RunViews> files;
    for (const RunView &run : runs) {
        if (files.isEmpty() || files.last().first().profile != run.profile)
            files.emplace_back();
        files.last() += run;
    }
    return files;
}

QStringList fullLabels(const RunViews &runs)
{
    QStringList labels;
    for (const RunView &view : runs) {
        QString label = view.deviceLabel();
        append(label, view.conditions[Condition::Model]);
        if (!view.isCatalog())
            append(label, conditionPart(Condition::Batch)(view));
        append(label, variantPart(view));
        labels += view.name.isEmpty() ? label : view.name;
    }
    return madeUnique(labels, runs);
}

QStringList shortLabels(const RunViews &runs)
{
    QStringList labels;
    for (const RunView &view : runs)
        labels += view.name.isEmpty() ? view.deviceLabel() : view.name;
    return madeUnique(labels, runs);
}

QStringList withoutCommonParts(const QStringList &labels)
{
    QStringList common = labels.value(0).split(", ");
    for (const QString &label : labels)
        common.removeIf(
            [parts = label.split(", ")](const QString &part) { return !parts.contains(part); });
    QStringList shorter;
    for (const QString &label : labels) {
        QStringList parts = label.split(", ");
        parts.removeIf([&](const QString &part) { return common.contains(part); });
        shorter += parts.isEmpty() ? label : parts.join(", ");
    }
    return shorter;
}

RunViews timedAmong(RunViews runs)
{
    runs.removeIf([](const RunView &run) { return !run.hasTimes(); });
    return runs;
}

RunViews withBatch(const RunViews &runs, qint64 batch)
{
    RunViews picked;
    for (RunView view : runs) {
        if (view.isCatalog() && !view.conditions.batch()) {
            auto rows = std::make_shared<Run>(*view.run);
            std::erase_if(rows->layers, [&](const Layer &layer) {
                return !layer.workload || layer.workload->batch != batch;
            });
            if (!rows->layers.empty())
                view.conditions.setBatch(batch);
            view.run = rows;
        }
        if (view.conditions.batch() == batch)
            picked += view;
    }
    return picked;
}

RunViews matchingLabel(const RunViews &runs, const QString &text)
{
    RunViews exact;
    RunViews partial;
    for (const RunView &view : runs) {
        // So that "batch 1" need not mean batch 16 too.
        if ((", " + view.label + ',').contains(", " + text + ',', Qt::CaseInsensitive))
            exact += view;
        if (view.label.contains(text, Qt::CaseInsensitive))
            partial += view;
    }
    return exact.isEmpty() ? partial : exact;
}

} // namespace Layerscope
