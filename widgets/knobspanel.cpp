#include "knobspanel.h"

#include "elidingcombobox.h"
#include "matching.h"

#include <QBoxLayout>
#include <QFutureWatcher>
#include <QLabel>
#include <QSpinBox>
#include <QtConcurrentRun>

namespace Layerscope {
namespace {

// Only the best trial's knobs are kept in memory; another's are read from the file again.
QList<Detail> knobsOf(const RunView &run, int index, int number)
{
    const Layer &layer = run.layers()[index];
    if (number == 0)
        return QList{Detail{{},
                            KnobsPanel::tr("Time"),
                            layer.timeS ? formatTime(*layer.timeS) : KnobsPanel::tr("none")}}
               + layer.details;
    const Trial &trial = layer.trials[number - 1];
    const auto knobs = run.profile->readTrial(trial);
    const Detail time{{},
                      KnobsPanel::tr("Time"),
                      trial.failure == Trial::None ? formatTime(trial.timeS)
                                                   : describeFailure(trial.failure)};
    return QList{time}
           + knobs.value_or(QList{Detail{{},
                                         KnobsPanel::tr("Not available"),
                                         KnobsPanel::tr("the file has changed or gone")}});
}

} // namespace

KnobsPanel::KnobsPanel(KnobsModel *model, QWidget *parent)
    : QWidget(parent)
    , m_model(model)
{
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    for (Side &side : m_sides) {
        side = {new ElidingComboBox, new QSpinBox};
        const bool isFirst = &side == &m_sides.front();
        side.run->setAccessibleName(isFirst ? tr("First device") : tr("Second device"));
        side.trial->setAccessibleName(isFirst ? tr("First trial") : tr("Second trial"));
        side.trial->setObjectName(isFirst ? "firstTrial" : "secondTrial");
        side.trial->setPrefix(tr("trial "));
        side.trial->setSpecialValueText(tr("best trial"));
        if (!isFirst)
            layout->addWidget(new QLabel(tr("against")));
        layout->addWidget(side.run);
        layout->addWidget(side.trial);
        connect(side.run, &QComboBox::activated, this, &KnobsPanel::refresh);
        connect(side.trial, &QSpinBox::valueChanged, this, &KnobsPanel::refresh);
    }
}

void KnobsPanel::setWorkload(const RunView &run, int layer, const RunViews &others)
{
    m_candidates = {{run, layer}};
    for (const RunView &other : others) {
        const QList<int> same =
            other.id == run.id ? QList<int>() : correspondingLayers(run, {layer}, other);
        if (!same.isEmpty())
            m_candidates += Candidate{other, same.first()};
    }
    for (const Side &side : m_sides) {
        const QSignalBlocker blocker(side.trial);
        side.run->clear();
        for (const Candidate &candidate : std::as_const(m_candidates))
            side.run->addItem(candidate.run.label);
        side.trial->setMaximum(1);
        side.trial->setValue(&side == &m_sides.back() && m_candidates.size() == 1 ? 1 : 0);
    }
    m_sides.back().run->setCurrentIndex(m_candidates.size() > 1 ? 1 : 0);
    refresh();
}

void KnobsPanel::showTrialAsSecond(qint64 number)
{
    m_sides.back().run->setCurrentIndex(0);
    refresh();
    m_sides.back().trial->setValue(int(number));
}

void KnobsPanel::refresh()
{
    QList<std::pair<Candidate, int>> picks;
    QStringList titles;
    for (const Side &side : m_sides) {
        const Candidate &candidate = m_candidates[side.run->currentIndex()];
        const QSignalBlocker blocker(side.trial);
        side.trial->setMaximum(int(candidate.run.layers()[candidate.layer].trials.size()));
        picks.emplace_back(candidate, side.trial->value());
        titles += candidate.run.label + ", " + side.trial->text();
    }
    auto *watcher = new QFutureWatcher<QList<Knob>>(this);
    connect(watcher, &QFutureWatcherBase::finished, this,
            [this, watcher, titles, request = ++m_request] {
                if (request == m_request)
                    m_model->setKnobs(watcher->result(), titles[0], titles[1]);
                watcher->deleteLater();
            });
    watcher->setFuture(QtConcurrent::run([picks] {
        const auto knobs = [](const auto &pick) {
            return knobsOf(pick.first.run, pick.first.layer, pick.second);
        };
        return pairKnobs(knobs(picks[0]), knobs(picks[1]));
    }));
}

} // namespace Layerscope
