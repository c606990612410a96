#include "parserregistry.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QLibrary>
#include <QPluginLoader>
#include <QStandardPaths>
#include <QThread>

#include <cstring>

namespace Layerscope {

namespace {

// People change letter case and white space when they save or paste a file.
QByteArray folded(QByteArrayView text)
{
    QByteArray result(text.size(), Qt::Uninitialized);
    char *const start = result.data();
    char *end = start;
    for (const char c : text) {
        *end = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
        // The last two are the bytes of a no-break space.
        const bool isSpace = c == ' ' || (c >= '\t' && c <= '\r') || c == '\xc2' || c == '\xa0';
        end += isSpace ? 0 : 1;
    }
    result.truncate(end - start);
    return result;
}

} // namespace

bool ParserRegistry::Entry::hasMark(Match match, QByteArrayView folded) const
{
    return std::ranges::any_of(marks, [=](const Mark &mark) {
        // Several times as fast as Qt's searches.
        return mark.match == match
               && memmem(folded.data(), folded.size(), mark.text.constData(), mark.text.size())
                      != nullptr;
    });
}

ParserRegistry::ParserRegistry(const QStringList &folders)
{
    for (const QString &folder : folders) {
        for (const QFileInfo &file : QDir(folder).entryInfoList(QDir::Files, QDir::Name)) {
            if (QLibrary::isLibrary(file.fileName()))
                addPlugin(file.canonicalFilePath());
        }
    }
    std::ranges::sort(m_entries, {}, &Entry::id);
}

const ParserRegistry &ParserRegistry::installed()
{
    static const ParserRegistry registry(
        QStringList{QCoreApplication::applicationDirPath() + "/../lib/layerscope/parsers"}
        + qEnvironmentVariable("LAYERSCOPE_PLUGIN_PATH")
              .split(QDir::listSeparator(), Qt::SkipEmptyParts)
        + QStringList{QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)
                      + "/layerscope/parsers"});
    return registry;
}

QList<const ParserPlugin *> ParserRegistry::parsers() const
{
    QList<const ParserPlugin *> parsers;
    for (const Entry &entry : m_entries)
        parsers += parserOf(entry);
    parsers.removeAll(nullptr);
    return parsers;
}

const ParserPlugin *ParserRegistry::byId(const QString &id) const
{
    const auto found = std::ranges::find(m_entries, id, &Entry::id);
    return found == m_entries.end() ? nullptr : parserOf(*found);
}

const ParserPlugin *ParserRegistry::recognize(QByteArrayView head) const
{
    // Of equal ratings the first id wins, so a standing is a rating and a negated position.
    using Standing = std::pair<Match, qsizetype>;
    const QByteArray text = folded(head);
    const ParserPlugin *best = nullptr;
    Standing toBeat{Match::No, 0};
    std::vector<bool> isAsked(m_entries.size());
    // Marks can be missing, so a file that none has taken is offered to all.
    for (const Match hope : {Match::Certain, Match::Likely, Match::Possible, Match::LastResort}) {
        for (qsizetype position = 0; position < std::ssize(m_entries); ++position) {
            if (Standing(hope, -position) < toBeat && toBeat.first > Match::LastResort)
                return best;
            const Entry &entry = m_entries[position];
            if (isAsked[position] || (hope != Match::LastResort && !entry.hasMark(hope, text)))
                continue;
            isAsked[position] = true;
            const ParserPlugin *parser = parserOf(entry);
            if (const Standing own{parser ? parser->probe(head) : Match::No, -position};
                own > toBeat) {
                best = parser;
                toBeat = own;
            }
        }
    }
    return best;
}

QStringList ParserRegistry::loadedIds() const
{
    const std::scoped_lock lock(m_mutex);
    QStringList ids;
    for (const Entry &entry : m_entries) {
        if (entry.parser.value_or(nullptr))
            ids += entry.id;
    }
    return ids;
}

QList<Diagnostic> ParserRegistry::problems() const
{
    const std::scoped_lock lock(m_mutex);
    return m_problems;
}

void ParserRegistry::addPlugin(const QString &path)
{
    if (std::ranges::count(m_entries, path, &Entry::path) > 0)
        return; // Its folder was named twice.
    const QJsonObject metadata = QPluginLoader(path).metaData();
    // Checked before loading, so that no code of an outdated plugin runs.
    const QString interface = metadata["IID"].toString();
    if (!interface.isEmpty() && interface != QLatin1String(LAYERSCOPE_PARSER_IID)) {
        refuse(path, Tr::tr("it was built for %1, not %2; build it again against this Layerscope")
                         .arg(interface, LAYERSCOPE_PARSER_IID));
        return;
    }

    const QJsonObject own = metadata["MetaData"].toObject();
    Entry entry{own["id"].toString(), path};
    for (const auto &[key, match] : {std::pair{"certain", Match::Certain},
                                     {"likely", Match::Likely},
                                     {"possible", Match::Possible}}) {
        for (const auto mark : own[key].toArray())
            entry.marks += Mark{match, folded(mark.toString().toUtf8())};
    }
    if (entry.id.isEmpty() || entry.marks.isEmpty()) {
        const ParserPlugin *parser = parserOf(entry);
        if (!parser)
            return;
        entry.id = parser->format().id;
        entry.marks = {{Match::Certain, {}}};
    }
    if (std::ranges::count(m_entries, entry.id, &Entry::id) > 0)
        refuse(path, Tr::tr("another plugin already reads “%1”").arg(entry.id));
    else
        m_entries.push_back(std::move(entry));
}

const ParserPlugin *ParserRegistry::parserOf(const Entry &entry) const
{
    const std::scoped_lock lock(m_mutex);
    if (entry.parser)
        return *entry.parser;
    QPluginLoader loader(entry.path);
    QObject *instance = loader.instance();
    const auto *parser = qobject_cast<ParserPlugin *>(instance);
    if (!parser)
        refuse(entry.path, loader.errorString());
    else if (instance->thread() == QThread::currentThread() && QCoreApplication::instance())
        instance->moveToThread(QCoreApplication::instance()->thread()); // A worker may end first.
    entry.parser = parser;
    return parser;
}

void ParserRegistry::refuse(const QString &path, const QString &reason) const
{
    m_problems += Diagnostic{.path = path, .cause = Tr::tr("plugin not loaded: %1").arg(reason)};
}

} // namespace Layerscope
