#include "outputfile.h"

#include "load.h"
#include "savefile.h"
#include "tr.h"
#include "workspacefile.h"

#include <QFile>
#include <QFileInfo>

namespace Layerscope {
namespace {

bool wouldBeLost(const QString &path, const QByteArray &content, qint64 signatureOffset)
{
    constexpr qint64 signatureBytes = 4;
    const QFileInfo info(path);
    QFile file(path);
    if (!info.isFile() || info.size() == 0 || !file.open(QIODevice::ReadOnly)
        || (file.seek(signatureOffset)
            && file.read(signatureBytes) == content.mid(signatureOffset, signatureBytes)))
        return false;
    // A profile that is damaged, or in a format without a parser, shows only in its name.
    static const QStringList outputSuffixes = {"html", "htm", "svg", "png", "pdf"};
    return !outputSuffixes.contains(info.suffix().toLower()) || WorkspaceFile::isAt(path)
           || !load(path).profile->format.isEmpty();
}

} // namespace

void writeOutputFile(const QString &path, const QByteArray &content, const Invocation &invocation,
                     qint64 signatureOffset)
{
    if (wouldBeLost(path, content, signatureOffset))
        throw CommandError(
            ExitStatus::Failed,
            Tr::tr("%1: cannot write: it is a profile or another kind of file, which "
                   "would be lost; name a new file after -o")
                .arg(path));
    if (const auto failure = saveFile(path, content, invocation.inputPaths()))
        throw CommandError(ExitStatus::Failed, *failure);
}

} // namespace Layerscope
