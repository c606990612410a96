#include "advice.h"
#include "eagerloop.h"
#include "madeprogram.h"
#include "testing.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

using Program = EagerLoop::Step;

const QString fastGemm = "ampere_bf16_s16816gemm_bf16_128x128_tn";
const QString plainGemm = "ampere_sgemm_128x64_nn";
const QString pointwise = "void at::native::vectorized_elementwise_kernel<4, MulFunctor>";
const QString loader = "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__";

void product(EagerLoop &loop, double length = 1000)
{
    loop.operation("aten::mm", fastGemm, length);
}

void repeat(int times, const std::function<void()> &body)
{
    for (int time = 0; time < times; ++time)
        body();
}

// The GPU has 4 ms of work, and the host `hostLength` of that range.
Program withHostWork(const QString &category, const QString &name, double hostLength)
{
    return [=](EagerLoop &loop) {
        loop.onHost(category, name, hostLength);
        product(loop, 4000);
    };
}

Program launching(int kernels, double length)
{
    return [=](EagerLoop &loop) { repeat(kernels, [&] { product(loop, length); }); };
}

// After each product the host needs 0.5 ms, in pieces that are too short to be slow code.
Program stopping(const std::function<void(EagerLoop &)> &between)
{
    return [=](EagerLoop &loop) {
        repeat(10, [&] {
            product(loop);
            between(loop);
            loop.onHost("cpu_op", "aten::view", 500);
        });
    };
}

Program withKernels(const QList<std::pair<QString, QString>> &calls, const QString &arguments = {})
{
    return [=](EagerLoop &loop) {
        repeat(3, [&] {
            for (const auto &[operation, kernel] : calls)
                loop.operation(operation, kernel, 500, arguments);
        });
    };
}

Program optimizing(int kernels, const QString &kernel)
{
    return [=](EagerLoop &loop) {
        product(loop);
        loop.inside("user_annotation", "Optimizer.step#Adam.step", [&] {
            repeat(kernels, [&] { loop.operation("aten::mul_", kernel, 1200.0 / kernels); });
        });
    };
}

std::shared_ptr<const Advice> adviceOn(const RunViews &runs)
{
    return adviceFor(runs.first(), runs, std::nullopt, {});
}

QStringList keysOf(const Advice &advice)
{
    QStringList keys;
    for (const Finding &finding : advice.fixes)
        keys += finding.fix->key;
    return keys;
}

Finding findingOf(const RunViews &runs, const QString &key)
{
    const auto advice = adviceOn(runs);
    return advice->fixes.value(keysOf(*advice).indexOf(key));
}

} // namespace

class TestFixes : public QObject
{
    Q_OBJECT

private slots:
    void eachRuleFiresAndHoldsBack_data()
    {
        QTest::addColumn<Program>("fires");
        QTest::addColumn<Program>("holdsBack");
        QTest::addColumn<double>("stepAfterMs"); // Worked out from the program.
        QTest::addColumn<QString>("says");
        const auto row = [](const char *key, const Program &fires, const Program &holdsBack,
                            double stepAfterMs, const char *says) {
            QTest::newRow(key) << fires << holdsBack << stepAfterMs << says;
        };
        row("loader", withHostWork("user_annotation", loader, 10'000),
            withHostWork("user_annotation", loader, 3000), 4, "main process");
        row("host-code", withHostWork("python_function", "app/data.py(12): augment", 10'000),
            withHostWork("python_function", "app/data.py(12): augment", 3000), 4,
            "augment (data.py:12)");
        row("allocator", withHostWork("cuda_runtime", "cudaMalloc", 10'000),
            withHostWork("cuda_runtime", "cudaMalloc", 3000), 4, "cudaMalloc");
        // 200 kernels of 2 µs, with half a microsecond between them in a graph.
        row("graphs", launching(200, 2), launching(200, 50), 0.5, "200 kernels");
        row("no-sync", stopping([](EagerLoop &loop) { loop.waitForGpu("aten::item"); }),
            stopping([](EagerLoop &) {}), 10, "10 times a step");
        row("async-copy",
            stopping([](EagerLoop &loop) { loop.copy("HtoD (Pinned -> Device)", 100, true); }),
            stopping([](EagerLoop &loop) { loop.copy("HtoD (Pinned -> Device)", 100, false); }), 11,
            "non_blocking=True");
        // The peak is 16 times as high, and 16 to the power of 2/3 is 6.35.
        row("tensor-cores", withKernels({{"aten::mm", plainGemm}}),
            withKernels({{"aten::mm", fastGemm}}), 1.5 / 6.35, "torch.bfloat16");
        // At best half of the products' 3 ms are left of 4.5 ms, and (1/3)^(2/3) is 0.481.
        row("fused-attention",
            withKernels({{"aten::bmm", fastGemm},
                         {"aten::softmax", "softmax_warp_forward"},
                         {"aten::bmm", fastGemm}}),
            withKernels({{"aten::linear", fastGemm},
                         {"aten::softmax", "softmax_warp_forward"},
                         {"aten::linear", fastGemm}}),
            4.5 * 0.481, "3 times a step");
        // Each pair could be one kernel, and (1/2)^(2/3) is 0.630.
        row("fusion",
            withKernels(
                {{"aten::mm", fastGemm}, {"aten::mul", pointwise}, {"aten::add", pointwise}}),
            withKernels({{"aten::mm", fastGemm}, {"aten::mul", pointwise}}), 1.5 + 3 * 0.63,
            "6 kernels a step could be fused into about 3");
        row("fused-optimizer", optimizing(40, pointwise),
            optimizing(40, "multi_tensor_apply_kernel<FusedAdamMathFunctor>"), 1 + 1.2 * 0.63,
            "fused=True");
        // At best a quarter is left, and (1/4)^(2/3) is 0.397.
        const QString shapes =
            "'Input Dims':[[512,768],[768,%1]],'Input type':['c10::BFloat16','c10::BFloat16']";
        row("align-shapes", withKernels({{"aten::mm", fastGemm}}, shapes.arg(1001)),
            withKernels({{"aten::mm", fastGemm}}, shapes.arg(1008)), 1.5 * 0.397, "1,001 to 1,008");
        row("channels-last",
            withKernels(
                {{"aten::conv2d", "nchwToNhwcKernel"}, {"aten::conv2d", "sm80_xmma_fprop_bf16"}}),
            withKernels({{"aten::conv2d", "sm80_xmma_fprop_bf16"}}), 1.5, "torch.channels_last");
    }

    void eachRuleFiresAndHoldsBack()
    {
        QFETCH(Program, fires);
        QFETCH(Program, holdsBack);
        QFETCH(double, stepAfterMs);
        QFETCH(QString, says);
        const QString key = QTest::currentDataTag();
        const auto advice = adviceOn(EagerLoop::runs(fires));
        QCOMPARE(keysOf(*advice).value(0), key);
        const Finding &finding = advice->fixes.first();
        VERIFY_CONTAINS(finding.fullText(), says);
        const StepPrediction &prediction = finding.fix->prediction;
        QVERIFY2(std::abs(prediction.stepTimeS * 1e3 / stepAfterMs - 1) < 0.03,
                 qPrintable(formatPredicted(prediction)));
        QVERIFY(prediction.lowS < prediction.stepTimeS && prediction.stepTimeS < prediction.highS);
        QVERIFY(finding.layers.moment);
        QCOMPARE(keysOf(*adviceOn(EagerLoop::runs(holdsBack))), QStringList());
    }

    void theFixesOfAJobFireAndHoldBack()
    {
        using Action = MadeProgram::Action;
        MadeProgram program{.step = {{Action::Launch, "gemm", 4000},
                                     {Action::Collective, "ncclKernel_AllReduce", 2000},
                                     {Action::Launch, "gemm", 4000}},
                            .ranks = 3};
        QCOMPARE(keysOf(*adviceOn(program.record())), QStringList("overlap"));
        QVERIFY(std::abs(findingOf(program.record(), "overlap").fix->gainS - 2e-3) < 1e-4);

        program.step[1].length = 100;
        QCOMPARE(keysOf(*adviceOn(program.record())), QStringList());

        program.step[0].slowRank = 1;
        const Finding straggler = findingOf(program.record(), "straggler");
        VERIFY_CONTAINS(straggler.text, "Rank 1 holds the others up");
        QVERIFY(std::abs(straggler.fix->gainS - 8e-3) < 2e-4);
    }

    void aGpuWithoutTensorCoresIsNotToldToUseThem()
    {
        for (const char *device : {"Tesla P100-PCIE-16GB", "An unknown GPU"})
            QCOMPARE(
                keysOf(*adviceOn(EagerLoop::runs(withKernels({{"aten::mm", plainGemm}}), device))),
                QStringList());
        VERIFY_CONTAINS(findingOf(EagerLoop::runs(withKernels({{"aten::mm", plainGemm}}),
                                                  "Tesla V100-SXM2-16GB"),
                                  "tensor-cores")
                            .remedy,
                        "torch.float16");
    }

    // Without the wait the host would prepare the next step early, but that only hides the cause.
    void aFixThatHidesAnotherIsNotOffered()
    {
        const auto advice = adviceOn(EagerLoop::runs([](EagerLoop &loop) {
            withHostWork("user_annotation", "augment", 3000)(loop);
            loop.waitForGpu("aten::item");
        }));
        QCOMPARE(keysOf(*advice), QStringList("host-code"));
    }

    // The host takes 10 ms and the GPU 4 ms, so faster kernels gain nothing at first.
    void fasterKernelsFollowTheFixOfTheHost()
    {
        const auto advice = adviceOn(EagerLoop::runs([](EagerLoop &loop) {
            loop.onHost("user_annotation", loader, 10'000);
            loop.operation("aten::mm", plainGemm, 4000);
        }));
        QCOMPARE(keysOf(*advice), QStringList({"loader", "tensor-cores"}));
        const Fix &second = *advice->fixes[1].fix;
        QCOMPARE(second.after, QStringList("loader"));
        QVERIFY(std::abs(second.gainS - (4e-3 - 4e-3 / 6.35)) < 2e-5);
        QVERIFY(std::abs(advice->together->stepTimeS - 4e-3 / 6.35) < 2e-5);
    }

    void aFixNamesTheUsersOwnFunction()
    {
        const RunViews runs = EagerLoop::runs([](EagerLoop &loop) {
            loop.inside("python_function", "nets/vit.py(40): attend", [&] {
                loop.inside("python_function", "torch/nn/functional.py(9): linear",
                            [&] { loop.operation("aten::mm", plainGemm, 1000); });
            });
        });
        QCOMPARE(findingOf(runs, "tensor-cores").fix->place, "attend (vit.py:40)");
    }

    void findingsAndFixesAreOneList()
    {
        const RunViews runs = EagerLoop::runs(withHostWork("user_annotation", loader, 10'000));
        const Findings quick = findingsOf(runs.first(), {});
        QCOMPARE(quick.size(), 1);
        QCOMPARE(quick.first().rule, "input-bound");
        QCOMPARE(quick.first().fix->key, "loader");
        const Findings replayed = withAdvice(quick, *adviceOn(runs));
        QCOMPARE(replayed.size(), 1);
        VERIFY_CONTAINS(replayed.first().text, "to gain about 6.01 ms");
    }
};

QTEST_GUILESS_MAIN(TestFixes)
#include "tst_fixes.moc"
