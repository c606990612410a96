#pragma once

#include "workspace.h"

namespace Layerscope {

// "--set KEY=VALUE", where a condition's key may be limited to some runs: "fp16:device=A100".
struct Assignment
{
    // Throws CommandError if the key cannot take the value.
    explicit Assignment(const QString &text);

    QString key;
    QString value;
    std::optional<Condition> condition;
    std::optional<Peak> peak;
    QString scope;
};

// These throw CommandError.
void checkKeysAreKnown(const QStringList &assignments, const QList<ProfilePtr> &profiles);
void applyAssignments(const QStringList &assignments, Workspace &workspace);

} // namespace Layerscope
