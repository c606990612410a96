#pragma once

#include "parserplugin.h"

#include <mutex>

namespace Layerscope {

// The parser plugins in some folders. One whose metadata gives its id and marks is loaded only when
// it is needed; see docs/plugins.md. Any thread may ask.
class ParserRegistry
{
public:
    explicit ParserRegistry(const QStringList &folders);
    // Those beside the program, those in LAYERSCOPE_PLUGIN_PATH, and the user's own.
    static const ParserRegistry &installed();

    bool isEmpty() const { return m_entries.empty(); }
    // Loads them all. Ordered by id.
    QList<const ParserPlugin *> parsers() const;
    const ParserPlugin *byId(const QString &id) const;
    // The parser that rates the bytes highest, or null if none takes them.
    const ParserPlugin *recognize(QByteArrayView head) const;

    QStringList loadedIds() const;
    // Plugins that could not be loaded so far, and why.
    QList<Diagnostic> problems() const;

private:
    struct Mark
    {
        Match match;
        QByteArray text;
    };
    struct Entry
    {
        // Whether the text has one of the marks that allow this rating.
        bool hasMark(Match match, QByteArrayView folded) const;

        QString id;
        QString path;
        QList<Mark> marks;
        mutable std::optional<const ParserPlugin *> parser; // Null if loading failed.
    };

    void addPlugin(const QString &path);
    const ParserPlugin *parserOf(const Entry &entry) const;
    void refuse(const QString &path, const QString &reason) const;

    std::vector<Entry> m_entries; // Ordered by id.
    mutable std::mutex m_mutex;
    mutable QList<Diagnostic> m_problems;
};

} // namespace Layerscope
