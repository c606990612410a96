// What Memory and Diff make of snapshots.

#include "madesnapshot.h"
#include "testing.h"

#include <QJsonDocument>

#include <span>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

constexpr qint64 mebibyte = 1 << 20;
const QString setup = "train.py:20:main model.py:5:__init__";
const QString backward = "train.py:41:main torch/_tensor.py:9:backward";
const QString optimizer = "train.py:42:main torch/optim/adam.py:9:step";

QString forward(int line)
{
    return QString("train.py:40:main model.py:%1:forward").arg(line);
}

// Each row as "name=MiB".
QString rowsOf(const Answer &answer, const QString &table, const QString &key = "bytes")
{
    const TableModel &model = *answer.table(table)->model;
    QStringList rows;
    for (const int row : model.orderedRows())
        rows += model.cell(row, "name").value.toString() + '='
                + QString::number(model.cell(row, key).value.toDouble() / mebibyte);
    return rows.join(", ");
}

QString leaksOf(const MadeSnapshot &gpu)
{
    return rowsOf(answerOn("memory", gpu.runs()), "leaks", "bytes_per_step");
}

QJsonObject failureOf(const MadeSnapshot &gpu)
{
    return QJsonDocument::fromJson(
               toJson(answerOn("memory", gpu.runs()).main().toRecord()))["out_of_memory"]
        .toObject();
}

// Three segments of 40, whose lower halves are in use.
MadeSnapshot halfUsed(int stream = 0, int pool = 0)
{
    MadeSnapshot gpu;
    for (int count = 0; count < 3; ++count)
        gpu.allocate(20, setup, gpu.reserve(40, stream, pool));
    return gpu;
}

QString saved(const QString &name, const QList<std::pair<int, int>> &linesAndSizes,
              bool fails = false)
{
    MadeSnapshot gpu;
    for (const auto &[line, size] : linesAndSizes)
        gpu.allocate(size, forward(line));
    if (fails)
        gpu.fail(50, 1, forward(99));
    return writeScratch(name, gpu.json());
}

} // namespace

class TestMemoryAnswers : public QObject
{
    Q_OBJECT

private slots:
    void splitsThePeakByOwnerAndPurpose()
    {
        const Answer answer = answerOn("memory", fixtureRuns({"pytorch-memory/training.pickle"}));
        QCOMPARE(rowsOf(answer, "purposes"), "optimizer_state=32, activations=32, parameters=16, "
                                             "temporaries=16, gradients=8, unclassified=6");
        QCOMPARE(rowsOf(answer, "owners"), "main (train.py:42)=32, MmBackward0=24, main "
                                           "(train.py:20)=16, forward (model.py:101)=16, "
                                           "forward (model.py:103)=16, main (train.py:44)=6");
        QCOMPARE(rowsOf(answer, "leaks", "bytes_per_step"), "main (train.py:44)=2");
        VERIFY_CONTAINS(rowsOf(answer, "tree"),
                        "~/train.py(40): main=32, ~/model.py(50): forward=32, ~/model.py(101): "
                        "forward=16, aten::mm=16");
    }

    void describesAnyMoment()
    {
        // Each of the two weights takes a segment and a block.
        const RunViews runs = fixtureRuns({"pytorch-memory/training.pickle"});
        QCOMPARE(rowsOf(answerOn("memory", runs, {{"event", 4}}), "owners"),
                 "main (train.py:20)=16");
        VERIFY_CONTAINS(answerOn("memory", runs, {{"event", 9999}}).applied["event"].objection,
                        "there are only");
    }

    void bandsAddUpAtEveryMoment()
    {
        const RunViews runs = fixtureRuns({"pytorch-memory/training.pickle"});
        const ChartSpec chart = answerOn("memory", runs, {{"chart", "purposes"}}).chart();
        const auto slices = chart.bands.slices(0, chart.inView.first().x(), 2000);
        QVERIFY(slices.size() > 64);
        const auto allocated = [](const ChartBands::Slice &slice) { return slice.tops[5]; };
        QCOMPARE(allocated(slices.back()), 56 * mebibyte);
        const ChartBands::Slice peak = std::ranges::max(slices, {}, allocated);
        QList<double> tops;
        for (const double top : std::span(peak.tops).first(6))
            tops += top / mebibyte;
        QCOMPARE(tops, QList<double>({6, 22, 54, 62, 94, 110}));
    }

    void aPackageIsNamedBesideTheUsersLine()
    {
        MadeSnapshot gpu;
        gpu.allocate(
            4, "<ipython-input-3>:2:<module> /v/site-packages/transformers/llama.py:7:forward "
               "/v/site-packages/torch/nn/linear.py:1:forward");
        QCOMPARE(rowsOf(answerOn("memory", gpu.runs()), "owners"),
                 "<module> (<ipython-input-3>:2) › forward (llama.py:7)=4");
    }

    void olderBlocksAreKnownByTheirGradients()
    {
        MadeSnapshot gpu;
        for (const int size : {8, 8, 8, 5})
            gpu.allocate(size, setup);
        gpu.startRecording();
        const qint64 activation = gpu.allocate(3, forward(7));
        const qint64 scratch = gpu.allocate(5, {});
        gpu.allocate(8, {});
        gpu.free(activation, {});
        gpu.free(scratch, {});
        gpu.free(gpu.allocate(1, optimizer), optimizer);
        QCOMPARE(rowsOf(answerOn("memory", gpu.runs()), "purposes"),
                 "optimizer_state=16, parameters=8, gradients=8, temporaries=5, unclassified=5, "
                 "activations=3");
    }

    void theLastTemporaryOfABackwardPassIsNoGradient()
    {
        MadeSnapshot gpu;
        gpu.allocate(1, forward(7));
        const qint64 scratch = gpu.allocate(5, backward);
        const qint64 gradient = gpu.allocate(8, backward);
        gpu.free(scratch, backward);
        gpu.free(gradient);
        QCOMPARE(rowsOf(answerOn("memory", gpu.runs()), "purposes"),
                 "gradients=8, temporaries=5, unclassified=1");
    }

    void findsALeakWithoutTraining()
    {
        MadeSnapshot gpu;
        std::optional<qint64> joined;
        for (int step = 0; step < 8; ++step) {
            gpu.free(gpu.allocate(9, forward(7)));
            gpu.allocate(3, forward(8));
            // As torch.cat does, it replaces one block with a larger one.
            if (const auto former =
                    std::exchange(joined, gpu.allocate(1 + 2 * step, "train.py:45:main")))
                gpu.free(*former);
        }
        QCOMPARE(leaksOf(gpu), "forward (model.py:8)=3, main (train.py:45)=2");
    }

    void whatGrowsByRightIsNoLeak()
    {
        MadeSnapshot blocks;
        blocks.allocate(1, forward(7));
        for (int block = 0; block < 12; ++block) {
            blocks.allocate(8, setup);
            blocks.allocate(2, forward(8));
            blocks.free(blocks.allocate(2, forward(9)));
        }
        QCOMPARE(leaksOf(blocks), "");

        MadeSnapshot pipeline;
        QList<qint64> activations;
        for (int batch = 0; batch < 6; ++batch)
            activations << pipeline.allocate(2, forward(7)) << pipeline.allocate(2, forward(8));
        for (const qint64 activation : std::as_const(activations)) {
            pipeline.free(pipeline.allocate(1, backward), backward);
            pipeline.free(activation, backward);
        }
        QCOMPARE(leaksOf(pipeline), "");

        MadeSnapshot training;
        std::optional<qint64> output;
        for (int step = 0; step < 3; ++step) {
            if (const auto former = std::exchange(output, training.allocate(4 + step, forward(7))))
                training.free(*former);
            training.free(training.allocate(1, backward), backward);
            if (step == 0)
                training.allocate(16, optimizer);
        }
        QCOMPARE(leaksOf(training), "");
        VERIFY_CONTAINS(answerOn("memory", training.runs()).main().caption().notices.join(u' '),
                        "each of the 3 steps");
    }

    void tellsFragmentationFromShortage()
    {
        MadeSnapshot gpu = halfUsed();
        gpu.fail(61, 1, forward(7));
        QJsonObject failure = failureOf(gpu);
        QCOMPARE(failure["cause"], "fragmentation");
        QCOMPARE(failure["cached_bytes"], 60 * mebibyte);
        QCOMPARE(failure["largest_piece_bytes"], 20 * mebibyte);
        VERIFY_CONTAINS(failure["remedy"].toString(),
                        "expandable_segments:True, which would make up to 62.91 MB");
        QCOMPARE(answerOn("memory", gpu.runs()).chart().y.categories,
                 QStringList({"Wanted", "41.94 MB", "41.94 MB", "41.94 MB"}));

        gpu.fail(62, 1, forward(7));
        failure = failureOf(gpu);
        QCOMPARE(failure["cause"], "shortage");
        QCOMPARE(failure["requested_bytes"], 62 * mebibyte);
        VERIFY_CONTAINS(failure["remedy"].toString(),
                        "Parameters and their gradients hold 62.91 MB");
    }

    void aShortageNeverSeemsToHaveHadRoom()
    {
        // A request of 2 MiB takes a segment of 20.
        MadeSnapshot gpu;
        gpu.allocate(30, setup);
        gpu.fail(2, 12, forward(7));
        VERIFY_CONTAINS(answerOn("memory", gpu.runs()).main().caption().headline,
                        "12.58 MB were free, but the allocator takes whole segments");
    }

    void theRemedyFitsTheCause()
    {
        const auto remedy = [](MadeSnapshot gpu, int size, int deviceFree = 1,
                               const QString &stack = forward(7)) {
            gpu.fail(size, deviceFree, stack);
            return failureOf(gpu)["remedy"].toString();
        };
        VERIFY_CONTAINS(remedy(halfUsed(7), 10), "Other streams hold 62.91 MB");
        VERIFY_CONTAINS(remedy(halfUsed(0, 1), 10), "Private pools");
        VERIFY_CONTAINS(remedy(halfUsed(), 10), "max_split_size_mb");
        VERIFY_CONTAINS(remedy(halfUsed(), 100, 4000), "set_per_process_memory_fraction");
        VERIFY_CONTAINS(remedy(halfUsed(), 500), "alone is larger");

        MadeSnapshot gpu;
        gpu.allocate(30, setup);
        MadeSnapshot inOptimizer = gpu;
        gpu.allocate(40, forward(7));
        VERIFY_CONTAINS(remedy(gpu, 10), "half the batch would free about 20.97 MB");
        inOptimizer.allocate(20, optimizer);
        VERIFY_CONTAINS(remedy(inOptimizer, 20, 1, optimizer), "The optimizer holds 20.97 MB");
        for (int step = 0; step < 5; ++step) {
            gpu.allocate(4, "train.py:44:main");
            gpu.allocate(0, forward(7));
        }
        VERIFY_CONTAINS(
            remedy(gpu, 10),
            "main (train.py:44) leaks 4.194 MB a step; fixing that would free up to 20.97 MB");
    }

    void explainsAFailureThatWasCleanedUp()
    {
        MadeSnapshot gpu;
        const qint64 activation = gpu.allocate(40, forward(7));
        gpu.fail(30, 1, forward(8));
        gpu.free(activation);
        QCOMPARE(failureOf(gpu)["cause"], "shortage");
        QCOMPARE(failureOf(gpu)["survived"], false);
        for (int count = 0; count < 10; ++count)
            gpu.free(gpu.allocate(1, forward(7)));
        QCOMPARE(failureOf(gpu)["survived"], true);
    }

    void pointsOutUnusedReserves()
    {
        MadeSnapshot gpu;
        gpu.allocate(100, setup, gpu.reserve(1000));
        VERIFY_CONTAINS(answerOn("memory", gpu.runs()).main().caption().notices.first(),
                        "reserves 1.049 GB, but the recording uses at most 104.9 MB");
    }

    void diffFollowsLinesThatMoved()
    {
        const QString before = saved("before.json", {{7, 10}, {8, 30}});
        const auto changes = [&](const QList<std::pair<int, int>> &after) {
            return rowsOf(answerOn("diff", runsOf({load(before).profile,
                                                   load(saved("after.json", after)).profile})),
                          "main", "change_bytes");
        };
        QCOMPARE(changes({{8, 10}, {9, 34}}), "forward (model.py:9)=4, forward (model.py:8)=0");
        QCOMPARE(changes({{8, 30}}), "forward (model.py:7)=-10, forward (model.py:8)=0");
        QCOMPARE(changes({{8, 10}, {9, 30}, {10, 2}}), "forward (model.py)=2");
    }

    void gateJudgesThePeak()
    {
        const QString before = saved("before.json", {{7, 100}});
        const QString larger = saved("larger.json", {{7, 110}});
        const QString failed = saved("failed.json", {{7, 50}}, true);
        const auto gate = [](const QString &old, const QString &other, const char *limit) {
            return runProgram({"diff", old, other, "--fail-over", limit, "--json"});
        };
        QCOMPARE(gate(before, larger, "5%").status, 3);
        QCOMPARE(gate(before, larger, "10%").status, 0);
        VERIFY_NEAR(gate(before, larger, "10%").json()["peak_growth"].toDouble(), 0.1);
        QCOMPARE(gate(before, failed, "5%").status, 3);
        VERIFY_CONTAINS(gate(failed, before, "5%").err, "cannot judge");
        VERIFY_CONTAINS(
            gate(before, writeScratch("cut.json", readFile(before).chopped(9)), "5%").err,
            "is partial");
        VERIFY_CONTAINS(gate(before, fixturePath("tensorrt/half.profile.json"), "5%").err,
                        "has no peak");
    }

    void aFolderOfRanksLeadsWithTheOneThatMatters()
    {
        for (const int rank : {0, 1, 2}) {
            saved(QString("old/rank%1.json").arg(rank), {{7, 100}});
            saved(QString("new/rank%1.json").arg(rank), {{7, rank == 1 ? 150 : 100}});
            saved(QString("oom/rank_%1/snapshot.json").arg(rank), {{7, 100 - rank}}, rank == 2);
        }
        VERIFY_CONTAINS(runProgram({"memory", scratchPath("new")}).out,
                        "Of 3 ranks, rank 1 has the highest peak, 157.3 MB.");
        const QJsonObject failed = runProgram({"memory", scratchPath("oom"), "--json"}).json();
        QCOMPARE(failed["devices"].toArray().size(), 3);
        QCOMPARE(failed["out_of_memory"]["allocated_bytes"], 98 * mebibyte);
        QCOMPARE(runProgram({"diff", scratchPath("old"), scratchPath("new"), "--fail-over", "5%"})
                     .status,
                 3);
        for (const View &view : allViews()) {
            if (view.files == View::Files::AllAlike)
                QCOMPARE(runProgram({view.name, scratchPath("new")}).status, 0);
        }
    }
};

QTEST_GUILESS_MAIN(TestMemoryAnswers)
#include "tst_memoryanswers.moc"
