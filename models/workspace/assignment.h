#pragma once

#include "workspace.h"

namespace Layerscope {

// "--set KEY=VALUE", where a key that describes a run may be limited to some runs:
// "fp16:device=A100".
struct Assignment
{
    // Throws UsageError if the key cannot take the value.
    explicit Assignment(const QString &text);

    QString key;
    QString value;
    std::optional<Condition> condition;
    std::optional<Peak> peak;
    QString property; // One of a run's name, color, price and watts; else empty.
    QString scope;

    // The rest of a key that starts with the file's path or name and a colon; else empty.
    QString keyForFile(const QString &path) const;
};

// These throw UsageError.
// What the assignments tell the parser of one file, before it is read.
QMap<QString, QString> parserSettings(const QStringList &assignments, const QString &path = {});
// Sets the conditions and peaks afterwards. It refuses a key that none of the files has use for.
void applyAssignments(const QStringList &assignments, Workspace &workspace);

} // namespace Layerscope
