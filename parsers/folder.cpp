#include "folder.h"

#include "loadoptions.h"
#include "quantity.h"

#include <QDir>

namespace Layerscope {
namespace {

constexpr qsizetype mostFiles = 500;

void listFiles(const QDir &folder, int levelsBelow, QStringList &paths)
{
    for (const QFileInfo &entry : folder.entryInfoList(
             QDir::Files | QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name | QDir::DirsLast)) {
        if (paths.size() > mostFiles)
            return;
        if (entry.isFile())
            paths += entry.filePath();
        else if (levelsBelow > 0 && !entry.isSymLink())
            listFiles(entry.filePath(), levelsBelow - 1, paths);
    }
}

bool isProfile(const QString &path)
{
    try {
        const Input input(path, {});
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
    const qsizetype others = paths.removeIf(std::not_fn(isProfile));
    if (paths.isEmpty())
        report.diagnostics +=
            Diagnostic{Error, folder, {}, Tr::tr("the folder holds no file of a known format")};
    else if (others > 0)
        report.diagnostics +=
            Diagnostic{Warning,
                       folder,
                       {},
                       Tr::tr("passed over, as of no known format: %1")
                           .arg(counted(others, Tr::tr("file"), Tr::tr("files")))};
    return {paths,
            report.diagnostics.isEmpty() ? nullptr : std::make_shared<const Profile>(report)};
}

} // namespace Layerscope
