#include "rooflinepage.h"

#include "peaksdialog.h"
#include "roofline/rooflineview.h"

#include <QMenu>
#include <QPushButton>

namespace Layerscope {

RooflinePage::RooflinePage(Workspace *workspace, Selection *selection)
    : ViewPage(rooflineView(), workspace, selection)
{
    addDeviceChoice(workspace, selection);
    auto *peaks = new QPushButton(tr("Device &Peaks…"));
    peaks->setObjectName("peaks");
    addControl(peaks);
    connect(peaks, &QPushButton::clicked, this, [this, workspace, selection] {
        PeaksDialog(workspace, selection->run() ? selection->run()->deviceLabel() : QString(), this)
            .exec();
    });
}

// It shows only while several devices report the name of the current run's.
void RooflinePage::addDeviceChoice(Workspace *workspace, Selection *selection)
{
    auto *button = new QPushButton(tr("&Which Device?"));
    button->setObjectName("whichDevice");
    auto *menu = new QMenu(button);
    button->setMenu(menu);
    addControl(button);
    button->hide();
    connect(this, &ViewPage::answered, button, [=] {
        button->setVisible(selection->run() && !selection->run()->possibleDevices.isEmpty());
    });
    connect(menu, &QMenu::aboutToShow, this, [=] {
        menu->clear();
        const RunView *current = selection->run();
        if (!current)
            return;
        QList<RunId> runs;
        for (const RunView &run : workspace->runs()) {
            if (run.profile == current->profile && run.deviceLabel() == current->deviceLabel())
                runs += run.id;
        }
        for (const QString &device : current->possibleDevices)
            menu->addAction(device, workspace,
                            [=] { workspace->setCondition(runs, Condition::Device, device); });
    });
}

} // namespace Layerscope
