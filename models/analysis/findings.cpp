#include "findings.h"

#include "classfindings.h"
#include "fixrules.h"
#include "grouping.h"
#include "memorywording.h"
#include "notices.h"
#include "quantity.h"
#include "timelinesummary.h"
#include "tr.h"
#include "tuning.h"

#include <QSet>

#include <map>

namespace Layerscope {
namespace {

QString layerCount(qint64 count)
{
    return Tr::tr("%Ln layer(s)", nullptr, count);
}

// Worked out once for all the runs of a series.
struct SeriesFacts
{
    explicit SeriesFacts(const Series &series)
        : curve(wholeRunCurve(series))
        , fit(fitLine(curve))
        , steps(superlinearSteps(series))
    {}

    Curve curve;
    std::optional<Fit> fit;
    QList<SuperlinearStep> steps;
};

// The rules for a timed network.
class NetworkRules
{
public:
    NetworkRules(const RunView &run, double totalS, Findings &findings)
        : m_run(run)
        , m_totalS(totalS)
        , m_findings(findings)
    {
        QList<int> known = allLayers(run);
        known.removeIf([&](int layer) {
            return !run.layers()[layer].workload || run.layers()[layer].role != Role::Operator;
        });
        m_workloads = groupLayers(run, known, GroupBy::Workload);
    }

    void findRepeatedWorkload()
    {
        const auto top = std::ranges::max_element(
            m_workloads, {}, [](const Group &group) { return group.own.timeS; });
        if (top == m_workloads.end() || top->layers.size() < 3 || top->own.timeS < 0.08 * m_totalS)
            return;
        add("repeated-workload", *top->own.timeS, top->layers,
            Tr::tr("One workload, %1, occurs %2 times and takes %3 (%4), so start tuning with it.")
                .arg(shortened(top->name), formatCount(top->layers.size()),
                     formatTime(*top->own.timeS), formatShare(*top->own.timeS / m_totalS)));
    }

    void findCostlyRole(Role role, double leastShare, const QString &text)
    {
        QList<int> layers;
        double timeS = 0;
        for (const int index : allLayers(m_run)) {
            if (const Layer &layer = m_run.layers()[index]; layer.role == role && layer.timeS > 0) {
                layers += index;
                timeS += *layer.timeS;
            }
        }
        if (timeS >= leastShare * m_totalS)
            add(roleKey(role) + 's', timeS, layers,
                text.arg(formatTime(timeS), formatShare(timeS / m_totalS),
                         layerCount(layers.size())));
    }

    void findFarBelowRoof()
    {
        const auto top = std::ranges::max_element(m_workloads, {}, [this](const Group &group) {
            return isFarBelowRoof(group) ? group.own.savingS : 0;
        });
        if (top == m_workloads.end() || !isFarBelowRoof(*top))
            return;
        const Figures &figures = top->own;
        add("below-roof", *figures.savingS, top->layers,
            Tr::tr("%1 takes %2 in %3 but reaches only %4 of its nominal %5 roof; reaching it "
                   "would save %6.")
                .arg(shortened(top->name), formatTime(*figures.timeS),
                     layerCount(top->layers.size()), formatShare(*figures.shareOfRoof()),
                     figures.bound(), formatTime(*figures.savingS)));
    }

    void findScaling(const SeriesFacts &series)
    {
        const Curve &curve = series.curve;
        const std::optional<Fit> &fit = series.fit;
        // Said once, at the largest batch for which it holds, and only if the line fits there
        // and the smallest batch does not undercut it.
        const auto mostlyFixed =
            std::ranges::find_if(curve.rbegin(), curve.rend(), [&](const ScalingPoint &point) {
                return fit && fit->fixedS >= point.timeS / 2;
            });
        if (curve.size() >= 3 && mostlyFixed != curve.rend() && mostlyFixed->layers.run == m_run.id
            && fit->perSampleS > 0 && fit->fixedS < m_totalS
            && fit->fixedS < 1.15 * curve.front().timeS
            && std::abs(fit->timeAt(mostlyFixed->batch) / m_totalS - 1) < 0.15) {
            add("fixed-cost", fit->fixedS, {},
                Tr::tr("At batch %1, most of the time is fixed cost (%2 of %3), so a "
                       "further sample adds only %4.")
                    .arg(formatCount(mostlyFixed->batch), formatTime(fit->fixedS),
                         formatTime(m_totalS), formatTime(fit->perSampleS)));
        }

        const QList<SuperlinearStep> &steps = series.steps;
        const auto step = std::ranges::find_if(steps, [this](const SuperlinearStep &one) {
            return one.run.id == m_run.id && m_run.layers()[one.layer].role == Role::Operator;
        });
        if (step != steps.end() && step->excessS() >= 0.005 * m_totalS) {
            add("superlinear", step->excessS(), {step->layer},
                Tr::tr("%1 grows faster than the batch, from %2 at %3 to %4 at %5, which is %6 "
                       "over linear.")
                    .arg(shortened(m_run.layers()[step->layer].name), formatTime(step->fromS),
                         formatCount(step->fromBatch), formatTime(step->toS),
                         formatCount(step->toBatch), formatTime(step->excessS())));
        }
    }

private:
    // Without the data type, the roof would be a guess.
    bool isFarBelowRoof(const Group &group) const
    {
        const Figures &figures = group.own;
        return figures.shareOfRoof().value_or(1) < 0.15 && figures.savingS >= 0.05 * m_totalS
               && !m_run.dataTypesOf(*m_run.layers()[group.layers.first()].workload).isEmpty();
    }

    void add(const QString &rule, double stakeS, const QList<int> &layers, const QString &text)
    {
        m_findings += Finding{rule, text, stakeS, {m_run.id, layers}};
    }

    const RunView &m_run;
    double m_totalS;
    Findings &m_findings;
    std::vector<Group> m_workloads;
};

void findTuningGaps(const RunView &run, Findings &findings)
{
    QList<int> failed;
    QList<int> improving;
    qint64 failedTrials = 0;
    double improvingS = 0;
    for (int index = 0; index < std::ssize(run.layers()); ++index) {
        const Layer &layer = run.layers()[index];
        if (!layer.timeS) {
            failed += index;
            failedTrials += layer.trials.size();
        } else if (progressOf(layer.trials).isStillImproving() == true) {
            improving += index;
            improvingS += *layer.timeS;
        }
    }
    const auto workloads = [](const QList<int> &layers) {
        return Tr::tr("%Ln workload(s)", nullptr, layers.size());
    };
    if (!failed.isEmpty()) {
        findings +=
            Finding{"never-tuned",
                    Tr::tr("No trial succeeded for %1 (%2), such as %3.")
                        .arg(workloads(failed), Tr::tr("%Ln trial(s)", nullptr, failedTrials),
                             shortened(run.layers()[failed.first()].name)),
                    std::nullopt,
                    {run.id, failed}};
    }
    if (!improving.isEmpty()) {
        findings += Finding{"still-improving",
                            Tr::tr("More tuning would probably pay for %1 (%2 together), which "
                                   "gained over 5% in the last quarter of the trials.")
                                .arg(workloads(improving), formatTime(improvingS)),
                            improvingS,
                            {run.id, improving}};
    }
}

// For each run, the row on which it loses most against its usual ratio.
Findings findWeakWorkloads(const Comparison &comparison)
{
    constexpr int fewestRows = 8;
    QMap<int, std::pair<double, const Comparison::Row *>> worst;
    for (const Comparison::Row &row : comparison.rows) {
        for (const Comparison::Entry &entry : row.entries) {
            const Ratios &usual = comparison.standings[entry.run].pairwise;
            const auto ratio = comparison.ratio(row, entry.run);
            if (usual.rows < fewestRows || !usual.geomean || ratio < 2 * *usual.geomean
                || ratio <= 1)
                continue;
            const double excessS = *entry.timeS * (1 - *usual.geomean / *ratio);
            if (excessS > worst.value(entry.run).first)
                worst[entry.run] = {excessS, &row};
        }
    }
    Findings findings;
    for (const auto &[run, found] : worst.asKeyValueRange()) {
        const auto &[excessS, row] = found;
        findings += Finding{
            "weak-workload",
            Tr::tr("%1 does unusually badly on %2: %3, or %4 the time of %5 against its usual %6.")
                .arg(comparison.labels[run], shortened(row->name), formatTime(*row->of(run).timeS),
                     formatQuantity(*comparison.ratio(*row, run), Unit::Ratio),
                     comparison.labels[comparison.baseline],
                     formatQuantity(*comparison.standings[run].pairwise.geomean, Unit::Ratio)),
            excessS,
            {comparison.runs[run].id, row->of(run).layers}};
    }
    return findings;
}

// `series` is null for a run that is in none.
Findings findingsOfOne(const RunView &run, const SeriesFacts *series)
{
    Findings findings = Memory::memoryFindings(run);
    if (run.trace() && run.profile->isComplete())
        findings += candidateFixes(Evidence(run));
    if (hasTrials(run))
        findTuningGaps(run, findings);
    // Shares of a total that lost some layers would be wrong.
    if (const auto totalS = totalTime(run); totalS > 0 && run.profile->isComplete()) {
        NetworkRules rules(run, *totalS, findings);
        // A framework's trace leaves its user no kernel to tune, and has fixes instead.
        const bool isOfGpu = run.trace() && run.trace()->wholeSplit;
        if (!run.trace())
            rules.findRepeatedWorkload();
        rules.findFarBelowRoof();
        findings += oddBlockFindings(run, *totalS);
        if (!isOfGpu) {
            rules.findCostlyRole(Role::Conversion, 0.05,
                                 Tr::tr("Layout conversions and copies take %1 (%2) in %3."));
            rules.findCostlyRole(Role::Collective, 0.1,
                                 Tr::tr("Communication takes %1 (%2) in %3, though some of it may "
                                        "overlap computation."));
        }
        if (series)
            rules.findScaling(*series);
    }
    sortFindings(findings);
    return findings;
}

} // namespace

Findings findingsOf(const RunView &run, const QList<Series> &series)
{
    return findingsOf(RunViews{run}, series);
}

Findings findingsOf(const RunViews &runs, const QList<Series> &series)
{
    QMap<RunId, qsizetype> seriesOfRun;
    for (qsizetype index = 0; index < series.size(); ++index) {
        for (const RunView &run : series[index].runs)
            seriesOfRun.insert(run.id, index);
    }
    std::map<qsizetype, SeriesFacts> facts;
    QMap<RunId, RunId> jobOfRun;
    Findings all;
    for (const RunView &run : runs) {
        jobOfRun.insert(run.id, run.job);
        const qsizetype index = seriesOfRun.value(run.id, -1);
        const SeriesFacts *own =
            index < 0 ? nullptr : &facts.try_emplace(index, series[index]).first->second;
        for (Finding finding : findingsOfOne(run, own)) {
            if (runs.size() > 1)
                finding.text.prepend(run.label + ": ");
            all += finding;
        }
    }
    sortFindings(all);
    Findings distinct;
    QSet<std::pair<qsizetype, QString>> said;
    for (const Finding &finding : std::as_const(all)) {
        // Negative numbers stand for jobs, whose ranks mostly say the same.
        const std::pair key(
            seriesOfRun.value(finding.layers.run, -2 - qsizetype(jobOfRun[finding.layers.run])),
            finding.rule);
        if (key.first == -1 || !said.contains(key))
            distinct += finding;
        said.insert(key);
    }
    return distinct;
}

Findings findingsOf(const Comparison &comparison)
{
    Findings findings = comparison.isComparable ? findWeakWorkloads(comparison) : Findings();
    sortFindings(findings);
    return findings;
}

void sortFindings(Findings &findings)
{
    std::ranges::stable_sort(findings, std::greater(), &Finding::stakeS);
}

} // namespace Layerscope
