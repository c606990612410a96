#include "tuningpage.h"

#include "answertables.h"
#include "chartwidget.h"
#include "tuning/tuningview.h"

#include <QBoxLayout>
#include <QLabel>
#include <QSpinBox>

namespace Layerscope {

TuningPage::TuningPage(Workspace *workspace, Selection *selection)
    : ViewPage(tuningView(), workspace, selection)
{
    auto *trials = new QWidget;
    auto *row = new QHBoxLayout(trials);
    row->setContentsMargins({});
    for (const QString side : {"first", "second"}) {
        if (!row->isEmpty())
            row->addWidget(new QLabel(tr("against")));
        row->addWidget(createControl(side));
        auto *number = static_cast<QSpinBox *>(createControl(side + "_trial"));
        number->setPrefix(tr("trial "));
        row->addWidget(number);
    }
    tables()->setCornerWidget(trials);
    trials->hide();
    connect(this, &ViewPage::answered, trials,
            [this, trials] { trials->setVisible(answer().applied.contains("first")); });

    // Sets the clicked trial against the best one on the same device.
    connect(static_cast<ChartWidget *>(chart()), &ChartWidget::cloudPicked, this,
            [this](qint64 trial) {
                setOptions({{"knobs", true},
                            {"first", {}},
                            {"first_trial", {}},
                            {"second", QVariant::fromValue(chart()->spec().cloud.run)},
                            {"second_trial", trial}});
                tables()->showTable("knobs");
            });
}

} // namespace Layerscope
