// The installed tree, after it has been moved.

#include "testing.h"

#include <QDir>

using namespace Layerscope::Testing;

namespace {

// Runs a script that finds the installed program first.
ProgramResult runInstalled(const QString &script)
{
    return runShell(
        "prefix=\"$PWD/moved here\"; PATH=$prefix/bin:$PATH; docs=$prefix/share/doc/layerscope\n"
        + script);
}

QStringList commandsInHelp()
{
    return runInstalled("layerscope --help | sed -nE 's/^  ([a-z]+) .*/\\1/p'")
        .out.split(u'\n', Qt::SkipEmptyParts);
}

} // namespace

class TestInstalled : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        const ProgramResult result =
            runShell("cmake --install '" BUILD_FOLDER "' --prefix first; mv first 'moved here'");
        QVERIFY2(result.status == 0, qPrintable(result.err));
    }

    void needsNothingOfTheBuildTree()
    {
        const QString libraries =
            runInstalled("ldd \"$prefix\"/bin/layerscope \"$prefix\"/lib/layerscope/parsers/*.so")
                .out;
        VERIFY_CONTAINS(libraries, "moved here/bin/../lib/layerscope/liblayerscope_parsers");
        QVERIFY2(!libraries.contains(BUILD_FOLDER) && !libraries.contains("not found"),
                 qPrintable(libraries));
        QCOMPARE(runInstalled("layerscope formats").out, runProgram({"formats"}).out);
        VERIFY_CONTAINS(
            runInstalled(
                "layerscope chart scaling --samples --budget 25ms -o chart.svg; cat chart.svg")
                .out,
            "best: 16");
    }

    void examplePluginBuildsAndReadsItsFile()
    {
        const ProgramResult built = runInstalled(
            "cmake -S \"$docs/examples/timerlog\" -B kit -G Ninja -DCMAKE_CXX_COMPILER='" COMPILER
            "' -DCMAKE_PREFIX_PATH=\"$prefix\"; cmake --build kit");
        QVERIFY2(built.status == 0, qPrintable(built.out + built.err));

        const QString command = "layerscope layers \"$docs/examples/timerlog/example.log\" --csv "
                                "--columns name,time_s,flops,device";
        const QString expected = "name,time_s,flops,device\nencoder,0.0015,262144,board-"
                                 "7\nactivation,0.0002,,board-7\ndecoder,0.0008,10240,board-7\n";
        VERIFY_CONTAINS(runInstalled(command).err, "unknown format");
        QCOMPARE(runInstalled("LAYERSCOPE_PLUGIN_PATH=/nowhere:kit " + command).out, expected);
        QCOMPARE(runInstalled("mkdir -p data/layerscope/parsers; cp kit/timerlog.so \"$_\"; "
                              "XDG_DATA_HOME=$PWD/data "
                              + command)
                     .out,
                 expected);
    }

    void aPluginsTraceGetsStepsAndLayers()
    {
        const ProgramResult built =
            runInstalled("cmake -S \"$docs/examples/kernellog\" -B tracekit -G Ninja "
                         "-DCMAKE_CXX_COMPILER='" COMPILER
                         "' -DCMAKE_PREFIX_PATH=\"$prefix\"; cmake --build tracekit");
        QVERIFY2(built.status == 0, qPrintable(built.out + built.err));
        const auto answer = [](const QString &command) {
            return runInstalled("LAYERSCOPE_PLUGIN_PATH=tracekit layerscope " + command
                                + " \"$docs/examples/kernellog/example.log\"")
                .out;
        };
        QCOMPARE(answer("layers --csv --columns name,time_s"), "name,time_s\nencoder,5e-05\n");
        VERIFY_CONTAINS(answer("steps"), "A step takes 100.0 µs; the GPU is idle for 60.00 µs");
        VERIFY_CONTAINS(answer("kernels"), "gemm takes the most");
    }

    void headersOfTheKitNeedNoOthers()
    {
        const QDir folder(scratchPath("moved here/include/layerscope"));
        static const QRegularExpression include("#include \"(.*)\"");
        QVERIFY(folder.exists("parserplugin.h"));
        for (const QFileInfo &header : folder.entryInfoList(QDir::Files)) {
            for (const auto &match :
                 include.globalMatch(QString::fromUtf8(readFile(header.filePath()))))
                QVERIFY2(folder.exists(match.captured(1)), qPrintable(match.captured(1)));
        }
    }

    void manualPageNamesEveryCommand()
    {
        const QByteArray page = readFile(scratchPath("moved here/share/man/man1/layerscope.1"));
        const QStringList commands = commandsInHelp();
        QVERIFY(commands.contains("summary"));
        for (const QString &command : commands)
            QVERIFY2(page.contains(".TP\n.B " + command.toUtf8() + '\n'), qPrintable(command));
    }

    void bashCompletes()
    {
        const auto completions = [](const QString &words) {
            return runInstalled("source \"$prefix/share/bash-completion/completions/layerscope\"; "
                                "COMP_WORDS=(layerscope "
                                + words
                                + "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
                                  "_layerscope layerscope \"${COMP_WORDS[-1]}\" "
                                  "\"${COMP_WORDS[-2]}\"; echo -n \"${COMPREPLY[*]}\"")
                .out;
        };
        QCOMPARE(completions("s"), "summary steps source serving scaling");
        QCOMPARE(completions("chart ro"), "roofline");
        QCOMPARE(completions("diff --fa"), "--fail-over");
        QCOMPARE(completions("layers --format te"), "tensorrt");
        QCOMPARE(completions("--v"), "--version");
    }
};

QTEST_GUILESS_MAIN(TestInstalled)
#include "tst_installed.moc"
