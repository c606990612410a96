#include "optioncontrols.h"

#include "chip.h"
#include "elidingcombobox.h"
#include "fieldkeys.h"
#include "markers.h"
#include "tablewriter.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>

namespace Layerscope {
namespace {

// Looks like a chip, since it stands for a run as chips do.
class RunBox : public ElidingComboBox
{
public:
    QSize sizeHint() const override
    {
        return ElidingComboBox::sizeHint() + QSize(fontMetrics().height(), 0);
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        const QRect room = Chip::paintPill(painter, *this, itemIcon(currentIndex()), "▾");
        painter.drawText(room, Qt::AlignVCenter,
                         currentIndex() < 0 ? OptionControls::tr("Choose one")
                                            : elidedCurrentText(room.width()));
    }
};

} // namespace

QWidget *OptionControls::create(const Option &option)
{
    Control &control = m_controls[option.key];
    switch (option.kind) {
    case Option::Kind::Choice: control = choiceBox(option); break;
    case Option::Kind::Switch: control = checkBox(option); break;
    case Option::Kind::Text: control = textField(option); break;
    case Option::Kind::Duration: control = durationField(option); break;
    case Option::Kind::Number: control = numberField(option); break;
    case Option::Kind::Run: control = runBox(option); break;
    case Option::Kind::List: control = checkList(option); break;
    }
    adaptKeys(control.first);
    control.first->setObjectName(option.key);
    control.first->setAccessibleName(QString(option.title).remove(u'&'));
    return control.first;
}

void OptionControls::show(const QVariantMap &values, const QMap<QString, Answer::Applied> &applied)
{
    const QSignalBlocker blocker(this);
    for (const auto &[key, control] : m_controls.asKeyValueRange())
        control.second(applied.value(key, {values[key]}));
}

OptionControls::Control OptionControls::choiceBox(const Option &option)
{
    auto *box = new ElidingComboBox;
    for (const Option::Choice &choice : option.choices)
        box->addItem(choice.text, choice.key);
    connect(box, &QComboBox::currentIndexChanged, this,
            [this, box, key = option.key] { emit picked(key, box->currentData()); });
    return {box, [box](const Answer::Applied &shown) {
                box->setCurrentIndex(box->findData(shown.value));
            }};
}

OptionControls::Control OptionControls::runBox(const Option &option)
{
    auto *box = new RunBox;
    // Labels can be of any length.
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMinimumWidth(12 * box->fontMetrics().averageCharWidth());
    box->setMaximumWidth(48 * box->fontMetrics().averageCharWidth());
    connect(box, &QComboBox::activated, this,
            [this, box, key = option.key] { emit picked(key, box->currentData()); });
    return {box, [box](const Answer::Applied &shown) {
                box->clear();
                for (const RunView &run : shown.runs)
                    box->addItem(runIcon(run), printable(run.label), QVariant::fromValue(run.id));
                box->view()->setMinimumWidth(box->view()->sizeHintForColumn(0));
                box->setCurrentIndex(box->findData(shown.value));
            }};
}

OptionControls::Control OptionControls::checkBox(const Option &option)
{
    auto *box = new QCheckBox(option.title);
    connect(box, &QCheckBox::toggled, this,
            [this, key = option.key](bool isOn) { emit picked(key, isOn); });
    return {box, [box](const Answer::Applied &shown) { box->setChecked(shown.value.toBool()); }};
}

OptionControls::Control OptionControls::checkList(const Option &option)
{
    auto *button = new QPushButton(option.title);
    auto *menu = new QMenu(button);
    button->setMenu(menu);
    for (const Option::Choice &choice : option.choices) {
        QAction *action = menu->addAction(choice.text);
        action->setCheckable(true);
        action->setData(choice.key);
    }
    connect(menu, &QMenu::triggered, this, [this, menu, key = option.key] {
        QStringList checked;
        for (const QAction *action : menu->actions()) {
            if (action->isChecked())
                checked += action->data().toString();
        }
        emit picked(key, checked);
    });
    return {button, [button, title = option.title](const Answer::Applied &shown) {
                const QStringList checked = shown.value.toStringList();
                for (QAction *action : button->menu()->actions())
                    action->setChecked(checked.contains(action->data().toString()));
                button->setText(checked.isEmpty() ? title
                                                  : tr("%1 (%2)").arg(title).arg(checked.size()));
            }};
}

OptionControls::Control OptionControls::textField(const Option &option)
{
    auto *field = new QLineEdit;
    field->setPlaceholderText(option.title);
    field->setClearButtonEnabled(true);
    connect(field, &QLineEdit::textChanged, this,
            [this, key = option.key](const QString &text) { emit typed(key, text); });
    return {field, [field](const Answer::Applied &shown) {
                // Setting the same text would move the cursor.
                if (field->text() != shown.value.toString())
                    field->setText(shown.value.toString());
            }};
}

OptionControls::Control OptionControls::durationField(const Option &option)
{
    auto *field = new QDoubleSpinBox;
    field->setRange(0, 1e6);
    field->setSuffix(tr(" ms"));
    field->setSpecialValueText(tr("None"));
    connect(field, &QDoubleSpinBox::valueChanged, this,
            [this, key = option.key](double ms) { emit typed(key, ms); });
    return {field, [field](const Answer::Applied &shown) {
                if (field->value() != shown.value.toDouble())
                    field->setValue(shown.value.toDouble());
            }};
}

OptionControls::Control OptionControls::numberField(const Option &option)
{
    auto *field = new QSpinBox;
    field->setSpecialValueText(option.choices.value(0).text);
    connect(field, &QSpinBox::valueChanged, this,
            [this, key = option.key](int number) { emit typed(key, number); });
    return {field, [field](const Answer::Applied &shown) {
                if (field->maximum() != shown.largest)
                    field->setMaximum(int(shown.largest));
                if (field->value() != shown.value.toInt())
                    field->setValue(shown.value.toInt());
            }};
}

} // namespace Layerscope
