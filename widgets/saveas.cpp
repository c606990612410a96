#include "saveas.h"

#include "savefile.h"
#include "tr.h"

#include <QFileDialog>
#include <QMessageBox>

namespace Layerscope {

bool saveAs(QWidget *parent, const QString &baseName, const QList<FileType> &types,
            const std::function<QByteArray(const QString &suffix)> &content,
            const QStringList &inputs)
{
    QStringList filters;
    for (const FileType &type : types)
        filters += type.name + " (*." + type.suffix + ')';
    QFileDialog dialog(parent, Tr::tr("Export"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    dialog.setDefaultSuffix(types.first().suffix);
    dialog.selectFile(baseName + '.' + types.first().suffix);
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString &filter) {
        dialog.setDefaultSuffix(types.value(filters.indexOf(filter)).suffix);
    });
    if (dialog.exec() != QDialog::Accepted)
        return false;

    // A suffix that the user typed counts for more than the filter.
    const QString path = dialog.selectedFiles().value(0);
    const QString typed = QFileInfo(path).suffix().toLower();
    const bool isOffered = std::ranges::find(types, typed, &FileType::suffix) != types.end();
    const auto failure =
        saveFile(path, content(isOffered ? typed : dialog.defaultSuffix()), inputs);
    if (failure)
        showWarning(parent, Tr::tr("Export failed"), *failure);
    return !failure;
}

void showWarning(QWidget *parent, const QString &title, const QString &text)
{
    QMessageBox box(QMessageBox::Warning, title, text, QMessageBox::Ok, parent);
    box.setTextFormat(Qt::PlainText);
    box.exec();
}

} // namespace Layerscope
