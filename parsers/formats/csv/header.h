#pragma once

#include "profile.h"

#include <QHash>

namespace Layerscope::Csv {

// A sheet's header row, with its columns found under the keys that Layerscope itself writes.
struct Header
{
    QChar separator;
    qint64 line = 0;
    QStringList titles;
    QHash<QString, qsizetype> columns;
    std::optional<double> secondsPerUnit; // If the time column's title gives the unit.
    QStringList timeTitles; // All that could be the time.

    bool isSweep = false; // Each row has a whole network's time, and so no name.

    bool isUsable() const
    {
        return (isSweep || columns.contains("name")) && columns.contains("time_s");
    }
    // Takes the column of that title for `key`, whatever it was taken for.
    void assign(const QString &key, const QString &title);
    // Whether Layerscope wrote it.
    bool isOwn() const { return columns.contains("run") && columns.contains("kind"); }
};

// The first line that has a name column and a time column; title rows may come before it. Failing
// that, the first of a sweep, or else the first that has words above numbers.
std::optional<Header> findHeader(QByteArrayView head);

// "Layer Name" and "layerName" both give "layer", "name".
QStringList titleWords(QString title);
// Seconds per unit, if the title names one.
std::optional<double> unitOf(const QString &title);

} // namespace Layerscope::Csv
