#include "settingsdialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

namespace Layerscope {
namespace {

QLabel *plainLabel(const QString &text)
{
    auto *label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    return label;
}

} // namespace

SettingsDialog::SettingsDialog(const Profile &profile, QWidget *parent)
    : QDialog(parent)
{
    setWindowTitle(tr("Import Settings for %1").arg(profile.fileName()));
    auto *form = new QFormLayout(this);
    for (const Diagnostic &diagnostic : profile.diagnostics) {
        if (diagnostic.severity == Diagnostic::Severity::Error) {
            QLabel *cause = plainLabel(diagnostic.text());
            cause->setWordWrap(true);
            form->addRow(cause);
        }
    }
    for (const Setting &setting : profile.settings) {
        auto *field = new QLineEdit(setting.value);
        field->setObjectName(setting.key);
        field->setAccessibleName(setting.meaning);
        field->setMinimumWidth(24 * fontMetrics().averageCharWidth());
        form->addRow(plainLabel(setting.meaning), field);
        m_fields.insert(setting.key, field);
    }
    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    form->addRow(buttons);
}

QMap<QString, QString> SettingsDialog::settings() const
{
    QMap<QString, QString> settings;
    for (const auto &[key, field] : m_fields.asKeyValueRange()) {
        if (const QString value = field->text().trimmed(); !value.isEmpty())
            settings.insert(key, value);
    }
    return settings;
}

} // namespace Layerscope
