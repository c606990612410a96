#pragma once

#include "command.h"

namespace Layerscope {

struct WindowRequest
{
    QStringList paths;
    QString format;
    QStringList assignments;
    QString modelPath;
};

std::optional<Command> findCommand(const QString &name);

// Does what the arguments ask for, and returns the exit status. `showWindow` is null where there
// is no display; the files' summary is then printed instead.
int runCommandLine(const QStringList &arguments, int (*showWindow)(const WindowRequest &));

} // namespace Layerscope
