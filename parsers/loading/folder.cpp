#include "folder.h"

#include "capturefiles.h"
#include "fileinput.h"
#include "quantity.h"

#include <QDir>
#include <QSet>

namespace Layerscope {
namespace {

constexpr qsizetype mostFiles = 5000;

// XProf writes to plugins/profile/DATE under the folder that it was given.
bool isFixedPart(const QFileInfo &folder)
{
    return folder.fileName() == u"plugins" || folder.filePath().endsWith(u"plugins/profile");
}

void listFiles(const QDir &folder, int levelsBelow, QStringList &paths)
{
    for (const QFileInfo &entry : folder.entryInfoList(
             QDir::Files | QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name | QDir::DirsLast)) {
        if (paths.size() > mostFiles)
            return;
        if (entry.isFile())
            paths += entry.filePath();
        else if (levelsBelow > 0 && !entry.isSymLink() && entry.fileName() != captureFolderName)
            listFiles(entry.filePath(), levelsBelow - (isFixedPart(entry) ? 0 : 1), paths);
    }
}

bool isProfile(const QString &path)
{
    try {
        const FileInput input(path, {});
        const ParserPlugin *parser = ParserRegistry::installed().recognize(input.head());
        return parser && parser->probe(input.head()) > Match::LastResort;
    } catch (const ParseError &) {
        return true; // So that loading it says what is wrong.
    }
}

} // namespace

FolderContents profilesIn(const QString &folder)
{
    using enum Diagnostic::Severity;
    QStringList paths;
    listFiles(folder, 2, paths);
    Profile report{.path = folder};
    if (paths.size() > mostFiles) {
        paths.resize(mostFiles);
        report.diagnostics += Diagnostic{
            Loss,
            folder,
            {},
            Tr::tr("only the first %1 files were looked at").arg(formatCount(mostFiles))};
    }
    // vLLM's front end writes a trace too, which is of no rank and has no GPU.
    const auto isOfFrontEnd = [](const QString &path) {
        return QFileInfo(path).fileName().contains(u".async_llm.");
    };
    if (!std::ranges::all_of(paths, isOfFrontEnd) && paths.removeIf(isOfFrontEnd) > 0)
        report.diagnostics +=
            Diagnostic{Warning,
                       folder,
                       {},
                       Tr::tr("the trace of vLLM’s front end belongs to no rank, and was skipped")};
    // A report of Nsight beside its export would be the same recording twice.
    const QSet<QString> all(paths.cbegin(), paths.cend());
    paths.removeIf([&](const QString &path) {
        const QString own =
            path.section(u'.', 0, -2) + (path.endsWith(u".nsys-rep") ? ".sqlite" : ".csv");
        return path.endsWith(u"-rep") && all.contains(own) && isProfile(own);
    });
    QStringList others;
    for (const QString &path : std::exchange(paths, {})) {
        if (isProfile(path))
            paths += path;
        else
            others += QDir(folder).relativeFilePath(path);
    }
    constexpr qsizetype mostNamed = 5;
    const QString names =
        others.mid(0, mostNamed).join(", ") + (others.size() > mostNamed ? ", …" : "");
    if (paths.isEmpty())
        report.diagnostics += Diagnostic{
            Error, folder, {}, Tr::tr("the folder holds no file that is recognised as a profile")};
    if (!others.isEmpty())
        report.diagnostics +=
            Diagnostic{Warning,
                       folder,
                       {},
                       Tr::tr("skipped %1 of unknown format (%2)")
                           .arg(Tr::tr("%Ln file(s)", nullptr, others.size()), names)};
    return {paths,
            report.diagnostics.isEmpty() ? nullptr : std::make_shared<const Profile>(report)};
}

} // namespace Layerscope
