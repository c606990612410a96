#pragma once

#include "input.h"

namespace Layerscope {

struct LoadOptions
{
    QString format; // Empty to recognise it.
    QMap<QString, QString> settings;
    QStringList openedWith; // Other files of the same request, which may be companions.
    Input::Progress progress;
    std::optional<QByteArray> content; // Read in place of the file.
    qsizetype chunkBytes = Input::defaultChunkBytes;
};

// What a parser is given: the file, the files around it, and what the user said about it.
class ParseContext
{
public:
    // Throws ParseError if the file cannot be opened.
    ParseContext(const QString &path, LoadOptions options);

    Input &input() { return m_input; }
    QString fileName() const;

    // What the user gave with "--set key=...", or nothing. Asking offers the setting in the window.
    QString setting(const QString &key, const QString &meaning);

    // The setting "iterations", for a file that does not say how many it covers. 0 if not given.
    int iterations();

    // Offers files to `take` until it returns true, or none is left: those opened with this one and
    // those beside it whose names match a wildcard pattern, the most similar name first. `take`
    // must confirm a file by its content; it may throw ParseError to decline.
    bool findCompanion(const QStringList &namePatterns, const std::function<bool(Input &)> &take);

    // Adds the diagnostics, settings and companions to the profile.
    void describe(Profile &profile) const;

private:
    QStringList companionCandidates(const QStringList &namePatterns) const;

    LoadOptions m_options;
    Input m_input;
    QList<Setting> m_offeredSettings;
    QStringList m_companions;
    QList<Diagnostic> m_companionDiagnostics;
};

} // namespace Layerscope
