#include "filecontext.h"

#include "tr.h"
#include "tracepipeline.h"

#include <QDir>

namespace Layerscope {

FileContext::FileContext(const QString &path, LoadOptions options)
    : m_options(std::move(options))
    , m_input(path, m_options)
    , m_captures(path, m_options)
{}

QString FileContext::offer(Setting setting)
{
    setting.value = m_options.settings.value(setting.key);
    if (std::ranges::find(m_offeredSettings, setting.key, &Setting::key) == m_offeredSettings.end())
        m_offeredSettings += setting;
    return setting.value;
}

void FileContext::offerCaptures(TraceOptions &options)
{
    options.recordsLaunches = m_options.recordsLaunches;
    options.findLaunchSources = [this](const QList<qint64> &tokens) {
        return m_captures.sourcesFor(tokens, m_input);
    };
    options.reportSources = std::bind_front(&CaptureFiles::takeOutcome, &m_captures);
}

QStringList FileContext::companionCandidates(const QStringList &namePatterns) const
{
    const QFileInfo own(m_input.path());
    QFileInfoList files;
    for (const QString &path : m_options.openedWith)
        files += QFileInfo(path);
    if (own.isFile() && !m_options.content)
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

bool FileContext::findCompanion(const QStringList &namePatterns,
                                const std::function<bool(Input &)> &take)
{
    const auto followCancelling = [this](double) {
        m_input.checkCancelled();
        return true;
    };
    const LoadOptions options{.progress = followCancelling,
                              .chunkBytes = m_options.chunkBytes,
                              .limits = m_options.limits};
    for (const QString &path : companionCandidates(namePatterns)) {
        try {
            if (FileInput input(path, options); take(input)) {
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

void FileContext::allowOtherFormats(const ParserRegistry &registry, const ParserPlugin &current)
{
    m_registry = &registry;
    m_parser = &current;
}

void FileContext::reconsiderFormat(QByteArrayView sample)
{
    const ParserPlugin *best = m_registry ? m_registry->recognize(sample) : nullptr;
    if (best && best->probe(sample) > m_parser->probe(sample))
        throw OtherFormat{best->format().id};
}

void FileContext::describe(Profile &profile) const
{
    profile.isOpenEnded = m_input.isOpenEnded();
    profile.diagnostics = m_input.diagnostics() + m_companionDiagnostics;
    profile.settings = m_offeredSettings;
    profile.preview = m_preview;
    profile.companionPaths = m_companions;
    m_captures.describe(profile);
    // A renamed one has been found again.
    for (const QString &path : profile.companionPaths.size() < m_options.formerCompanions.size()
                                   ? m_options.formerCompanions
                                   : QStringList()) {
        if (QFileInfo::exists(path))
            continue;
        profile.missingCompanionPaths += path;
        profile.diagnostics += Diagnostic{Diagnostic::Severity::Loss,
                                          m_input.path(),
                                          {},
                                          Tr::tr("its companion %1 is missing").arg(path)};
    }
}

} // namespace Layerscope
