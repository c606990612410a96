#include "parsecontext.h"

#include "tr.h"

#include <QDir>

namespace Layerscope {

ParseContext::ParseContext(const QString &path, LoadOptions options)
    : m_options(std::move(options))
    , m_input(path, m_options.progress, m_options.chunkBytes, m_options.content)
{}

QString ParseContext::fileName() const
{
    return QFileInfo(m_input.path()).fileName();
}

QString ParseContext::setting(const QString &key, const QString &meaning)
{
    QString value = m_options.settings.value(key);
    if (std::ranges::find(m_offeredSettings, key, &Setting::key) == m_offeredSettings.end())
        m_offeredSettings += Setting{key, meaning, value};
    return value;
}

int ParseContext::iterations()
{
    const QString text = setting("iterations", Tr::tr("Iterations that the file covers"));
    if (!text.isEmpty() && text.toInt() < 1)
        throw ParseError(
            Tr::tr("the setting iterations takes a positive whole number, not “%1”").arg(text));
    return text.toInt();
}

QStringList ParseContext::companionCandidates(const QStringList &namePatterns) const
{
    const QFileInfo own(m_input.path());
    QFileInfoList files;
    for (const QString &path : m_options.openedWith)
        files += QFileInfo(path);
    if (own.isFile())
        files += own.dir().entryInfoList(namePatterns, QDir::Files, QDir::Name);

    const QString ownPath = own.absoluteFilePath();
    std::ranges::stable_sort(files, std::greater(), [&](const QFileInfo &file) {
        const QString path = file.absoluteFilePath();
        return std::ranges::mismatch(ownPath, path).in1 - ownPath.begin();
    });
    QStringList paths;
    for (const QFileInfo &file : std::as_const(files)) {
        // Looking into a pipe would use it up.
        if (file.isFile() && file != own)
            paths += file.filePath();
    }
    paths.removeDuplicates();
    return paths;
}

bool ParseContext::findCompanion(const QStringList &namePatterns,
                                 const std::function<bool(Input &)> &take)
{
    const auto followCancelling = [this](double) {
        m_input.checkCancelled();
        return true;
    };
    for (const QString &path : companionCandidates(namePatterns)) {
        try {
            if (Input input(path, followCancelling, m_options.chunkBytes); take(input)) {
                m_companions += path;
                m_companionDiagnostics += input.diagnostics();
                return true;
            }
        } catch (const ParseError &) {
            continue; // Whatever that file is, it is not the companion.
        }
    }
    return false;
}

void ParseContext::describe(Profile &profile) const
{
    profile.diagnostics = m_input.diagnostics() + m_companionDiagnostics;
    profile.settings = m_offeredSettings;
    profile.companionPaths = m_companions;
}

} // namespace Layerscope
