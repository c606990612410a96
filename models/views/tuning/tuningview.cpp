#include "tuningview.h"

#include "knobsmodel.h"
#include "matching.h"
#include "tr.h"
#include "tuningchart.h"

namespace Layerscope {
namespace {

struct TuningOptions
{
    TuningAxis against = TuningAxis::TrialNumber;
    QString filter;
    bool comparesKnobs = false; // Off unless asked for, since it may read a large log again.
    RunId firstRun = RunId::None;
    std::optional<qint64> firstTrial;
    RunId secondRun = RunId::None;
    std::optional<qint64> secondTrial;
};

// The row's workload on its own device, and then on each other device that tuned it.
QList<PickedTrial> bestTrialsOf(const TuningModel &model, int row, const RunViews &others)
{
    const RunView &run = model.runOf(row);
    const QList<int> layers = model.layersOf(row).layers;
    QList<PickedTrial> trials = {{run, layers.first()}};
    for (const RunView &other : others) {
        const QList<int> same = other.id == run.id || !hasTrials(other)
                                    ? QList<int>()
                                    : correspondingLayers(run, layers, other);
        if (!same.isEmpty())
            trials += PickedTrial{other, same.first()};
    }
    return trials;
}

// Unless told otherwise: the best trial against another device's best, or else against the first.
KnobComparison compareTrials(const QList<PickedTrial> &candidates, const TuningOptions &options,
                             QMap<QString, Answer::Applied> &applied, const std::stop_token &stop)
{

    RunViews runs;
    for (const PickedTrial &candidate : candidates)
        runs += candidate.run;

    const auto pickRun = [&](const QString &key, RunId wanted, qsizetype usual) {
        const auto found = std::ranges::find(runs, wanted, &RunView::id);
        const PickedTrial &trial = candidates[found == runs.end() ? usual : found - runs.begin()];
        applied[key] = Answer::Applied::run(trial.run.id, runs);
        if (wanted != RunId::None && found == runs.end())
            applied[key].objection =
                Tr::tr("that device did not tune %1").arg(trial.workload().name);
        return trial;
    };
    const auto pickNumber = [&](const QString &key, PickedTrial &trial, qint64 wanted) {
        const qint64 count = trial.workload().trials.size();
        trial.number = std::min(wanted, count);
        applied[key] = {.value = trial.number, .largest = count};
        if (wanted > count)
            applied[key].objection = Tr::tr("%1 has only %Ln trial(s) of %2", nullptr, count)
                                         .arg(trial.run.label, trial.workload().name);
    };

    PickedTrial first = pickRun("first", options.firstRun, 0);
    const bool hasOther = runs.size() > 1 && first.run.id == runs.first().id;
    PickedTrial second = pickRun("second", options.secondRun, hasOther ? 1 : 0);
    pickNumber("first_trial", first, options.firstTrial.value_or(0));
    const bool wouldRepeat = first.run.id == second.run.id && first.number == 0;
    pickNumber("second_trial", second, options.secondTrial.value_or(wouldRepeat ? 1 : 0));
    return compareKnobs(first, second, stop);
}

Answer answerTuning(const Subject &subject, const TuningOptions &options,
                    const std::stop_token &stop)
{
    using InText = Answer::Table::InText;
    // With a current run that was not tuned, all the logs are of more use than an empty view.
    const bool isOfCurrent = subject.current && hasTrials(*subject.current);
    const auto model = std::make_shared<TuningModel>(tuningOf(
        isOfCurrent ? RunViews{*subject.current} : subject.runs, TextFilter(options.filter), stop));
    const bool hasRows = model->rowCount() > 0;
    // The chart and the knobs are of the selected workload, or else of the most promising one.
    const int row =
        subject.current ? model->rowsOf(*subject.current, subject.selectedLayers).value(0) : 0;

    Answer answer{.tables = {{"main", Tr::tr("Workloads"), model},
                             {"failures", Tr::tr("Failures"),
                              std::make_shared<FailuresModel>(model->runs()), InText::Before}},
                  .chart = [=] { return tuningChart(*model, row, options.against); },
                  .shownRuns = isOfCurrent ? RunViews() : model->runs(),
                  .followsSelection = true,
                  .isWorthReporting = hasRows
                                      && (options.comparesKnobs
                                          || model->progress(0).isStillImproving().has_value())};
    if (options.comparesKnobs) {
        const auto knobs = std::make_shared<KnobsModel>(
            hasRows ? compareTrials(bestTrialsOf(*model, row, subject.runs), options,
                                    answer.applied, stop)
                    : KnobComparison());
        answer.tables += {.name = "knobs",
                          .title = Tr::tr("Knobs"),
                          .model = knobs,
                          .inText = InText::After,
                          .followsSelection = true};
        answer.frontTable = "knobs";
    }
    return answer;
}

} // namespace

View tuningView()
{
    View view{.name = "tuning",
              .title = Tr::tr("Tuning"),
              .purpose = Tr::tr("Show how tuning went, and where more would pay."),
              .takes = View::Takes::CurrentRun,
              .shortcutDigit = 3,
              .fits = [](const RunViews &runs) { return std::ranges::any_of(runs, hasTrials); },
              .tableFlags = {{"failures", {}, Tr::tr("Print only the failures by cause.")}}};
    const Option against{
        .key = "against",
        .title = Tr::tr("&Against"),
        .choices = {{"trials", Tr::tr("Trial number")}, {"time", Tr::tr("Tuning time")}},
        .flag = {"against", "WHAT",
                 Tr::tr("For tuning: trials or time. --filter picks the workload.")},
        .isForChartOnly = true};

    const QVariantMap withKnobs = {{"knobs", true}};
    const QList<Option::Choice> best = {{"best", Tr::tr("best trial")}};
    const Option knobs{
        .key = "knobs",
        .title = Tr::tr("Compare &knobs"),
        .flag = {"knobs",
                 {},
                 Tr::tr("Print only the knobs of two trials. --filter picks the workload."),
                 withKnobs}};
    const Option first{
        .key = "first",
        .title = Tr::tr("First device"),
        .flag = {"first", "RUN", Tr::tr("The device of the first of those trials."), withKnobs}};
    const Option firstTrial{
        .key = "first_trial",
        .title = Tr::tr("First trial"),
        .choices = best,
        .flag = {"first-trial", "N", Tr::tr("Its number, from 1, or “best”."), withKnobs}};
    const Option second{.key = "second",
                        .title = Tr::tr("Second device"),
                        .flag = {"second", "RUN", Tr::tr("The device of the second."), withKnobs}};
    const Option secondTrial{
        .key = "second_trial",
        .title = Tr::tr("Second trial"),
        .choices = best,
        .flag = {"second-trial", "N", Tr::tr("Its number, from 1, or “best”."), withKnobs}};

    view.controls = {{"against"}, {"knobs"}, {"filter"}};
    view.define(answerTuning, {{&TuningOptions::against, against},
                               {&TuningOptions::filter, filterOption()},
                               {&TuningOptions::comparesKnobs, knobs},
                               {&TuningOptions::firstRun, first},
                               {&TuningOptions::firstTrial, firstTrial},
                               {&TuningOptions::secondRun, second},
                               {&TuningOptions::secondTrial, secondTrial}});
    return view;
}

} // namespace Layerscope
