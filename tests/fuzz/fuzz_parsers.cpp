// The libFuzzer target. scripts/fuzz runs it, with FORMAT naming the parser.

#include "survival.h"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    static const auto *const application = new QCoreApplication(*argc, *argv);
    Q_UNUSED(application)
    // The plugins are loaded now, so that their coverage counts.
    if (!Layerscope::ParserRegistry::installed().byId(qEnvironmentVariable("FORMAT")))
        qFatal("FORMAT must name a parser");
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    const QString fault = Layerscope::Testing::faultOfReading(QByteArray(data, qsizetype(size)),
                                                              qEnvironmentVariable("FORMAT"));
    if (!fault.isEmpty())
        qFatal("%s", qPrintable(fault));
    return 0;
}
// NOLINTEND(readability-identifier-naming)
