#include "figures.h"
#include "json.h"
#include "jsonrepair.h"
#include "testing.h"
#include "text.h"

#include <future>

using namespace Layerscope;
using namespace Layerscope::Testing;

class TestReaders : public QObject
{
    Q_OBJECT

private slots:
    void refusalsNameTheirCause()
    {
        VERIFY_CONTAINS(problemsOf(load("/no/such.log").profile),
                        "/no/such.log: cannot open: No such file");
        VERIFY_CONTAINS(problemsOf(load(fixturePath("csv")).profile), "a folder");
        VERIFY_CONTAINS(problemsOf(loadText("").profile), "empty");
        VERIFY_CONTAINS(problemsOf(loadText(" \n").profile), "empty");
        const LoadResult prose = loadText("Once upon a time, a name was lost.\n");
        QCOMPARE(prose.outcome, Outcome::Failed);
        VERIFY_CONTAINS(problemsOf(prose.profile), "unknown format");
    }

    void cancellingIsNoFailure()
    {
        QList<double> seen;
        const auto progress = [&](double fraction) { return (seen += fraction).size() < 3; };
        const LoadResult result = load(fixturePath("autotvm/three-devices.log"),
                                       {.progress = progress, .chunkBytes = 64});
        QCOMPARE(result.outcome, Outcome::Cancelled);
        QCOMPARE(seen.size(), 3);
        QVERIFY(result.profile->diagnostics.isEmpty());
    }

    void filesLoadSideBySide()
    {
        const auto totalOf = [](const char *name) {
            return totalTime(viewsOf(load(fixturePath(name), {.chunkBytes = 200}).profile).at(0));
        };
        for (const auto &[name, seconds] : {std::pair("pytorch/gpu-training.json", 207e-6),
                                            {"deeppool/three-batches.txt", 6e-3},
                                            {"tensorrt/half.profile.json", 1.75e-3}}) {
            auto first = std::async(std::launch::async, totalOf, name);
            auto second = std::async(std::launch::async, totalOf, name);
            const std::pair totals(first.get(), second.get());
            VERIFY_NEAR(totals.first, seconds);
            VERIFY_NEAR(totals.second, seconds);
        }
    }

    void numbersUnderAHeaderAreNoMargin()
    {
        const RunViews indexed = sheetRuns("id\tname\tms\n1\ta\t5\n2\tb\t7\n3\tc\t9\n");
        QCOMPARE(indexed[0].layers()[2].name, "c");
        VERIFY_NEAR(indexed[0].layers()[2].timeS, 0.009);
        QCOMPARE(sheetRuns("name,ms\n1 conv,5\n2 relu,7\n3 pool,9\n")[0].layers()[1].name,
                 "2 relu");
    }

    void marginComesOffBeyondTheSample()
    {
        QByteArray text = "1: name,ms\n";
        for (int line = 2; line <= 20'001; ++line)
            text += QByteArray::number(line) + ": \x1b[1mlayer\x1b[0m,1\n";
        const std::vector<Layer> layers = sheetRuns(text)[0].layers();
        QCOMPARE(std::ranges::count(layers, "layer", &Layer::name), 20'000);
    }

    void textFallsBackToWindows1252()
    {
        QCOMPARE(decodeText("\xc2\xb5s"), "µs");
        QCOMPARE(decodeText("\xb5s \x93\x80\x94"), "µs “€”");
        QCOMPARE(plainText("\x1b[1;32mok\x1b[0m"), "ok");
    }

    void numbersMayBeQuoted()
    {
        JsonParser parser;
        const Json values = parser.parse("[\"2.5\", \"7\", \"nan\", \"\"]").value_or(Json());
        VERIFY_NEAR(values[0].number(), 2.5);
        QCOMPARE(values[1].integer(), 7);
        QVERIFY(!values[2].number() && !values[3].number());
    }

    void repair_data();

    void repair()
    {
        QFETCH(QByteArray, damaged);
        QFETCH(QByteArray, mended);
        const RepairedJson repaired = repairJson(damaged);
        QCOMPARE(repaired.text, mended);
        QVERIFY(repaired.isWhole);
    }

    void repairKeepsWhatCameBeforeACut();
};

// Outside the class, since moc cannot read raw strings with odd quotes.
void TestReaders::repair_data()
{
    QTest::addColumn<QByteArray>("damaged");
    QTest::addColumn<QByteArray>("mended");
    const auto row = [](const char *name, const QByteArray &damaged, const QByteArray &mended) {
        QTest::newRow(name) << damaged << mended;
    };
    row("valid", R"({"a": [1, "x\n\"", true]} more)", R"({"a":[1,"x\n\"",true]})");
    row("bare words", "[NaN, -Infinity, N/A, 1e3]", "[null,null,null,1e3]");
    row("trailing comma", R"([{"a":1,},])", R"([{"a":1}])");
    row("windows path", R"({"a": "work\net\unet.py"})", R"({"a":"work\\net\\unet.py"})");
    row("bare quotes", R"({"a": "f("x", "y")!", "b": 1})", R"({"a":"f(\"x\", \"y\")!","b":1})");
    row("control byte", "[\"a\x1e\xb5\"]", R"(["a\u001eµ"])");
}

void TestReaders::repairKeepsWhatCameBeforeACut()
{
    const RepairedJson repaired = repairJson(R"({"ops": [{"n": 1}, {"n": 2, "size": 12)");
    QVERIFY(!repaired.isWhole);
    JsonParser parser;
    const Json ops = parser.parse(repaired.text).value_or(Json())["ops"];
    QVERIFY(!ops[0].isCutOff());
    QVERIFY(ops[1].isCutOff());
    QCOMPARE(ops[1]["n"].integer(), 2);
    QVERIFY(ops[1]["size"].isNull());
}

QTEST_GUILESS_MAIN(TestReaders)
#include "tst_readers.moc"
