#pragma once

#include "input.h"

namespace Layerscope {

struct LoadOptions
{
    QString format; // Empty to recognise it.
    QMap<QString, QString> settings;
    Input::Progress progress;
    qsizetype chunkBytes = Input::defaultChunkBytes;
};

// What a parser is given: the file, and what the user said about it.
class ParseContext
{
public:
    // Throws ParseError if the file cannot be opened.
    ParseContext(const QString &path, LoadOptions options);

    Input &input() { return m_input; }
    QString fileName() const;

    // What the user gave with "--set key=...", or nothing. Asking offers the setting in the window.
    QString setting(const QString &key, const QString &meaning);
    const QList<Setting> &offeredSettings() const { return m_offeredSettings; }

private:
    LoadOptions m_options;
    Input m_input;
    QList<Setting> m_offeredSettings;
};

} // namespace Layerscope
