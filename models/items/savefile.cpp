#include "savefile.h"

#include "tr.h"

#include <QFileInfo>
#include <QSaveFile>

namespace Layerscope {

std::optional<QString> saveFile(const QString &path, const QByteArray &content,
                                const QStringList &inputs)
{
    const auto failure = [&](const QString &cause) {
        return Tr::tr("%1: cannot write: %2").arg(path, cause);
    };
    const QFileInfo target(path);
    for (const QString &input : inputs) {
        if (target.exists() && QFileInfo(input) == target)
            return failure(Tr::tr("it is one of the open profiles"));
    }
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size() || !file.flush()
        || !file.commit())
        return failure(file.errorString());
    return std::nullopt;
}

} // namespace Layerscope
