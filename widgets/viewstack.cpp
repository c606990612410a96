#include "viewstack.h"

#include "analysisview.h"

#include <QComboBox>

namespace Layerscope {

ViewStack::ViewStack(const QList<std::pair<QString, AnalysisView *>> &views, QWidget *parent)
    : QStackedWidget(parent)
{
    for (const auto &[title, view] : views) {
        auto *box = new QComboBox;
        box->setObjectName("mode");
        box->setAccessibleName(tr("Kind of comparison"));
        for (const auto &other : views)
            box->addItem(other.first);
        view->prependControl(box);
        const int own = addWidget(view);
        box->setCurrentIndex(own);

        connect(box, &QComboBox::activated, this, [this, box, own](int index) {
            box->setCurrentIndex(own);
            setCurrentIndex(index);
            currentWidget()->findChild<QComboBox *>("mode")->setFocus();
        });
    }
}

} // namespace Layerscope
