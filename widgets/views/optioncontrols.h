#pragma once

#include "view.h"

#include <QObject>

class QWidget;

namespace Layerscope {

// Makes a widget for each option of a view, as its kind asks, and shows the options' values in
// them.
class OptionControls : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    // It is named by the option's key.
    QWidget *create(const Option &option);
    // Where a view has applied an option in its own way, that is shown instead.
    void show(const QVariantMap &values, const QMap<QString, Answer::Applied> &applied);

signals:
    void picked(const QString &key, const QVariant &value);
    // More keys are likely to follow.
    void typed(const QString &key, const QVariant &value);

private:
    using Show = std::function<void(const Answer::Applied &)>;
    using Control = std::pair<QWidget *, Show>;

    Control choiceBox(const Option &option);
    Control runBox(const Option &option);
    Control checkBox(const Option &option);
    Control checkList(const Option &option);
    Control textField(const Option &option);
    Control durationField(const Option &option);
    Control numberField(const Option &option);

    QMap<QString, Control> m_controls;
};

} // namespace Layerscope
