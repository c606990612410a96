// Workspaces and folders on the command line.

#include "testing.h"

#include <QImage>
#include <QJsonArray>

using namespace Layerscope::Testing;

namespace {

// Written by hand after docs/workspaces.md. Every later release must read it like this.
const QString stored = fixturePath("stored/version1.layerscope");

QString column(const QStringList &arguments, const QString &key)
{
    const ProgramResult result = runProgram(arguments + QStringList{"--csv", "--columns", key});
    return result.status == 0 ? result.out.section(u'\n', 1).simplified() : result.err;
}

QString chartText(const QStringList &arguments)
{
    const QString path = scratchPath("chart.svg");
    const ProgramResult result =
        runProgram(QStringList{"chart"} + arguments + QStringList{"-o", path});
    return result.status == 0 ? QString::fromUtf8(readFile(path)) : result.err;
}

} // namespace

class TestWorkspaces : public QObject
{
    Q_OBJECT

private slots:
    void filesComeWithWhatWasSetOnThem()
    {
        QCOMPARE(column({"summary", stored}, "device,batch,time_s"),
                 "Board F,1, slow,1, narrow,1, A100,4,0.006 A100,2,0.004 ,,7e-06");
        const QJsonObject comparison = runProgram({"compare", stored, "--json"}).json();
        QCOMPARE(comparison["baseline"], "slow");
        QCOMPARE(comparison["runs"].toArray().size(), 2);
    }

    void viewsGiveTheDefaults()
    {
        QCOMPARE(runProgram({"scaling", stored, "--json"}).json().value("series")[0]["best_batch"],
                 2);
        const QJsonObject diff = runProgram({"diff", stored, "--json"}).json();
        VERIFY_NEAR(diff["old_time_s"].toDouble(), 0.004);
        VERIFY_NEAR(diff["new_time_s"].toDouble(), 0.006);
        QCOMPARE(column({"layers", stored, "--run", "batch 4"}, "name,count"), "conv2d,3");
        VERIFY_CONTAINS(runProgram({"estimate", stored}).out, "Estimate for A100, toy, batch 2");

        VERIFY_CONTAINS(chartText({"layers", stored}), "toy, batch 2");
        VERIFY_CONTAINS(chartText({"scaling", stored}), "Throughput against");
        VERIFY_CONTAINS(chartText({"compare", stored}), "Board F against slow");
        VERIFY_CONTAINS(chartText({"tuning", stored}), "Time spent on building");
        runProgram({"chart", "layers", stored, "-o", scratchPath("sized.png")});
        QCOMPARE(QImage(scratchPath("sized.png")).size(), QSize(640, 480));
    }

    void optionsWinOverTheViews()
    {
        QCOMPARE(runProgram({"scaling", stored, "--budget", "9ms", "--json"})
                     .json()
                     .value("series")[0]["best_batch"],
                 4);
        QCOMPARE(runProgram({"compare", stored, "--baseline", "Board F", "--json"})
                     .json()
                     .value("baseline"),
                 "Board F");
        QCOMPARE(column({"layers", stored, "--run", "Pasted", "--filter", "", "--group-by", "none",
                         "--set", "time-unit=ms"},
                        "time_s"),
                 "0.007");
    }

    void missingFileFailsButLeavesTheRest()
    {
        const ProgramResult result =
            runProgram({"summary", writeScratch("away/copy.json", readFile(stored))});
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.err, "/autotvm/three-devices.log: cannot open");
        VERIFY_CONTAINS(result.out, "7.000 µs");
    }

    void movedWorkspaceFindsProfilesBesideIt()
    {
        const auto workspaceOf = [](const QByteArray &files) {
            return writeScratch("moved/w.layerscope", "{\"layerscope_workspace\": 1, \"files\": ["
                                                          + QByteArray(files).replace('\'', '"')
                                                          + "]}");
        };
        writeScratch("moved/a.csv", "name,ms\nbeside,1\n");
        writeScratch("moved/data/b.csv", "name,ms\nbelow,1\n");
        QCOMPARE(column({"layers",
                         workspaceOf("{'path': '../../old/a.csv'}, {'path': '../old/data/b.csv'}")},
                        "name"),
                 "beside below");
        // One file cannot stand for two.
        VERIFY_CONTAINS(
            column(
                {"layers", workspaceOf("{'path': '../before/a.csv'}, {'path': '../after/a.csv'}")},
                "name"),
            "before/a.csv: cannot open");
    }

    void viewsCanBeIgnored()
    {
        QCOMPARE(column({"layers", stored, "--run", "batch 4", "--ignore-views"}, "type")
                     .split(u' ')
                     .size(),
                 4);
        const ProgramResult gate =
            runProgram({"diff", stored, "--ignore-views", "--fail-over", "5%"});
        QCOMPARE(gate.status, 1);
        VERIFY_CONTAINS(gate.err, "does not say which");
    }

    void linkToAWorkspaceFindsItsFiles()
    {
        QVERIFY(QFile::link(stored, scratchPath("link.layerscope")));
        QCOMPARE(runProgram({"summary", scratchPath("link.layerscope")}).status, 0);
    }

    void changedFilesAreNoticed()
    {
        const auto summary = [](const QByteArray &entry) {
            return runProgram({"summary", "--strict",
                               writeScratch("changed/w.layerscope",
                                            "{\"layerscope_workspace\": 1, \"files\": ["
                                                + QByteArray(entry).replace('\'', '"') + "]}")});
        };
        writeScratch("changed/sheet", "name,ms,device\na,1,new\n");
        const ProgramResult other = summary("{'path': 'sheet', 'runs': [{'as_read': {'device': "
                                            "'old'}, 'corrections': {'device': 'mine'}}]}");
        QVERIFY(!other.out.contains("mine"));
        VERIFY_CONTAINS(other.err, "corrected to “mine” is no longer in the file");

        const ProgramResult alone = summary("{'path': 'sheet', 'companions': ['shapes.json']}");
        QCOMPARE(alone.status, 1);
        VERIFY_CONTAINS(alone.err, "shapes.json is missing");
    }

    void refusalsNameTheirCause()
    {
        const auto refusal = [](const QByteArray &text) {
            const ProgramResult result =
                runProgram({"summary", writeScratch("bad.layerscope", text)});
            return result.status == 1 ? result.err : "not refused";
        };
        const QByteArray good = readFile(stored);
        VERIFY_CONTAINS(refusal(QByteArray(good).replace("workspace\": 1", "workspace\": 2")),
                        "bad.layerscope: this workspace is from a newer Layerscope");
        VERIFY_CONTAINS(refusal(good.first(45)), "damaged at line 4");
        VERIFY_CONTAINS(refusal("{}"), "not a workspace");
        VERIFY_CONTAINS(
            refusal(QByteArray(good).replace("\"device\": \"Board F\"", "\"batch\": \"many\"")),
            "file 1 of the workspace: “batch” cannot be corrected to “many”");
    }

    void reportNeverReplacesTheWorkspace()
    {
        const QByteArray text =
            "{\"layerscope_workspace\": 1, \"files\": [{\"path\": \":/samples/tophub-cuda.csv\"}]}";
        const QString path = writeScratch("precious.layerscope", text);
        VERIFY_CONTAINS(runProgram({"report", path, "-o", path}).err, "cannot write");
        QCOMPARE(readFile(path), text);
    }

    void folderGivesItsProfiles()
    {
        writeScratch("folder/b.txt", "name,ms\nb,2\n");
        writeScratch("folder/a/deeper.txt", "name,ms\na,1\n");
        writeScratch("folder/notes.txt", "Nothing to see.\n");
        QCOMPARE(column({"layers", scratchPath("folder")}, "name"), "b a");
        VERIFY_CONTAINS(runProgram({"summary", scratchPath("folder")}).err,
                        "skipped 1 file of unknown format (notes.txt)");

        writeScratch("prose/notes.txt", "Nothing to see.\n");
        const ProgramResult none = runProgram({"summary", scratchPath("prose")});
        QCOMPARE(none.status, 1);
        VERIFY_CONTAINS(none.err, "holds no file that is recognised");
    }
};

QTEST_GUILESS_MAIN(TestWorkspaces)
#include "tst_workspaces.moc"
