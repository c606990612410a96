#include "knobsmodel.h"

#include "notices.h"
#include "tuning.h"

namespace Layerscope {
namespace {

QString titleOf(const PickedTrial &trial)
{
    return trial.number == 0
               ? KnobsModel::tr("%1, best trial").arg(trial.run.label)
               : KnobsModel::tr("%1, trial %2").arg(trial.run.label, formatCount(trial.number));
}

QList<Detail> knobsOf(const PickedTrial &picked, const std::stop_token &stop)
{
    const auto time = [](const QString &text) {
        return QList{Detail{{}, KnobsModel::tr("Time"), text}};
    };
    const Layer &layer = picked.workload();
    if (picked.number == 0)
        return time(layer.timeS ? formatTime(*layer.timeS) : KnobsModel::tr("none"))
               + layer.details;

    const Trial &trial = layer.trials[picked.number - 1];
    const auto knobs = picked.run.profile->readTrial(trial, stop);
    throwIfStopped(stop);
    const Detail missing{
        {}, KnobsModel::tr("Not available"), KnobsModel::tr("the file has changed or gone")};

    return time(trial.failure == Trial::None ? formatTime(trial.timeS)
                                             : describeFailure(trial.failure))
           + knobs.value_or(QList{missing});
}

} // namespace

KnobComparison compareKnobs(const PickedTrial &first, const PickedTrial &second,
                            const std::stop_token &stop)
{
    using Knob = KnobComparison::Knob;
    KnobComparison comparison{first, second};
    QList<Knob> &knobs = comparison.knobs;
    for (const Detail &detail : knobsOf(first, stop))
        knobs += Knob{detail.name, detail.value};
    for (const Detail &detail : knobsOf(second, stop)) {
        const auto found = std::ranges::find(knobs, detail.name, &Knob::name);
        (found == knobs.end() ? knobs.emplace_back(Knob{detail.name}) : *found).second =
            detail.value;
    }
    return comparison;
}

KnobsModel::KnobsModel(const KnobComparison &comparison)
{
    using Knob = KnobComparison::Knob;
    const QList<Knob> knobs = comparison.knobs;
    const auto differs = [=](int row) { return knobs[row].first != knobs[row].second; };
    const auto text = [=](QString Knob::*member) {
        return
            [=](int row) { return Cell(knobs[row].*member).marked(Emphasis::Best, differs(row)); };
    };
    const QString first = titleOf(comparison.first);
    const QString second = titleOf(comparison.second);
    const QList<Column> columns = {
        {"knob", tr("Knob"), Unit::None, tr("Those that differ are bold"), text(&Knob::name)},
        {"first", first, Unit::None, first, text(&Knob::first)},
        {"second", second, Unit::None, second, text(&Knob::second)},
        {"differs", tr("Differs"), Unit::None, {}, differs, Visibility::FilesOnly},
    };
    Caption caption{.headline = tr("There is no tuned workload to take the knobs from.")};
    if (!knobs.isEmpty())
        caption = {{},
                   tr("Knobs of %1: %2 against %3.")
                       .arg(shortened(comparison.first.workload().name), first, second),
                   {},
                   sourceFiles({comparison.first.run, comparison.second.run})};
    setTable({caption, columns, int(knobs.size())});
}

Record KnobsModel::content() const
{
    return {{"knobs", rowRecords()}};
}

} // namespace Layerscope
