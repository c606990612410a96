#include "eagerloop.h"
#include "testing.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

const QString gemm = "ampere_bf16_s16816gemm_bf16_128x128_tn";

QJsonObject jsonOf(const QString &view, const RunViews &runs, const QVariantMap &state = {})
{
    return QJsonDocument::fromJson(toJson(answerOn(view, runs, state).main().toRecord())).object();
}

// 2 × 1,024 × 1,024 × 1,024 FLOPs in 100 µs.
void multiply(EagerLoop &loop, const QString &name = "aten::mm")
{
    loop.operation(
        name, gemm, 100,
        "'Input Dims':[[1024,1024],[1024,1024]],'Input type':['c10::BFloat16','c10::BFloat16']");
}

constexpr double productFlops = 2.0 * 1024 * 1024 * 1024;

// Two layers, whose backward pass has that many products.
RunViews training(int backwardProducts)
{
    return EagerLoop::runs([=](EagerLoop &loop) {
        loop.operation("aten::embedding", "indexSelectLargeIndex", 50,
                       "'Input Dims':[[5000,1024],[4,256]],'Input type':['float','long int']");
        multiply(loop);
        multiply(loop);
        loop.inside("cpu_op", "autograd::engine::evaluate_function: MmBackward0", [&] {
            for (int product = 0; product < backwardProducts; ++product)
                multiply(loop);
        });
    });
}

// The host takes 10 µs for each kernel of 1 µs.
RunViews launchBound()
{
    return EagerLoop::runs([](EagerLoop &loop) {
        for (int kernel = 0; kernel < 100; ++kernel)
            loop.operation("aten::mm", gemm, 1);
    });
}

RunViews withStacks(double prepareLength, const QString &line = "7")
{
    return EagerLoop::runs([=](EagerLoop &loop) {
        loop.inside("python_function", "train.py(3): step", [&] {
            loop.inside("python_function", "data.py(" + line + "): prepare", [&] {
                loop.onHost("python_function", "numpy/core/fromnumeric.py(1): sum", prepareLength);
            });
            loop.inside("python_function", "net.py(20): forward", [&] {
                loop.inside("python_function", "torch/nn/functional.py(9): linear",
                            [&] { loop.operation("aten::mm", gemm, 1000); });
            });
            loop.waitForGpu("aten::item");
        });
    });
}

QJsonObject rowNamed(const QJsonValue &rows, const QString &name)
{
    for (const auto &row : rows.toArray()) {
        if (row.toObject()["name"].toString() == name)
            return row.toObject();
    }
    return {};
}

} // namespace

class TestOverview : public QObject
{
    Q_OBJECT

private slots:
    void mfuCountsTheBackwardPassAndNoRecomputation_data()
    {
        QTest::addColumn<int>("backwardProducts");
        QTest::addColumn<int>("counted");
        QTest::newRow("plain") << 4 << 6;
        QTest::newRow("checkpointed") << 6 << 6;
        QTest::newRow("frozen weights") << 2 << 4;
    }

    void mfuCountsTheBackwardPassAndNoRecomputation()
    {
        QFETCH(int, backwardProducts);
        QFETCH(int, counted);
        const QJsonObject json = jsonOf("overview", training(backwardProducts));
        const double stepS = (50 + 100 * (2 + backwardProducts)) * 1e-6;
        VERIFY_NEAR(json["step_matrix_flops"].toDouble(), counted * productFlops);
        VERIFY_NEAR(json["mfu"].toDouble(), counted * productFlops / stepS / 312e12);
        VERIFY_NEAR(json["tokens_per_s"].toDouble(), 4 * 256 / stepS);
    }

    void aPartialCountIsNoTotal()
    {
        const RunViews runs = EagerLoop::runs([](EagerLoop &loop) {
            multiply(loop);
            loop.operation("custom::experts", gemm, 50);
        });
        const Answer answer = answerOn("overview", runs);
        QVERIFY(jsonOf("overview", runs)["mfu"].isNull());
        const TableModel &figures = *answer.table("figures")->model;
        VERIFY_CONTAINS(figures.cell(figures.rowCount() - 1, "value").value.toString(), "≥");
        const QString path = writeScratch("partial.json", EagerLoop::trace([](EagerLoop &loop) {
                                              multiply(loop);
                                              loop.operation("custom::experts", gemm, 50);
                                          }));
        VERIFY_CONTAINS(runProgram({"summary", path}).out, "≥ 1,048,576");
    }

    void aHealthyTraceSaysWhatBoundsIt()
    {
        // The roof allows 2.147 GFLOP in 6.88 µs.
        const QString headline =
            jsonOf("overview", EagerLoop::runs([](EagerLoop &loop) { multiply(loop); }))["headline"]
                .toString();
        VERIFY_CONTAINS(headline, "No known fix would gain 2% of a step. It is GPU-bound");
        VERIFY_CONTAINS(headline, "bound by compute, and reach 6.9% of their roof");
    }

    // Each operator costs 0.65 µs and half of its launch of 4 µs, of the host's 10 µs.
    void theProfilersCostIsTakenOffTheHost()
    {
        const QJsonObject json = jsonOf("overview", launchBound());
        QVERIFY(std::abs(json["unprofiled_step_time_s"].toDouble() - 735e-6) < 3e-6);
        QVERIFY(json["unprofiled_low_s"].toDouble() < 650e-6);
        QVERIFY(!json["fixes"][0]["may_be_overhead"].toBool());

        const QJsonObject onGpu = jsonOf("overview", training(4));
        QCOMPARE(onGpu["unprofiled_step_time_s"].toDouble(), onGpu["step_time_s"].toDouble());
    }

    void aMeasuredStepReplacesTheEstimate()
    {
        const QJsonObject json = jsonOf("overview", launchBound(), {{"measured_step_ms", 0.3}});
        VERIFY_NEAR(json["unprofiled_step_time_s"].toDouble(), 300e-6);
        // Graphs leave 150 µs either way.
        QVERIFY(std::abs(json["fixes"][0]["unprofiled_gain_s"].toDouble() - 150e-6) < 15e-6);
        VERIFY_CONTAINS(json["headline"].toString(), "Without the profiler it may gain only about");
        VERIFY_NEAR(
            jsonOf("overview", training(4), {{"measured_step_ms", 0.5}})["tokens_per_s"].toDouble(),
            1024 / 0.5e-3);
    }

    void whatIfReplaysAFix()
    {
        const RunViews runs = launchBound();
        QCOMPARE(jsonOf("whatif", runs, {{"fix", QStringList{"graphs"}}})["predicted_step_time_s"],
                 jsonOf("overview", runs)["fixes"][0]["predicted_step_time_s"]);
        VERIFY_CONTAINS(
            jsonOf("whatif", runs, {{"fix", QStringList{"loader"}}})["headline"].toString(),
            "There is no prediction");
    }

    void aRecordingWithoutStepsIsReplayedWhole()
    {
        const RunViews runs = EagerLoop::runs(
            [](EagerLoop &loop) { loop.operation("aten::mm", "ampere_sgemm_32x32", 1000); },
            EagerLoop::a100, {.settings = {{"step-range", "none"}}});
        const QJsonObject json = jsonOf("overview", runs);
        QVERIFY(json["step_time_s"].isNull());
        VERIFY_NEAR(json["recording_s"].toDouble(), 6e-3);
        VERIFY_CONTAINS(json["headline"].toString(),
                        "tensor cores first: the recording would go from 6 ms");
    }

    void sourceChargesFunctionsAndFoldsLibraries()
    {
        const QJsonObject json = jsonOf("source", withStacks(3000));
        VERIFY_NEAR(
            rowNamed(json["functions"], "data.py(7): prepare")["own_idle_time_s"].toDouble(),
            3001e-6);
        VERIFY_NEAR(rowNamed(json["functions"], "net.py(20): forward")["gpu_time_s"].toDouble(),
                    1e-3);
        VERIFY_NEAR(rowNamed(json["functions"], "train.py(3): step")["gpu_time_s"].toDouble(),
                    1e-3);
        QVERIFY(rowNamed(json["functions"], "torch/nn/functional.py(9): linear").isEmpty());
        VERIFY_CONTAINS(json["headline"].toString(), "prepare (data.py:7) causes 3.001 ms");

        const QJsonObject all = jsonOf("source", withStacks(3000), {{"library_frames", true}});
        VERIFY_NEAR(rowNamed(all["functions"], "torch/nn/functional.py(9): linear")["gpu_time_s"]
                        .toDouble(),
                    1e-3);
    }

    void theTreeGoesDownAndUp()
    {
        const auto namesOf = [](const QString &direction) {
            const Answer answer = answerOn("source", withStacks(3000),
                                           {{"direction", direction}, {"measure", "gpu"}});
            QStringList names;
            for (const int row : answer.table("tree")->model->orderedRows())
                names += answer.table("tree")->model->cell(row, "name").text;
            return names.join(" > ");
        };
        QCOMPARE(namesOf("top_down"), "step (train.py:3) > forward (net.py:20) > aten::mm");
        QCOMPARE(namesOf("bottom_up"), "aten::mm > forward (net.py:20) > step (train.py:3)");
    }

    void idleCausesAndDiffNameTheFunction()
    {
        QCOMPARE(jsonOf("steps", withStacks(3000))["idle_causes"][0]["function"].toString(),
                 "data.py(7): prepare");
        // The edit has moved the function too.
        const QJsonObject diff = jsonOf("diff", runsOf({withStacks(1000).first().profile,
                                                        withStacks(3000, "9").first().profile}));
        VERIFY_CONTAINS(diff["headline"].toString(),
                        "above all in prepare (data.py:9) (+2.000 ms)");
        VERIFY_NEAR(diff["idle_changes"][0]["old_time_s"].toDouble(), 1001e-6);
    }
};

QTEST_GUILESS_MAIN(TestOverview)
#include "tst_overview.moc"
