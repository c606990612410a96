#include "figures.h"
#include "notices.h"
#include "testing.h"
#include "traces.h"
#include "workloadtext.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// Every argument with a shape is a tensor of that type. `values` are the others', by position.
QByteArray op(const QString &name, const QString &shapes, double start = 0, double duration = 100,
              const QMap<int, QString> &values = {}, const QString &type = "float")
{
    QStringList types;
    QStringList concrete;
    for (int position = 0; position < 16; ++position) {
        types += '\'' + type + '\'';
        concrete += '\'' + values.value(position) + '\'';
    }
    return range("cpu_op", name, start, duration,
                 QString("'Input Dims': [%1], 'Input type': [%2], 'Concrete Inputs': [%3]")
                     .arg(shapes, types.join(u','), concrete.join(u',')));
}

RunView runOf(const QByteArrayList &events)
{
    return runsOf({loadEvents(events).profile}).first();
}

} // namespace

class TestPyTorchCosts : public QObject
{
    Q_OBJECT

private slots:
    void recomputedAttentionCostsWhatItDidForward()
    {
        const QString heads = "[2,4,10,8],[2,4,10,8],[2,4,10,8]";
        const RunView run = runOf(
            {range("cpu_op", "autograd::engine::evaluate_function: MmBackward0", 0, 900),
             op("aten::scaled_dot_product_attention", heads, 10),
             op("aten::_scaled_dot_product_flash_attention_backward", "[2,4,10,8]," + heads, 200)});
        const double forward = 2.0 * 2 * 4 * 10 * 10 * (8 + 8);
        VERIFY_NEAR(figuresOf(run, run.layers().at(0)).flopsPerSecond(), forward / 100e-6);
        VERIFY_NEAR(figuresOf(run, run.layers().at(1)).flopsPerSecond(), 2.5 * forward / 100e-6);
    }

    void shardedTensorsCostTheirLocalPart()
    {
        const QByteArrayList global = {op("aten::linear", "[8,16],[64,16]", 0, 100),
                                       op("aten::mm", "[8,16],[16,64]", 10, 80)};
        const QByteArray subclass = range("cpu_op", "PythonSubclass", 12, 70);
        const QByteArrayList local = launched(1, 55, "gemm", 60, 5)
                                     << op("aten::mm", "[8,16],[16,8]", 50, 20);
        const QByteArray dryRun = op("aten::mm", "[8,16],[16,64]", 20, 10);
        for (const QByteArrayList &between :
             QList<QByteArrayList>{{}, {subclass}, {subclass, dryRun}})
            VERIFY_NEAR(totalOf(runOf(global + between + local)).flops, 2.0 * 8 * 16 * 8);
        VERIFY_NEAR(totalOf(runOf({op("aten::silu", "[8,64]"), subclass,
                                   op("aten::silu", "[8,8]", 20, 10)}))
                        .flops,
                    64);
        // Autocast calls the operator again too.
        VERIFY_NEAR(
            totalOf(runOf({global[1], op("aten::mm", "[8,16],[16,64]", 20, 10, {}, "c10::Half")}))
                .flops,
            2.0 * 8 * 16 * 64);
    }

    void packedSequencesHaveNoKnownCost()
    {
        const QString tokens = "[1,64,2,8],[1,64,2,8],[1,64,2,8],[],";
        QVERIFY(
            !totalOf(runOf({op("aten::_efficient_attention_forward", tokens + "[5],[5]")})).flops);
        VERIFY_NEAR(
            totalOf(runOf({op("aten::_efficient_attention_forward", tokens + "[],[]")})).flops,
            2.0 * 2 * 64 * 64 * 16);
    }
    void operators_data()
    {
        QTest::addColumn<QByteArray>("event");
        QTest::addColumn<double>("flops");
        const QString heads = "[2,4,10,8],[2,4,10,8],[2,4,10,8]";
        QTest::newRow("fp8") << op("aten::_scaled_mm", "[3,16],[16,5]") << 2.0 * 3 * 16 * 5;
        QTest::newRow("fp4, two to a byte")
            << op("aten::_scaled_mm", "[3,8],[8,5]", 0, 1, {}, "c10::Float4_e2m1fn_x2")
            << 2.0 * 3 * 16 * 5;
        QTest::newRow("int8") << op("aten::_int_mm", "[3,16],[16,5]") << 2.0 * 3 * 16 * 5;
        QTest::newRow("4-bit weights")
            << op("aten::_weight_int4pack_mm", "[3,64],[1,1,32,4],[],[2,8,2]") << 2.0 * 3 * 64 * 8;
        QTest::newRow("rows split among experts")
            << op("aten::_grouped_mm", "[12,16],[4,16,5],[4]") << 2.0 * 12 * 16 * 5;
        QTest::newRow("columns split")
            << op("aten::_grouped_mm", "[4,3,16],[16,20],[4]") << 2.0 * 3 * 16 * 20;
        QTest::newRow("attention")
            << op("aten::scaled_dot_product_attention", heads) << 4.0 * 2 * 4 * 10 * 10 * 8;
        QTest::newRow("causal") << op("aten::scaled_dot_product_attention", heads, 0, 1,
                                      {{5, "True"}})
                                << 2.0 * 2 * 4 * 10 * 10 * 8;
        // The last 4 of 10 tokens see 8 keys on average.
        QTest::newRow("flash, after a cache")
            << op("flash_attn::_flash_attn_forward", "[2,4,6,8],[2,10,2,8],[2,10,2,8]", 0, 1,
                  {{5, "True"}, {6, "-1"}})
            << 4.0 * 2 * 6 * 4 * 8 * 8;
        QTest::newRow("bidirectional GRU")
            << op("aten::gru", "[7,3,5],[2,3,4],[[12,5],[12,4],[12],[12],[12,5],[12,4],[12],[12]]")
            << 2.0 * 21 * 2 * 12 * (5 + 4);
        QTest::newRow("packed LSTM with a projection")
            << op("aten::lstm", "[17,5],[7],[[1,3,2],[1,3,4]],[[16,5],[16,2],[2,4]]")
            << 2.0 * 17 * (16 * 5 + 16 * 2 + 2 * 4);
        QTest::newRow("only the backward pass of a transposed convolution")
            << op("aten::convolution_backward", "[1,6,8,8],[1,3,4,4],[3,6,2,2]", 0, 1,
                  {{4, "[2, 2]"},
                   {5, "[0, 0]"},
                   {6, "[1, 1]"},
                   {7, "True"},
                   {8, "[0, 0]"},
                   {9, "1"},
                   {10, "[True, True, False]"}})
            << 2 * 2.0 * 16 * 3 * 6 * 4;
    }

    void operators()
    {
        QFETCH(QByteArray, event);
        QFETCH(double, flops);
        const RunView run = runOf({event});
        VERIFY_NEAR(totalOf(run).matrixFlops, flops);
        QVERIFY(!totalOf(run).lacksFlops);
        const Geometry &geometry = run.layers().front().workload->geometry;
        QVERIFY(parseGeometry(spellGeometry(geometry)) == geometry);
    }

    void bytesFollowWhatIsStored()
    {
        // The queries and the output have 8 heads, the keys and the values 2.
        VERIFY_NEAR(totalOf(runOf({op("aten::scaled_dot_product_attention",
                                      "[1,8,1,16],[1,2,100,16],[1,2,100,16]")}))
                        .leastBytes,
                    4.0 * (2 * 8 * 16 + 2 * 2 * 100 * 16));
        VERIFY_NEAR(
            totalOf(runOf({op("aten::_weight_int4pack_mm", "[1,64],[1,1,32,4],[],[2,8,2]")}))
                .leastBytes,
            4.0 * (64 + 8) + 64 * 8 / 2.0);
    }

    void anOperatorIsTheSumOfThoseInIt()
    {
        const RunView run =
            runOf({op("my::block", "[4,8]", 0, 100), op("aten::linear", "[4,8],[6,8]", 1, 40),
                   op("aten::addmm", "[6],[4,8],[8,6]", 2, 30), op("aten::relu", "[4,6]", 42, 5),
                   op("aten::mm", "[4,6],[6,2]", 50, 40)});
        QCOMPARE(run.layers().size(), 1);
        VERIFY_NEAR(totalOf(run).matrixFlops, 2.0 * 4 * (8 * 6 + 6 * 2));
        QVERIFY(!totalOf(run).lacksFlops);
    }

    void aKernelOfItsOwnMakesItALowerBoundWithoutARate()
    {
        const RunView run = runOf(
            QByteArrayList{op("my::moe", "[4,8]", 0, 100), op("aten::mm", "[4,8],[8,2]", 1, 40)}
            + launched(1, 5, "router", 200, 1) + launched(2, 60, "experts", 210, 500));
        VERIFY_NEAR(totalOf(run).flops, 2.0 * 4 * 8 * 2);
        QVERIFY(totalOf(run).lacksFlops);
        QVERIFY(!totalOf(run).flopsPerSecond());
    }

    void anUnknownOperatorIsCostlyAndNamed()
    {
        const QByteArrayList known = {op("aten::mm", "[4,8],[8,2]"),
                                      op("aten::index_select", "[4,2]", 200)};
        QVERIFY(!totalOf(runOf(known)).lacksFlops);
        const RunView run = runOf(known + QByteArrayList{op("aten::linalg_svd", "[4,2]", 400)});
        QVERIFY(totalOf(run).lacksFlops);
        VERIFY_CONTAINS(unknownCostNotice(run), "the cost of aten::linalg_svd is not known");
        VERIFY_NEAR(totalOf(run).partlyRatedShare(), 1.0 / 3);
    }

    void aModuleThatIsCalledTwiceHasItsWeightsOnce()
    {
        const QByteArrayList calls = {op("aten::linear", "[4,8],[6,8]", 1, 10),
                                      op("aten::linear", "[4,8],[6,8]", 21, 10)};
        const auto inModules = [&](const QString &second) {
            return totalOf(
                runOf(calls
                      + QByteArrayList{range("python_function", "nn.Module: Linear_0", 0, 15),
                                       range("python_function", "nn.Module: " + second, 20, 15)}));
        };
        VERIFY_NEAR(inModules("Linear_0").parameters, 48);
        VERIFY_NEAR(inModules("Linear_1").parameters, 96);
        QVERIFY(!inModules("Linear_1").mayOvercountParameters());
        QVERIFY(totalOf(runOf(calls)).mayOvercountParameters());
    }

    void batch_data()
    {
        QTest::addColumn<QByteArrayList>("events");
        QTest::addColumn<QString>("batch");
        const QByteArray lengthFirst = op("aten::linear", "[10,3,8],[8,8]");
        const QByteArray tokens = op("aten::linear", "[30,8],[8,8]");
        const QByteArray attention =
            op("aten::scaled_dot_product_attention", "[3,2,10,4],[3,2,10,4],[3,2,10,4]", 200);
        QTest::newRow("rows of an MLP") << QByteArrayList{tokens} << "30";
        QTest::newRow("length first") << QByteArrayList{lengthFirst, attention} << "3";
        QTest::newRow("length first, by the scores")
            << QByteArrayList{lengthFirst, op("aten::bmm", "[6,10,4],[6,4,10]", 200)} << "3";
        QTest::newRow("flattened") << QByteArrayList{tokens, attention} << "3";
        QTest::newRow("tokens of a server")
            << QByteArrayList{tokens, op("vllm::unified_attention", "[30,2,4]", 200)} << "";
        QTest::newRow("recurrent")
            << QByteArrayList{op("aten::gru", "[7,3,5],[1,3,4],[[12,5],[12,4]]")} << "3";
    }

    void batch()
    {
        QFETCH(QByteArrayList, events);
        QTEST(runOf(events).conditions[Condition::Batch], "batch");
    }

    void namesAreNotOverread()
    {
        const RunView run = runOf({op("aten::add", "[4],[4]", 0, 1, {}, "long int"),
                                   op("triton_poi_fused_relu_threshold_backward_0", "", 10, 1),
                                   op("vllm::all_reduce", "", 20, 1)});
        QCOMPARE(run.conditions[Condition::Precision], "");
        QCOMPARE(run.conditions[Condition::Pass], inferencePass);
        QCOMPARE(run.layers().back().role, Role::Collective);
    }

    void mergedRanksKeepTheirKernels()
    {
        // Both have the same GPU number and correlation, and the second kernel starts first.
        QByteArrayList events;
        for (const int rank : {0, 1}) {
            const QString process = QString::number(40 + rank);
            events += {
                range("cpu_op", "aten::mm", 10, 10, {}, "1", process),
                range("cuda_runtime", "cudaLaunchKernel", 12, 1, "'correlation': 1", "1", process),
                range("kernel", "gemm", 50 - rank, 100 + 200 * rank, "'correlation': 1", "7", "0")};
        }
        const RunViews runs = runsOf({loadEvents(events).profile});
        QCOMPARE(runs.size(), 2);
        VERIFY_NEAR(totalTime(runs[0]), 100e-6);
        VERIFY_NEAR(totalTime(runs[1]), 300e-6);
    }

    void lostKernelsAreNoGain()
    {
        QByteArrayList events;
        for (const int step : {0, 1}) {
            events +=
                {range("user_annotation", "ProfilerStep#" + QString::number(step), 100 * step, 90),
                 op("aten::mm", "", 100 * step + 1, 10),
                 launched(step + 1, 100 * step + 2, "", 0, 0).first()};
        }
        const RunView unrecorded = runOf(events);
        QCOMPARE(unrecorded.run->caveat, Caveat::LostKernels);
        VERIFY_CONTAINS(unrecorded.run->notes.join(u' '), "The GPU was not recorded");

        const RunView halfLost = runOf(events << launched(1, 2, "gemm", 20, 50).last());
        VERIFY_NEAR(totalTime(halfLost), 50e-6);
        VERIFY_CONTAINS(halfLost.run->notes.join(u' '),
                        "1 step in which the profiler lost kernels");
    }
};

QTEST_GUILESS_MAIN(TestPyTorchCosts)
#include "tst_pytorchcosts.moc"
