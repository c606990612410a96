// Nsight's own reports, with scripts in place of NVIDIA's programs.

#include "testing.h"

#include <QDir>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

const QByteArray ncuReport("NVR\0report", 10);

// It also adds a line to the file "calls".
void install(const QString &program, const QString &script)
{
    const QString text = QString("#!/bin/sh\nPATH=/usr/bin:/bin\necho \"$@\" >>'%1'\n%2\n")
                             .arg(scratchPath("calls"), script);
    QFile::setPermissions(writeScratch("bin/" + program, text.toUtf8()),
                          QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
}

QStringList filesIn(const QString &folder)
{
    return QDir(scratchPath(folder)).entryList(QDir::AllEntries | QDir::NoDotAndDotDot);
}

} // namespace

class TestVendorExport : public QObject
{
    Q_OBJECT

private slots:
    void init()
    {
        for (const char *folder : {"bin", "cache", "in"})
            QDir(scratchPath(folder)).removeRecursively();
        writeScratch("calls", {});
        qputenv("PATH", scratchPath("bin").toUtf8());
        qputenv("XDG_CACHE_HOME", scratchPath("cache").toUtf8());
    }

    void withoutTheProgramItSaysHowToExport()
    {
        VERIFY_CONTAINS(problemsOf(load(writeScratch("in/a.ncu-rep", ncuReport)).profile),
                        "ncu --import a.ncu-rep --csv");
        VERIFY_CONTAINS(problemsOf(loadText("NVIDIA Tegra Profiler Report 2024@\1\2").profile),
                        "nsys export --type sqlite");
        QVERIFY(!QFileInfo::exists(scratchPath("cache")));
    }

    void aReportIsExportedOnceAndIntoTheCache()
    {
        install("ncu", QString("touch \"$2.log\"; cat '%1'").arg(fixturePath("ncu/console.txt")));
        const QString name = "--a $(b); c.ncu-rep";
        const QString path = writeScratch("in/" + name, ncuReport);
        for (int time = 0; time < 2; ++time)
            VERIFY_NEAR(load(path).profile->recorded.kernelTimeS, 1540e-6);
        QCOMPARE(readFile(scratchPath("calls")),
                 "--import report.ncu-rep --csv --page raw --print-units base\n");
        QCOMPARE(filesIn("in"), QStringList(name));
        QCOMPARE(filesIn("cache/layerscope/exports").size(), 1);
        QVERIFY(!QFileInfo(scratchPath("cache/layerscope/exports")).permission(QFile::ExeOther));

        load(writeScratch("in/" + name, ncuReport + " and more"));
        QCOMPARE(readFile(scratchPath("calls")).count('\n'), 2);
    }

    void nsysWritesADatabaseAndPrintsItsProgress()
    {
        const QString database =
            QDir(fixturePath("nsys")).entryInfoList(QDir::Files).first().filePath();
        const QString seen = scratchPath("in/seen");
        install(
            "nsys",
            QString("printf '[==50%%  ]'; until [ -e '%1' ]; do sleep 0.01; done; cp '%2' \"$5\"")
                .arg(seen, database));
        const auto watch = [](double fraction) {
            if (qFuzzyCompare(fraction, 0.4))
                writeScratch("in/seen", {});
            return true;
        };
        const LoadResult result = load(
            writeScratch("in/a.nsys-rep", "NVIDIA Tegra Profiler Report 1"), {.progress = watch});
        QCOMPARE(result.outcome, Outcome::Complete);
        QCOMPARE(result.profile->recorded.kernelTimeS,
                 load(database).profile->recorded.kernelTimeS);
    }

    void aFailureGivesTheProgramsWordsAndKeepsNothing()
    {
        install("ncu", "echo ==ERROR== too new; exit 1");
        VERIFY_CONTAINS(problemsOf(load(writeScratch("in/a.ncu-rep", ncuReport)).profile),
                        "newer release: ==ERROR== too new");
        QCOMPARE(filesIn("cache/layerscope/exports"), QStringList());
    }

    void cancellingEndsWhatTheProgramStarted()
    {
        const QString started = scratchPath("in/child");
        install("ncu", QString("sleep 600 & echo $! >pid; mv pid '%1'; wait").arg(started));
        const auto goesOn = [&](double) { return !QFileInfo::exists(started); };
        QCOMPARE(load(writeScratch("in/a.ncu-rep", ncuReport), {.progress = goesOn}).outcome,
                 Outcome::Cancelled);
        const auto isRunning = [&] {
            QFile command("/proc/" + readFile(started).trimmed() + "/cmdline");
            return command.open(QIODevice::ReadOnly) && command.readAll().contains("sleep");
        };
        QTRY_VERIFY(!isRunning());
        QCOMPARE(filesIn("cache/layerscope/exports"), QStringList());
    }
};

QTEST_GUILESS_MAIN(TestVendorExport)
#include "tst_vendorexport.moc"
