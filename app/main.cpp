#include "commandline.h"
#include "mainwindow.h"
#include "platform.h"

#include <QApplication>

using namespace Layerscope;

namespace {

int showWindow(const WindowRequest &request)
{
    MainWindow window;
    if (request.paths.isEmpty())
        window.showSamplesUntilFirstFile();
    else
        window.open(request.paths, request.options);
    window.show();
    return QApplication::exec();
}

} // namespace

int main(int argc, char *argv[])
{
    Platform::prepareProcess();
    QCoreApplication::setOrganizationName("Layerscope");
    QCoreApplication::setApplicationName("layerscope");
    QCoreApplication::setApplicationVersion(LAYERSCOPE_VERSION);

    const Command *command = argc > 1 ? findCommand(QString::fromLocal8Bit(argv[1])) : nullptr;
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
