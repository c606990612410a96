#include "notices.h"

#include "benchmarks.h"
#include "figures.h"
#include "kernelnames.h"
#include "quantity.h"
#include "tr.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSet>

namespace Layerscope {
namespace {

bool differ(const RunView &a, const RunView &b, Condition condition)
{
    const QString &first = a.conditions[condition];
    const QString &second = b.conditions[condition];
    return !first.isEmpty() && !second.isEmpty() && first != second;
}

// "training step (inferred) on A100; inference on titanx and tx2". Empty if they agree.
QString describeDifference(const RunViews &runs, Condition condition)
{
    const QStringList labels = shortLabels(runs);
    QMap<QString, QStringList> labelsByValue;
    QMap<QString, QString> descriptions;
    for (qsizetype i = 0; i < runs.size(); ++i) {
        if (const QString &value = runs[i].conditions[condition]; !value.isEmpty()) {
            labelsByValue[value] += labels[i];
            descriptions.insert(value, runs[i].conditions.describe(condition));
        }
    }
    QStringList parts;
    for (const auto &[value, names] : labelsByValue.asKeyValueRange())
        parts += Tr::tr("%1 on %2").arg(descriptions[value], listed(names));
    return parts.size() > 1 ? parts.join("; ") : QString();
}

} // namespace

QString listed(const QStringList &items, qsizetype mostNamed)
{
    if (items.size() > mostNamed)
        return Tr::tr("%1 and %2 more")
            .arg(items.first(mostNamed - 1).join(", "), formatCount(items.size() - mostNamed + 1));
    if (items.size() < 2)
        return items.value(0);
    return Tr::tr("%1 and %2").arg(items.first(items.size() - 1).join(", "), items.last());
}

QString shortened(const QString &name, qsizetype longest)
{
    if (name.size() <= longest)
        return name;
    // Cutting out the middle of a kernel's signature would leave its namespaces and arguments.
    if (name.startsWith(u"void ") || name.startsWith(u"std::enable_if<")) {
        if (const QString plain = shortKernelName(name); plain.size() < name.size())
            return shortened(plain, longest);
    }
    return name.first(longest / 2) + u'…' + name.last((longest - 1) / 2);
}

QString describeRun(const RunView &run)
{
    const Figures total = totalOf(run);
    if (run.isCatalog())
        return Tr::tr("%Ln workload(s)", nullptr, total.layers);
    if (run.isSnapshot())
        return Tr::tr("a memory snapshot, whose rows are the lines that allocate");
    if (isBenchmark(run)) {
        const auto rate = itemsPerSecond(run);
        return Tr::tr("a benchmark without layers, %1")
            .arg(rate ? formatThroughput(run, *rate) : formatTime(*total.timeS));
    }
    QStringList facts = {Tr::tr("%Ln layer(s)", nullptr, total.layers)};
    if (run.run->stepTimeS)
        facts += Tr::tr("%1 a step").arg(formatTime(*run.run->stepTimeS));
    if (total.timeS)
        facts += Tr::tr("%1 sum of listed layers").arg(formatTime(*total.timeS));
    else if (total.parameters && !total.mayOvercountParameters() && !total.mayLackParameters())
        facts += Tr::tr("%1 parameters").arg(formatQuantity(*total.parameters, Unit::Count));
    if (total.matrixFlops)
        facts += (total.lacksFlops ? Tr::tr("at least %1 of convolution and matrix products")
                                   : Tr::tr("%1 of convolution and matrix products"))
                     .arg(formatQuantity(*total.matrixFlops, Unit::Flops))
                 + (forwardFlopsNotice(run).isEmpty() ? QString() : Tr::tr(" in the forward pass"));
    return facts.join(", ");
}

QStringList sourceNotices(const RunViews &runs)
{
    QStringList notices;
    for (const RunView &run : runs) {
        if (!run.profile->isComplete())
            notices += Tr::tr("The figures are partial, since some of %1 could not be read.")
                           .arg(run.profile->fileName());
    }
    QHash<QString, int> runsWithNote;
    QHash<QString, int> runsWithWording;
    QSet<QString> wordings;
    static const QRegularExpression figure(R"(\d[\d.,]*( [nµm]?s\b)?)");
    for (const RunView &run : runs) {
        for (const QString &note : run.run->notes) {
            ++runsWithNote[note];
            ++runsWithWording[QString(note).remove(figure)];
        }
    }
    const QStringList labels = shortLabels(runs);
    for (qsizetype index = 0; index < runs.size(); ++index) {
        const RunView &run = runs[index];
        for (const QString &note : run.run->notes) {
            const bool isItsOwn = runs.size() > 1 && runsWithNote[note] == 1;
            const QString wording = QString(note).remove(figure);
            // Among many runs, a note that differs only in its figures is given for the first.
            const qsizetype alike = isItsOwn && runs.size() > 2 ? runsWithWording[wording] : 1;
            if (alike > 1 && wordings.contains(wording))
                continue;
            wordings.insert(wording);
            notices += alike > 1
                           ? Tr::tr("%1, and likewise %Ln more run(s): %2", nullptr, alike - 1)
                                 .arg(labels[index], note)
                       : isItsOwn ? Tr::tr("%1: %2").arg(labels[index], note)
                                  : note;
        }
        const qsizetype untimed =
            std::ranges::count(run.layers(), std::optional<double>(), &Layer::timeS);
        if (!run.isCatalog() && untimed > 0 && untimed < std::ssize(run.layers()))
            notices += Tr::tr("The sums leave out %Ln layer(s) without a time.", nullptr, untimed);
    }
    notices.removeDuplicates();
    return notices;
}

QStringList sourceFiles(const RunViews &runs)
{
    QStringList names;
    for (const RunView &run : runs) {
        names += run.profile->fileName();
        for (const QString &path : run.profile->companionPaths)
            names += QFileInfo(path).fileName();
        if (run.profile->hasAttachment())
            names += QFileInfo(run.profile->modelPath).fileName();
    }
    names.removeDuplicates();
    return names;
}

QString statedTotalNotice(const RunView &run)
{
    const auto stated = run.run->statedTimeS;
    const auto sum = stated ? totalTime(run) : std::nullopt;
    if (!stated || !sum
        || std::abs(*stated - *sum) <= std::max(run.run->statedRoundingS, *stated * 1e-3))
        return {};
    const QString text =
        *stated > *sum ? Tr::tr("The file states a total of %1; %2 of it is in no listed layer.")
                       : Tr::tr("The file states a total of %1, which is %2 less than the sum of "
                                "the listed layers.");
    return text.arg(formatTime(*stated), formatTime(std::abs(*stated - *sum)));
}

QString unknownCostNotice(const RunView &run)
{
    // Where no layer has FLOPs, there is no figure to qualify.
    if (run.isCatalog() || std::ranges::none_of(run.layers(), [](const Layer &layer) {
            return layer.workload || layer.statedFlops;
        }))
        return {};
    QHash<QString, double> weights;
    for (const Layer &layer : run.layers()) {
        if (lacksFlops(run, layer)) {
            const bool isKernel = layer.type.isEmpty() || layer.type.startsWith(u'(');
            weights[isKernel ? layer.name : layer.type] += layer.timeS.value_or(1);
        }
    }
    QStringList names = weights.keys();
    std::ranges::sort(names, {},
                      [&](const QString &name) { return std::pair(-weights[name], name); });
    for (QString &name : names)
        name = shortened(name, 40);
    return names.isEmpty() ? QString()
                           : Tr::tr("FLOPs are a lower bound: the cost of %1 is not known.")
                                 .arg(listed(names, 4));
}

QString forwardFlopsNotice(const RunView &run)
{
    const auto hasFlops = [](const Layer &layer) { return layer.workload || layer.statedFlops; };
    return run.conditions[Condition::Pass] == trainingPass && !run.run->isBackwardOnly
                   && std::ranges::any_of(run.layers(), hasFlops)
               ? Tr::tr("FLOPs are those of the forward pass alone.")
               : QString();
}

QString trainingRateNotice(const RunView &run)
{
    const auto isTripled = [&](const Layer &layer) {
        return layer.workload && layer.timeS && passFactor(run, layer) == 3;
    };
    if (run.conditions[Condition::Pass] != trainingPass
        || std::ranges::none_of(run.layers(), isTripled))
        return {};
    return Tr::tr("Times are of a %1; FLOP/s counts three times the forward FLOPs.")
        .arg(run.conditions.describe(Condition::Pass));
}

bool areComparable(const RunView &a, const RunView &b)
{
    return !differ(a, b, Condition::Pass) && !differ(a, b, Condition::Clock);
}

bool areComparable(const RunViews &runs)
{
    return std::ranges::all_of(std::array{Condition::Pass, Condition::Clock},
                               [&](Condition condition) {
                                   QSet<QString> values;
                                   for (const RunView &run : runs)
                                       values.insert(run.conditions[condition]);
                                   values.remove({});
                                   return values.size() < 2;
                               });
}

QStringList comparabilityNotices(const RunViews &runs)
{
    QStringList notices;
    if (const QString passes = describeDifference(runs, Condition::Pass); !passes.isEmpty())
        notices += Tr::tr("The runs are not ranked, because the passes differ: %1.").arg(passes);
    if (const QString clocks = describeDifference(runs, Condition::Clock); !clocks.isEmpty())
        notices += Tr::tr("The runs are not ranked, because the clocks differ: %1.").arg(clocks);

    const QStringList labels = shortLabels(runs);
    QStringList unknown;
    for (qsizetype i = 0; i < runs.size(); ++i) {
        if (runs[i].conditions[Condition::Pass].isEmpty())
            unknown += labels[i];
    }
    if (runs.size() > 1 && !unknown.isEmpty())
        notices +=
            Tr::tr("The pass (inference or training step) is unknown for %1.").arg(listed(unknown));
    return notices;
}

QStringList leftOutNotices(const RunViews &runs, const RunViews &group)
{
    const auto reasonFor = [&](const RunView &run) {
        if (!run.hasTimes())
            return Tr::tr("no timings");
        for (const Condition condition : {Condition::Pass, Condition::Clock}) {
            for (const RunView &member : group) {
                if (differ(run, member, condition))
                    return Tr::tr("%1 cannot be ranked against %2")
                        .arg(run.conditions.describe(condition),
                             member.conditions.describe(condition));
            }
        }
        if (isBenchmark(run) && !group.isEmpty() && isBenchmark(group.first()))
            return Tr::tr("another model, test or batch");
        return Tr::tr("nothing in common with the others at the same batch");
    };

    QMap<QString, RunViews> leftOut;
    for (const RunView &run : runs) {
        // A benchmark's further tests on a machine that is compared have a table of their own.
        const auto isOfItsMachine = [&](const RunView &member) {
            return isBenchmark(run) && isBenchmark(member)
                   && member.deviceLabel() == run.deviceLabel();
        };
        if (!findRun(group, run.id)
            && (group.size() < 2 || std::ranges::none_of(group, isOfItsMachine)))
            leftOut[reasonFor(run)] += run;
    }
    QStringList notices;
    for (const auto &[reason, members] : leftOut.asKeyValueRange()) {
        QStringList devices;
        for (const RunView &run : std::as_const(members))
            devices += run.name.isEmpty() ? run.deviceLabel() : run.name;
        devices.removeDuplicates();
        const QString who =
            members.size() == 1
                ? members.first().label
                : Tr::tr("%1 runs on %2").arg(formatCount(members.size()), listed(devices));
        notices += Tr::tr("Left out %1: %2.").arg(who, reason);
    }
    return notices;
}

} // namespace Layerscope
