#pragma once

#include "savedworkspace.h"

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QLineEdit;

namespace Layerscope {

// The values of a view that a workspace keeps. Their keys are part of its format.
class KeptState
{
public:
    // The box's items have keys as their data.
    void keep(const QString &key, QComboBox *box);
    void keep(const QString &key, QLineEdit *field);
    void keep(const QString &key, QCheckBox *box);
    void keep(const QString &key, QDoubleSpinBox *box);
    void keep(const QString &key, RunId *run);

    QVariantMap values() const;
    // A value that is missing goes back to its default.
    void restore(const QVariantMap &values) const;

private:
    struct Entry
    {
        std::function<QVariant()> get;
        std::function<void(const QVariant &)> set;
    };

    QMap<QString, Entry> m_entries;
};

} // namespace Layerscope
