#pragma once

#include <QMap>
#include <QStringList>

#include <functional>
#include <optional>

namespace Layerscope {

// Far above any real file, so that a runaway one stops early. docs/formats.md states them.
struct Limits
{
    qint64 recordBytes = 256'000'000;
    qint64 documentBytes = 2'000'000'000; // Of a format that is read whole.
    qint64 unpackedBytes = 100'000'000'000;
    // A file may unpack to more than this only if it is packed less tightly than any real one.
    qint64 tightlyPackedBytes = 4'000'000'000;
    qint64 tightestPacking = 1000;
    qint64 layers = 5'000'000;
    qint64 runs = 2000;
    qint64 moduleDepth = 200;
};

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
    QString modelPath; // Of a model to attach to the timed networks.
};

} // namespace Layerscope
