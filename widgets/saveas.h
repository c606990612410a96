#pragma once

#include <QStringList>

#include <functional>

class QWidget;

namespace Layerscope {

struct FileType
{
    QString name;
    QString suffix;
};

// Asks for a file, writes what `content` gives for its suffix, and tells the user if that fails.
// It never replaces one of `inputs`. Returns whether the file was written.
bool saveAs(QWidget *parent, const QString &baseName, const QList<FileType> &types,
            const std::function<QByteArray(const QString &suffix)> &content,
            const QStringList &inputs);

// Shows the text as it is, never as markup.
void showWarning(QWidget *parent, const QString &title, const QString &text);

} // namespace Layerscope
