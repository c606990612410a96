// Cuts every fixture at every byte, and holds the gate against the whole file.

#include "diff/gate.h"
#include "figures.h"
#include "fileinput.h"
#include "testing.h"

#include <QDir>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// Whether what is left is a file that its writer could have written, as docs/commands.md lists
// them.
bool leavesNoSign(const QString &fixture, const QByteArray &whole, qsizetype size)
{
    const QByteArray cut = whole.first(size);
    const qsizetype lineEnd = (whole + '\n').indexOf('\n', size);
    const QByteArray lost = whole.sliced(size, lineEnd - size);
    // Many sheets lack the last line end, so a cut in the last cell looks like a shorter one.
    if (fixture.startsWith("csv/"))
        return cut.endsWith('\n') || (!fixture.endsWith("layerscope.csv") && !lost.contains(','));
    // Neither a total nor shares follow their rows, or another report was to follow.
    if (fixture.startsWith("ncu/") || fixture == u"nsys-stats/trace.csv"
        || fixture == u"nsys-stats/ranges.csv")
        return cut.endsWith('\n');
    if (fixture == u"nsys-stats/console.txt")
        return cut.endsWith('\n') && (lost.isEmpty() || lost.contains("Executing"));
    // The blocks of further requests may follow any total.
    if (fixture.startsWith("openvino/"))
        return cut.endsWith('\n') && cut.trimmed().split('\n').last().startsWith("Total");
    // Its log ends after any table.
    if (fixture == u"metaschedule/scheduler.log")
        return !cut.sliced(cut.lastIndexOf("Total latency") + 1).contains('|');
    // A protobuf message may end after any field. These have one byte of tag, and one of length.
    if (fixture == u"caffe2/three-kinds.pb") {
        qsizetype border = 0;
        while (border < size)
            border += 2 + whole[border + 1];
        return border == size;
    }
    // Its writer leaves the array open.
    if (fixture == u"chrome/unclosed-array.json")
        return cut.count('{') == cut.count('}');
    return false;
}

bool isReportedAsCut(const QByteArray &compressed)
{
    try {
        FileInput input("data", {.content = compressed});
        input.readAll();
        return !input.diagnostics().isEmpty();
    } catch (const ParseError &) {
        return true;
    }
}

} // namespace

class TestEveryCut : public QObject
{
    Q_OBJECT

private slots:
    void gatePassesNoCutThatShows_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        for (const ParserPlugin *parser : ParserRegistry::installed().parsers()) {
            const QString format = parser->format().id;
            for (const QFileInfo &file : QDir(fixturePath(format)).entryInfoList(QDir::Files))
                QTest::newRow(qPrintable(format + '/' + file.fileName()))
                    << readFile(file.filePath());
        }
    }

    void gatePassesNoCutThatShows()
    {
        QFETCH(QByteArray, bytes);
        const RunViews whole = viewsOf(load("data", {.content = bytes}).profile);
        if (diffCandidates(whole).isEmpty())
            QSKIP("the gate takes only timed networks");
        QStringList passed;
        // Under two bytes, nothing shows that a file is compressed.
        for (qsizetype size = 2; size < bytes.size(); ++size) {
            const QByteArray cut = bytes.first(size);
            // Parsing all that it unpacks to, each time, would take minutes.
            if (cut.startsWith("\x1f\x8b")) {
                QVERIFY2(isReportedAsCut(cut), qPrintable(QString::number(size)));
                continue;
            }
            const RunViews runs =
                viewsOf(load("data", {.content = cut, .chunkBytes = 32'768}).profile);
            // A run that is gone altogether fails the command that names it.
            for (qsizetype index = 0; index < std::min(runs.size(), whole.size()); ++index) {
                const RunView &before = whole[index];
                const RunView &after = runs[index];
                if (totalTime(after) == totalTime(before)
                    && after.run->stepTimeS == before.run->stepTimeS)
                    continue;
                if (judge(diffRuns(before, after), 0.05).outcome == Verdict::Outcome::Passes
                    && !leavesNoSign(QTest::currentDataTag(), bytes, size))
                    passed += QString::number(size);
            }
        }
        QVERIFY2(passed.isEmpty(), qPrintable("it passes when cut at " + passed.join(u' ')));
    }
};

QTEST_GUILESS_MAIN(TestEveryCut)
#include "tst_everycut.moc"
