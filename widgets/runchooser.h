#pragma once

#include "runview.h"
#include "tablewriter.h"

#include <QAbstractItemView>
#include <QComboBox>

namespace Layerscope {

// Lists runs in a combo box. It keeps the chosen run if `preferred` is not among them.
inline void listRuns(QComboBox *box, const RunViews &runs, RunId preferred = RunId::None)
{
    const QVariant wanted =
        findRun(runs, preferred) ? QVariant(int(preferred)) : box->currentData();
    const QSignalBlocker blocker(box);
    box->clear();
    for (const RunView &run : runs)
        box->addItem(printable(run.label), int(run.id));
    box->view()->setMinimumWidth(box->view()->sizeHintForColumn(0));
    box->setCurrentIndex(std::max(box->findData(wanted), 0));
}

inline RunId chosenRun(const QComboBox *box)
{
    return box->currentIndex() < 0 ? RunId::None : RunId(box->currentData().toInt());
}

} // namespace Layerscope
