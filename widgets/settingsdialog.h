#pragma once

#include "profile.h"

#include <QDialog>

class QLineEdit;

namespace Layerscope {

// Asks for what a file leaves open, such as the unit of its times, so that it can be read again.
class SettingsDialog : public QDialog
{
    Q_OBJECT

public:
    explicit SettingsDialog(const Profile &profile, QWidget *parent = nullptr);
    QMap<QString, QString> settings() const;

private:
    QMap<QString, QLineEdit *> m_fields;
};

} // namespace Layerscope
