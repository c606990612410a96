#include "commandline.h"
#include "mainwindow.h"
#include "platform.h"

#include <QApplication>
#include <QLibraryInfo>
#include <QTranslator>

using namespace Layerscope;

namespace {

// Only for the window: scripts read what the commands print.
void installTranslation(const QString &name, const QString &folder)
{
    auto *translator = new QTranslator(QApplication::instance());
    if (translator->load(QLocale(), name, "_", folder))
        QApplication::installTranslator(translator);
}

int showWindow(const WindowRequest &request)
{
    QGuiApplication::setDesktopFileName("org.layerscope.Layerscope");
    installTranslation("qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
    installTranslation("layerscope",
                       QApplication::applicationDirPath() + "/../share/layerscope/translations");
    MainWindow window;
    if (request.paths.isEmpty())
        window.greet();
    else
        window.open(request.paths, request.format, request.assignments, request.modelPath);
    window.show();
    return QApplication::exec();
}

} // namespace

int main(int argc, char *argv[])
{
    Platform::prepareProcess();
    QCoreApplication::setApplicationName("layerscope");
    QCoreApplication::setApplicationVersion(LAYERSCOPE_VERSION);

    const auto command = findCommand(argc > 1 ? QString::fromLocal8Bit(argv[1]) : QString());
    const bool opensWindow = !command && Platform::hasDisplay();
    if (command && command->draws) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // The offscreen platform has no use for a runtime folder, but warns if there is none.
        qputenv("QT_LOGGING_RULES", "qt.qpa.*=false;default.warning=false");
    }
    const auto application = opensWindow || (command && command->draws)
                                 ? std::make_unique<QApplication>(argc, argv)
                                 : std::make_unique<QCoreApplication>(argc, argv);
    return runCommandLine(QCoreApplication::arguments(), opensWindow ? showWindow : nullptr);
}
