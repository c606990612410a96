#include "segmentlayout.h"
#include "testing.h"

using namespace Layerscope;
using namespace Layerscope::Testing;
using namespace Qt::StringLiterals;

namespace {

constexpr double mebibyte = 1 << 20;

QByteArray text(const QByteArray &word)
{
    return "\x8c" + QByteArray(1, char(word.size())) + word;
}

// With one segment of 200 bytes in use, and a further key of that value.
QByteArray pickleWith(const QByteArray &value, const QByteArray &key = "extra")
{
    const QByteArray block =
        "}(" + text("size") + "K\xc8" + text("state") + text("active_allocated") + 'u';
    return "\x80\x04}(" + text("segments") + "]}(" + text("address") + "K\x01" + text("total_size")
           + "K\xc8" + text("blocks") + ']' + block + "aua" + text(key) + value + "u.";
}

const Memory::Use &useOf(const ProfilePtr &profile)
{
    return *profile->runs.at(0).memory.at(0);
}

// The sizes of the segments in MiB, each with its free part.
QString segmentsOf(const Memory::Use &use, Memory::Tick tick)
{
    QStringList parts;
    for (const Memory::SegmentLayout &layout : segmentsAt(use, tick))
        parts += QString("%1/%2")
                     .arg(double(layout.segment.bytes) / mebibyte)
                     .arg(double(layout.freeBytes) / mebibyte);
    return parts.join(u' ');
}

} // namespace

class TestSnapshots : public QObject
{
    Q_OBJECT

private slots:
    // 16 MiB of weights, 32 of state, 32 of activations, 6 leaked, and 24 for a block's backward.
    void followsATrainingLoop()
    {
        const ProfilePtr profile = loadFixture("pytorch-memory/training.pickle");
        QCOMPARE(profile->runs.at(0).peakBytes, 110 * mebibyte);
        QCOMPARE(profile->runs[0].memory.size(), 1U);
        const Memory::Use &use = useOf(profile);
        QCOMPARE(use.levels.back().allocatedBytes, (16 + 32 + 8) * mebibyte);
        QCOMPARE(use.stacks->frameNames(use.madeAt(use.peak)->stack),
                 QStringList({"backward pass", "MmBackward0"}));
        QCOMPARE(
            use.stacks->frameNames(use.allocations[2].stack).mid(3),
            QStringList(
                {"~/venv/lib/python3.12/site-packages/torch/nn/modules/module.py(1750): _call_impl",
                 "~/model.py(100): forward", "aten::mm"}));
    }

    void countsBackFromTheLastStateOf2023()
    {
        const ProfilePtr profile = loadFixture("pytorch-memory/fragmented-2023.pickle");
        const Memory::Use &use = useOf(profile);
        QCOMPARE(use.device, "cuda:1");
        QVERIFY(!use.hasTimes);
        QCOMPARE(use.peakBytes(), 120 * mebibyte - 300);
        QCOMPARE(segmentsOf(use, 0), "40/0 40/0 40/0");
        QCOMPARE(segmentsOf(use, 2), "40/20 40/20 40/0");
    }

    void expandableSegmentsMergeAndSplit()
    {
        const ProfilePtr profile = loadFixture("pytorch-memory/expandable.json");
        const Memory::Use &use = useOf(profile);
        QCOMPARE(use.peakBytes(), 65 * mebibyte);
        QCOMPARE(use.peakReservedBytes, 80 * mebibyte);
        QCOMPARE(use.secondsAt(use.peak), 200e-6);
        QCOMPARE(segmentsOf(use, 0), "20/0");
        QCOMPARE(segmentsOf(use, 1), "80/60");
        QCOMPARE(segmentsOf(use, 4), "80/55");
        QCOMPARE(segmentsOf(use, 5), "20/0 20/15");
        QCOMPARE(use.stacks->frameNames(use.allocations[0].stack),
                 QStringList("~/net.py(8): forward"));
    }

    void eitherReleaseMayBeLeftOut()
    {
        QByteArray json = readFile(fixturePath("pytorch-memory/expandable.json"));
        for (const char *action : {"free_completed", "free_requested"}) {
            const ProfilePtr profile =
                loadText(json.replace(action, "an_action_of_tomorrow")).profile;
            QCOMPARE(problemsOf(profile), "");
            QCOMPARE(useOf(profile).levels.back().allocatedBytes, 25 * mebibyte);
        }
    }

    void withoutHistoryThePeakIsUnknown()
    {
        const RunViews runs = runsOf({loadText(pickleWith("N")).profile});
        QCOMPARE(runs.at(0).run->peakBytes, std::nullopt);
        VERIFY_CONTAINS(answerOn("memory", runs).main().caption().headline,
                        "stood at 200 B when the snapshot was taken");
    }

    void readsEveryDataOpcode_data()
    {
        QTest::addColumn<QByteArray>("value");
        QTest::newRow("constants") << "(\x88\x89N)l"_ba;
        QTest::newRow("tuples") << "N\x85N\x86NN\x87"_ba;
        QTest::newRow("marked") << "((NNt(NNdl"_ba;
        QTest::newRow("one item") << "}NNs"_ba;
        QTest::newRow("numbers") << "(M12J1234G12345678\x8a\x00\x8a\x0a"
                                    "0123456789t"_ba;
        QTest::newRow("long text") << "X\x02\x00\x00\x00hi"_ba;
        QTest::newRow("a list in itself") << "]q\x00h\x00"
                                             "ar\x01\x00\x00\x00j\x01\x00\x00\x00"
                                             "a"_ba;
        // Copied out, it would have 2^60 items.
        QByteArray doubled = "]\x94";
        for (char level = 0; level < 60; ++level)
            doubled += 'h' + QByteArray(1, level) + "\x86\x94";
        QTest::newRow("shared halves") << doubled;
    }

    void readsEveryDataOpcode()
    {
        QFETCH(QByteArray, value);
        const ProfilePtr profile = loadText(pickleWith(value)).profile;
        QCOMPARE(problemsOf(profile), "");
        QCOMPARE(useOf(profile).peakBytes(), 200);
    }

    void namesWhatItRefuses_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        QTest::newRow("global") << pickleWith("cos\nsystem\n") << "opcode GLOBAL,";
        QTest::newRow("stack global")
            << pickleWith(text("os") + text("system") + "\x93") << "opcode STACK_GLOBAL,";
        QTest::newRow("reduce") << pickleWith("NNR") << "opcode REDUCE,";
        QTest::newRow("build") << pickleWith("NNb") << "opcode BUILD,";
        QTest::newRow("no opcode") << pickleWith("\xff") << "0xff is not an opcode";
        QTest::newRow("unknown reference") << pickleWith("h\x05") << "does not fit";
        QTest::newRow("far reference") << pickleWith("Nr\xff\xff\xff\x7f") << "does not fit";
        QTest::newRow("deep") << pickleWith(QByteArray(101, '(')) << "nested over 100";
        QTest::newRow("many keys")
            << pickleWith("}(" + QByteArray(2002, 'N') + 'u') << "over 1,000 keys";
        QTest::newRow("huge text") << pickleWith("X\xff\xff\xff\x7f") << "over the limit";
        QTest::newRow("events in themselves") << pickleWith("]\x94h\x00"
                                                            "a"_ba,
                                                            "device_traces")
                                              << "an event has no valid action";
        QTest::newRow("appended") << pickleWith("N") + pickleWith("N") << "more data follows";
    }

    void namesWhatItRefuses()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, cause);
        const LoadResult result = loadText(bytes);
        VERIFY_CONTAINS(problemsOf(result.profile), cause);
        QCOMPARE(result.outcome, Outcome::Partial);
        QCOMPARE(useOf(result.profile).peakBytes(), 200);
    }

    void refusesPartsThatRepeatWithoutEnd()
    {
        const QByteArray again = "h\x00"_ba.repeated(500);
        const ProfilePtr profile =
            loadText(
                pickleWith("](]\x94(" + QByteArray(500, 'N') + 'e' + again + 'e', "device_traces"))
                .profile;
        VERIFY_CONTAINS(problemsOf(profile), "repeats its parts");
    }

    void aCutFileGivesALowerBound()
    {
        const QByteArray whole = readFile(fixturePath("pytorch-memory/training.pickle"));
        double highestBytes = 0;
        for (qsizetype size = 20; size < whole.size(); size += 7) {
            const LoadResult result = load("cut", {.content = whole.first(size)});
            QVERIFY(result.outcome != Outcome::Complete);
            if (result.profile->runs.empty()) {
                QVERIFY2(highestBytes == 0, qPrintable(QString::number(size)));
                continue;
            }
            VERIFY_CONTAINS(problemsOf(result.profile), "cut off");
            QCOMPARE(result.profile->runs[0].peakBytes, std::nullopt);
            highestBytes = std::max(highestBytes, useOf(result.profile).peakBytes());
        }
        QCOMPARE(highestBytes, 110 * mebibyte);
    }
};

QTEST_GUILESS_MAIN(TestSnapshots)
#include "tst_snapshots.moc"
