#include "platform.h"

#include <QFileInfo>

#include <algorithm>
#include <array>
#include <csignal>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace Layerscope::Platform {

namespace {

// The archive brings fonts, and a system without a desktop has no configuration that finds any.
void useOwnFonts()
{
    const QString configuration =
        QFileInfo("/proc/self/exe").canonicalPath() + "/../share/layerscope/fonts/fonts.conf";
    if (qEnvironmentVariableIsEmpty("FONTCONFIG_FILE") && QFileInfo::exists(configuration))
        qputenv("FONTCONFIG_FILE", QFile::encodeName(configuration));
}

} // namespace

void prepareProcess()
{
    useOwnFonts();
#ifdef Q_OS_UNIX
    // A closed pipe and a limit on file size are then failed writes like any other.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
#endif
#ifdef __GLIBC__
    // Else the heap grows and shrinks in small steps, a system call each, while a file is read;
    // and the arrays of a large sort are mapped anew each time.
    mallopt(M_TOP_PAD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}

bool hasDisplay()
{
#if defined(Q_OS_UNIX) && !defined(Q_OS_DARWIN)
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char *name) { return !qEnvironmentVariableIsEmpty(name); });
#else
    return true;
#endif
}

} // namespace Layerscope::Platform
