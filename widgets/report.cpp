#include "report.h"

#include "breakdownchart.h"
#include "comparecharts.h"
#include "diffchart.h"
#include "estimatechart.h"
#include "findings.h"
#include "htmlpage.h"
#include "layerschart.h"
#include "notices.h"
#include "parametersmodel.h"
#include "problemsmodel.h"
#include "rooflinechart.h"
#include "scalingchart.h"
#include "standingsmodel.h"
#include "summarymodel.h"
#include "superlinearmodel.h"
#include "tr.h"
#include "tuningchart.h"

namespace Layerscope {
namespace {

class Report
{
public:
    Report(const RunViews &runs, RunId baseline)
        : m_runs(runs)
        , m_baseline(baseline)
        , m_series(findSeries(runs))
        , m_page(Tr::tr("Profile report"))
    {
        m_compare.setQuery({runs, baseline});
    }

    QByteArray write(std::optional<double> budgetS)
    {
        m_page.addParagraph(
            Tr::tr("Of %1. Values in italics are inferred or estimated; a blank is unknown.")
                .arg(listed(sourceFiles(m_runs))));
        addFindings();
        addRuns();
        addComparison();
        addEstimate();
        addDiff();
        addScaling(budgetS);
        addLayers();
        addTuning();
        m_page.addHeading(Tr::tr("Sources"));
        m_page.addList(sourceFiles(m_runs));
        m_page.addParagraph(
            Tr::tr("Written by Layerscope %1.").arg(QCoreApplication::applicationVersion()));
        return m_page.html();
    }

private:
    void addFindings()
    {
        constexpr qsizetype mostFindings = 10;
        Findings findings = findingsOf(m_compare.comparison()) + findingsOf(m_runs, m_series);
        sortFindings(findings);
        QStringList texts;
        for (const Finding &finding : findings.mid(0, mostFindings))
            texts += finding.text;
        m_page.addHeading(Tr::tr("Findings"));
        m_page.addList(texts.isEmpty() ? QStringList{Tr::tr("Nothing stands out.")} : texts);
    }

    void addRuns()
    {
        m_page.addHeading(Tr::tr("Runs and conditions"));
        for (const RunViews &runs : groupedByFile(m_runs)) {
            const ProfilePtr &profile = runs.first().profile;
            SummaryModel summary;
            summary.setProfile(profile, runs);
            m_page.addHeading(profile->fileName(), 3);
            m_page.addParagraph(summary.caption().headline);
            m_page.addTable(summary, 100);
            m_page.addList(summary.caption().notices);
            ProblemsModel problems;
            problems.setProblems(profile->diagnostics);
            m_page.addTable(problems);
        }
    }

    void addComparison()
    {
        if (m_compare.rowCount() == 0)
            return;
        StandingsModel standings;
        standings.setComparison(m_compare.comparison(), m_compare.caption());
        m_page.addHeading(Tr::tr("Comparison"));
        m_page.addTable(standings, 50);
        m_page.addChart(compareBarsChart(m_compare));
        m_page.addChart(compareScatterChart(m_compare));
        m_page.addTable(m_compare);
    }

    void addEstimate()
    {
        const RunViews networks = networksAmong(m_runs);
        const RunViews catalogs = catalogsAmong(m_runs);
        if (networks.isEmpty() || catalogs.isEmpty())
            return;
        EstimateModel model;
        model.setEstimate(estimate(*bestCovered(networks, catalogs), catalogs));
        const ChartSpec chart = estimateChart(model);
        if (chart.isEmpty())
            return;
        EstimateTotalsModel totals;
        totals.setEstimate(model.estimate(), model.caption());
        m_page.addHeading(Tr::tr("Estimate"));
        m_page.addChart(chart);
        m_page.addTable(totals, 50);
    }

    // Only for a run and its change, not for two networks that happen to share some layers.
    void addDiff()
    {
        const RunViews networks = networksAmong(m_runs);
        if (networks.size() < 2)
            return;
        const auto [oldRun, newRun] = likelyPair(networks, m_baseline);
        DiffModel model;
        model.setDiff(diffRuns(*findRun(networks, oldRun), *findRun(networks, newRun)), 15);
        const Diff &diff = model.diff();
        if (!diff.isComparable
            || qsizetype(2) * diff.matched
                   < std::max(std::ssize(diff.oldRun.layers()), std::ssize(diff.newRun.layers())))
            return;
        m_page.addHeading(Tr::tr("Difference"));
        m_page.addChart(diffChart(model));
        m_page.addTable(model);
    }

    void addScaling(std::optional<double> budgetS)
    {
        for (const Series &series : std::as_const(m_series)) {
            ScalingModel model;
            model.setQuery({series.runs, budgetS});
            SuperlinearModel superlinear;
            superlinear.setSeries({series});
            m_page.addHeading(Tr::tr("Scaling: %1").arg(series.label));
            m_page.addChart(scalingChart(model, ScalingMetric::Latency));
            m_page.addChart(scalingChart(model, ScalingMetric::Throughput));
            m_page.addChart(stackedScalingChart(model, ScalingMetric::TimePerSample, RunId::None));
            m_page.addTable(model, 50);
            m_page.addParagraph(superlinear.caption().headline);
            m_page.addTable(superlinear);
        }
    }

    // The largest batch stands for its series.
    void addLayers()
    {
        constexpr qsizetype mostRuns = 12;
        RunViews runs = m_runs;
        for (const Series &series : std::as_const(m_series))
            runs.removeIf([&](const RunView &run) {
                return findRun(series.runs, run.id) && run.id != series.runs.last().id;
            });
        for (const RunView &run : runs.mid(0, mostRuns)) {
            LayerModel layers;
            layers.setQuery({.runs = {run}, .putsLargestFirst = true});
            m_page.addHeading(Tr::tr("Layers: %1").arg(run.label));
            const ChartSpec bars = layersChart(layers);
            if (bars.isEmpty())
                m_page.addParagraph(layers.caption().headline);
            m_page.addChart(bars);
            m_page.addTable(layers);
            if (!run.isCatalog())
                m_page.addChart(breakdownChart(layers, run.hasTimes() ? Measure::Time
                                                       : layers.leadingKey() == u"flops"
                                                           ? Measure::Flops
                                                           : Measure::Parameters));
            RooflineModel roofline;
            roofline.setRuns({run});
            m_page.addChart(rooflineChart(roofline));
            if (run.layers().empty()) {
                ParametersModel parameters;
                parameters.setRun(run);
                m_page.addTable(parameters, 30);
            }
        }
        if (runs.size() > mostRuns)
            m_page.addParagraph(
                Tr::tr("The layers of %1 more runs are not shown.").arg(runs.size() - mostRuns));
    }

    void addTuning()
    {
        TuningModel model;
        model.setRuns(m_runs);
        if (model.rowCount() == 0 || !model.progress(0).isStillImproving())
            return;
        FailuresModel failures;
        failures.setRuns(model.runs());
        m_page.addHeading(Tr::tr("Tuning"));
        m_page.addParagraph(model.caption().headline);
        m_page.addChart(tuningChart(model, -1, TuningAxis::TrialNumber));
        m_page.addTable(model);
        m_page.addTable(failures);
    }

    RunViews m_runs;
    RunId m_baseline;
    QList<Series> m_series;
    CompareModel m_compare;
    HtmlPage m_page;
};

} // namespace

QByteArray makeReport(const RunViews &runs, RunId baseline, std::optional<double> budgetS)
{
    return Report(runs, baseline).write(budgetS);
}

} // namespace Layerscope
