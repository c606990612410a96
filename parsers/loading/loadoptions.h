#pragma once

#include "input.h"

#include <QMap>
#include <QStringList>

#include <functional>
#include <optional>

namespace Layerscope {

struct LoadOptions
{
    QString format; // Empty to recognise it.
    QMap<QString, QString> settings;
    QStringList openedWith; // Other files of the same request, which may be companions.
    QStringList formerCompanions; // One that is gone is a loss.
    std::function<bool(double)> progress; // Is given the fraction read; returns false to cancel.
    std::optional<QByteArray> content; // Read in place of the file.
    qsizetype chunkBytes = qsizetype(256) << 10; // It stays in a core's cache.
    Limits limits;
    bool keepsEvents = true; // Of a trace; else only the summary of its timeline is kept.
    QString
        modelPath; // Of a model to attach to the timed networks, or of a trace for their graphs.
    bool recordsLaunches = false; // A trace is read for the graphs of another.
};

} // namespace Layerscope
