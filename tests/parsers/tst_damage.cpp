// Damaged, changing and runaway files, and the plugins that read them.

#include "figures.h"
#include "packing.h"
#include "survival.h"
#include "testing.h"

#include <QDir>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// Each row takes 1 ms.
QByteArray sheetOf(int rows)
{
    QByteArray sheet = "name,ms\n";
    for (int row = 0; row < rows; ++row)
        sheet += "layer" + QByteArray::number(row).rightJustified(9, '0') + ",1\n";
    return sheet;
}

// Does something to the file once reading has begun.
LoadResult loadDisturbed(const std::function<void(QFile &)> &disturb)
{
    QFile file(writeScratch("live.csv", sheetOf(100'000)));
    return load(file.fileName(), {.progress = [&, isFirst = true](double) mutable {
                    if (std::exchange(isFirst, false))
                        disturb(file);
                    return true;
                }});
}

size_t layersOf(const LoadResult &result)
{
    return result.profile->runs.empty() ? 0 : result.profile->runs[0].layers.size();
}

} // namespace

class TestDamage : public QObject
{
    Q_OBJECT

private slots:
    void growingFileIsReadToItsNewEnd()
    {
        const LoadResult result = loadDisturbed([](QFile &file) {
            QVERIFY(file.open(QIODevice::Append | QIODevice::Unbuffered));
            file.write("late,1\n");
        });
        QCOMPARE(layersOf(result), 100'001U);
        VERIFY_CONTAINS(problemsOf(result.profile), "live.csv: the file grew");
    }

    void shrinkingFileIsPartial()
    {
        const LoadResult result =
            loadDisturbed([](QFile &file) { file.resize(sheetOf(60'000).size()); });
        QCOMPARE(result.outcome, Outcome::Partial);
        QCOMPARE(layersOf(result), 60'000U);
        VERIFY_CONTAINS(problemsOf(result.profile), "the file shrank");
    }

    void vanishingFileIsReadWhole()
    {
        const LoadResult result = loadDisturbed([](QFile &file) { file.remove(); });
        QCOMPARE(layersOf(result), 100'000U);
        VERIFY_CONTAINS(problemsOf(result.profile), "deleted or moved");
    }

    void badCompressedBlockKeepsWhatCameBefore()
    {
        for (const auto &pack : {std::function<QByteArray(QByteArray)>(gzipped), {zstdPacked}}) {
            const LoadResult result =
                loadText(pack(sheetOf(500)) + pack("lost,1\n").replace(1, 3, "bad"));
            QCOMPARE(result.outcome, Outcome::Partial);
            QCOMPARE(layersOf(result), 500U);
            VERIFY_CONTAINS(problemsOf(result.profile),
                            "byte 8508: the compressed data is damaged");
        }
    }

    void absurdFiguresReachNoTotal()
    {
        const LoadResult result =
            loadText("name,ms,flops,parameters,spread_s,workload,workload_batch\n"
                     "sound,2,100,10,,,\n"
                     "absurd,1e30,1e300,9e15,1e99,,\n"
                     "huge,1e-300,,,,dense in=4000000000000000000 out=9,9\n");
        QCOMPARE(result.outcome, Outcome::Partial);
        const Figures total = totalOf(runsOf({result.profile})[0]);
        VERIFY_NEAR(total.timeS, 0.002);
        VERIFY_NEAR(total.flops, 100);
        VERIFY_NEAR(total.parameters, 10);
        VERIFY_CONTAINS(problemsOf(result.profile),
                        ":3: a size or count is impossible, and was left blank (3 times)");
    }

    void limitsKeepWhatCameBefore()
    {
        const auto check = [](const QByteArray &bytes, Limits limits, const char *message) {
            const LoadResult result = loadText(bytes, {.chunkBytes = 100, .limits = limits});
            VERIFY_CONTAINS(problemsOf(result.profile), message);
            QCOMPARE(result.outcome, Outcome::Partial);
            QVERIFY(layersOf(result) < 500);
        };
        const QByteArray sheet = sheetOf(5000);
        check(sheet, {.layers = 40}, "over 40 layers");
        check(sheet, {.unpackedBytes = 2000}, "over the limit of 2 kB");
        check(zstdPacked(sheet), {.tightlyPackedBytes = 2000, .tightestPacking = 1},
              "unpacks to over 2 kB");
        check("name,ms\na,1.5\n" + QByteArray(9000, 'x'), {.recordBytes = 2000},
              "a record is over the limit of 2 kB");
        check("name,ms\na,1.5\n\"" + QByteArray(9000, '\n'), {.recordBytes = 2000},
              ":3: a record is over the limit");
        check("name,ms,batch\na,1,1\na,1,2\na,1,3\n", {.runs = 2}, "over 2 runs");
        check(readFile(fixturePath("autotvm/three-devices.log")), {.layers = 2}, "over 2 layers");
        QCOMPARE(layersOf(loadText(sheet, {.limits = {.layers = 40}})), 40U);
    }

    void documentOverTheLimitIsRefused()
    {
        const LoadResult result =
            load(fixturePath("paddle/small-program.json"), {.limits = {.documentBytes = 1000}});
        QCOMPARE(result.outcome, Outcome::Failed);
        VERIFY_CONTAINS(problemsOf(result.profile), "over 1 kB, the limit for this format");
    }

    void deepNestingIsCutShort()
    {
        const QByteArray deep = QByteArray(100'000, '[') + QByteArray(100'000, ']');
        const QByteArray profile = readFile(fixturePath("tensorrt/single.profile.json")).trimmed();
        const LoadResult document = loadText(profile.chopped(1) + ", " + deep + ']');
        VERIFY_CONTAINS(problemsOf(document.profile), "nested over 1,000 deep");
        QCOMPARE(layersOf(document), layersOf(loadText(profile)));
        const QByteArray log = readFile(fixturePath("autotvm/three-devices.log"));
        VERIFY_CONTAINS(problemsOf(loadText(log + "{\"i\": " + deep + "}\n").profile),
                        ":14: JSON that is nested over 1,000 deep");

        const LoadResult modules =
            loadText("name,ms,module\na,1," + QByteArray("m/").repeated(100'000) + "m\n");
        QCOMPARE(modules.profile->runs.at(0).layers[0].module.count(u'm'), 200);
        VERIFY_CONTAINS(problemsOf(modules.profile), "nested over 200 deep");
    }

    void brokenAndOutdatedPluginsAreReported()
    {
        const QString path = writeScratch("plugins/broken.so", "not a library");
        const ParserRegistry registry(
            {QFileInfo(path).path(), QCoreApplication::applicationDirPath() + "/outdated"});
        QVERIFY(registry.parsers().isEmpty());
        VERIFY_CONTAINS(registry.problems().value(0).text(), "broken.so: plugin not loaded");
        VERIFY_CONTAINS(registry.problems().value(1).text(),
                        "built for org.layerscope.ParserPlugin/0");
    }

    void onlyTheNeededPluginIsLoaded()
    {
        for (const QString name :
             {"pytorch/gpu-training.json", "autotvm/three-devices.log", "csv/own-sheet.csv"}) {
            const ParserRegistry registry(
                {QCoreApplication::applicationDirPath() + "/../lib/layerscope/parsers"});
            QCOMPARE(registry.loadedIds(), QStringList());
            QVERIFY(registry.recognize(readFile(fixturePath(name))));
            QCOMPARE(registry.loadedIds(), QStringList(name.section(u'/', 0, 0)));
        }
    }

    // Each file is named FORMAT.FAULT.
    void whatTheFuzzerFound_data()
    {
        QTest::addColumn<QString>("path");
        for (const QFileInfo &file : QDir(fixturePath("fuzzed")).entryInfoList(QDir::Files))
            QTest::newRow(qPrintable(file.fileName())) << file.filePath();
    }

    void whatTheFuzzerFound()
    {
        QFETCH(QString, path);
        QCOMPARE(faultOfReading(readFile(path), QFileInfo(path).baseName()), "");
    }
};

QTEST_GUILESS_MAIN(TestDamage)
#include "tst_damage.moc"
