#include "comparepage.h"

#include "answertables.h"
#include "compare/compareview.h"
#include "costsdialog.h"

#include <QPushButton>

namespace Layerscope {

ComparePage::ComparePage(Workspace *workspace, Selection *selection)
    : ViewPage(compareView(), workspace, selection)
{
    auto *costs = new QPushButton(tr("&Price and Watts…"));
    costs->setObjectName("costs");
    addControl(costs);
    connect(costs, &QPushButton::clicked, this, [this, workspace] {
        const bool isEntered =
            CostsDialog(workspace, answer().shownRuns, this).exec() == QDialog::Accepted;
        if (isEntered)
            tables()->showTable("totals");
    });
    connect(this, &ViewPage::answered, costs,
            [this, costs] { costs->setEnabled(!answer().shownRuns.isEmpty()); });
}

} // namespace Layerscope
