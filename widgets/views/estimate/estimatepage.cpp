#include "estimatepage.h"

#include "estimate/estimateview.h"
#include "tablewriter.h"

#include <QAbstractItemView>
#include <QComboBox>

namespace Layerscope {

EstimatePage::EstimatePage(Workspace *workspace, Selection *selection)
    : ViewPage(estimateView(), workspace, selection)
{
    auto *devices = new QComboBox;
    devices->setObjectName("bound_on");
    devices->setAccessibleName(tr("Roofline bound on a device"));
    devices->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    devices->setMinimumContentsLength(14);
    addControl(devices);
    connect(devices, &QComboBox::activated, this,
            [=, this] { setOptions({{"bound_on", devices->currentData()}}); });
    connect(this, &ViewPage::answered, devices, [=, this] {
        devices->clear();
        devices->addItem(tr("From the catalogs"), QString());
        const QString chosen = state().value("bound_on").toString();
        QStringList names = {chosen};
        for (const DevicePeaks &peaks : workspace->peakTable())
            names += peaks.name;
        names.removeAll(QString());
        names.removeDuplicates();
        names.sort(Qt::CaseInsensitive);
        for (const QString &name : std::as_const(names))
            devices->addItem(tr("Bound on %1").arg(printable(name)), name);
        devices->view()->setMinimumWidth(devices->view()->sizeHintForColumn(0));
        devices->setCurrentIndex(std::max(devices->findData(chosen), 0));
    });
}

} // namespace Layerscope
