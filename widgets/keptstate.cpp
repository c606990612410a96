#include "keptstate.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLineEdit>

namespace Layerscope {

void KeptState::keep(const QString &key, QComboBox *box)
{
    m_entries[key] = {
        [=] { return box->currentData(); },
        [=](const QVariant &value) { box->setCurrentIndex(std::max(box->findData(value), 0)); }};
}

void KeptState::keep(const QString &key, QLineEdit *field)
{
    m_entries[key] = {[=] { return field->text(); },
                      [=](const QVariant &value) { field->setText(value.toString()); }};
}

void KeptState::keep(const QString &key, QCheckBox *box)
{
    m_entries[key] = {[=] { return box->isChecked(); },
                      [=](const QVariant &value) { box->setChecked(value.toBool()); }};
}

void KeptState::keep(const QString &key, QDoubleSpinBox *box)
{
    m_entries[key] = {[=] { return box->value(); },
                      [=](const QVariant &value) { box->setValue(value.toDouble()); }};
}

void KeptState::keep(const QString &key, RunId *run)
{
    m_entries[key] = {[=] { return QVariant::fromValue(*run); },
                      [=](const QVariant &value) { *run = runIn(value); }};
}

QVariantMap KeptState::values() const
{
    QVariantMap values;
    for (const auto &[key, entry] : m_entries.asKeyValueRange())
        values.insert(key, entry.get());
    return values;
}

void KeptState::restore(const QVariantMap &values) const
{
    for (const auto &[key, entry] : m_entries.asKeyValueRange())
        entry.set(values[key]);
}

} // namespace Layerscope
