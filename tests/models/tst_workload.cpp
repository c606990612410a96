#include "cost.h"
#include "csvguard.h"
#include "quantity.h"
#include "testing.h"
#include "workloadtext.h"

using namespace Layerscope;

class TestWorkload : public QObject
{
    Q_OBJECT

private slots:
    void convolutionOutputSize()
    {
        const auto workload =
            Workloads::convolution({2, 3, 299, 299}, 32, Window::expanded({3, 3}, {2}, {0}));
        QCOMPARE(workload->geometry.output, Shape({32, 149, 149}));
        QCOMPARE(workload->batch, 2);
        QCOMPARE(describeShapes(workload->geometry), "3×299×299 → 32, 3×3, stride 2, pad 0");
    }

    void contradictionsGiveNoWorkload()
    {
        const Window window = Window::expanded({3, 3}, {}, {});
        QVERIFY(!Workloads::convolution({1, 3, 2, 2}, 8, window));
        QVERIFY(!Workloads::convolution({1, 3, 9, 9}, 8, window, 2));
        QVERIFY(!Workloads::convolution({1, 3, 9}, 8, window));
        QVERIFY(!Workloads::convolution({1, 3, 9, 9}, 8, Window::expanded({3, 3}, {0}, {})));
        QVERIFY(!Workloads::matrixProduct({2, 3}, {4, 5}));
        QVERIFY(!elementCount({1LL << 40, 1LL << 40}));
    }

    void poolingRoundsUpOnlyInsideTheInput()
    {
        using enum Workloads::Rounding;
        const auto side = [](qint64 size, qint64 kernel, qint64 padding,
                             Workloads::Rounding rounding) {
            return Workloads::pooling(Operator::MaxPool, {1, 1, size},
                                      Window::expanded({kernel}, {2}, {padding}), rounding)
                ->geometry.output[1];
        };
        QCOMPARE(side(112, 3, 0, Down), 55);
        QCOMPARE(side(112, 3, 0, Up), 56);
        QCOMPARE(side(3, 2, 1, Up), 2);
    }

    void samePaddingPutsTheOddUnitLast()
    {
        Window window = Window::expanded({3, 3}, {2}, {});
        window.padToSame({224, 7});
        QCOMPARE(window.padding, Shape({0, 1, 1, 1}));
    }

    void cost_data()
    {
        QTest::addColumn<QString>("spelling");
        QTest::addColumn<double>("flops");
        QTest::addColumn<double>("elementsMoved");
        // All at batch 2.
        QTest::newRow("conv1d") << "conv in=4x10 out=6x8 kernel=3" << 2.0 * 2 * 48 * 4 * 3
                                << 80.0 + 72 + 96;
        QTest::newRow("grouped") << "conv in=4x8x8 out=6x8x8 kernel=3x3 groups=2" << 27648.0
                                 << 512.0 + 108 + 768;
        QTest::newRow("conv3d") << "conv in=2x3x3x3 out=5x1x1x1 kernel=3x3x3" << 2.0 * 2 * 5 * 54
                                << 108.0 + 270 + 10;
        QTest::newRow("transposed") << "conv_transpose in=4x5x5 out=3x10x10 kernel=2x2"
                                    << 2.0 * 2 * 100 * 3 * 4 << 200.0 + 48 + 600;
        QTest::newRow("dense") << "dense in=8 out=5" << 160.0 << 16.0 + 40 + 10;
        QTest::newRow("matmul") << "batch_matmul in=3x4 out=3x5" << 240.0 << 24.0 + 40 + 30;
        QTest::newRow("attention") << "attention in=3x5x4 out=3x5x4 kernel=7"
                                   << 2.0 * 2 * 2 * 3 * 5 * 7 * 4 << 120.0 + 168 + 168 + 120;
        QTest::newRow("pool") << "max_pool in=3x4x4 out=3x2x2 kernel=2x2" << 96.0 << 96.0 + 24;
        QTest::newRow("batch norm") << "norm in=3x4 out=3x4 name=batch_norm" << 48.0 << 48.0;
        QTest::newRow("add") << "elementwise in=10 out=10 operands=2 name=add" << 20.0 << 60.0;
    }

    void cost()
    {
        QFETCH(QString, spelling);
        QFETCH(double, flops);
        QFETCH(double, elementsMoved);
        const auto geometry = parseGeometry(spelling);
        QVERIFY(geometry);
        QCOMPARE(spellGeometry(*geometry), spelling);
        const Cost cost = costOf(*geometry, 2, "float16");
        VERIFY_NEAR(cost.flops, flops);
        VERIFY_NEAR(cost.leastBytes, 2 * elementsMoved);
        QVERIFY(!costOf(*geometry, std::nullopt, {}).flops);
    }

    void unknownSizesGiveNoCost()
    {
        const auto workload =
            Workloads::convolution({1, 3, unknownSize, 8}, 4, Window::expanded({3, 3}, {}, {1}));
        QVERIFY(!workload->geometry.isComplete());
        const Cost cost = costOf(workload->geometry, 1, {});
        QVERIFY(!cost.flops);
        VERIFY_NEAR(cost.weights, 108);
    }

    void badSpellingsAreRefused()
    {
        for (const char *text : {"", "spline in=3", "dense", "conv in=3 out=3", "dense in=8 out=x",
                                 "dense in=8 out=5 color=1"})
            QVERIFY2(!parseGeometry(text), text);
    }

    void quantities()
    {
        QCOMPARE(formatTime(0.074756), "74.76 ms");
        QCOMPARE(formatTime(0.00099999), "1.000 ms");
        QCOMPARE(formatTime(-2.5e-6), "-2.500 µs");
        QCOMPARE(formatQuantity(7.31e11, Unit::Flops), "731.0 GFLOP");
        QCOMPARE(formatQuantity(1234567, Unit::Count), "1,234,567");
        QCOMPARE(formatRoundQuantity(0.0205, Unit::Seconds), "20.5 ms");
        QCOMPARE(formatRoundQuantity(0.1, Unit::Seconds), "100 ms");
        VERIFY_NEAR(parseTime("25ms"), 0.025);
        VERIFY_NEAR(parseTime("1.5e3 µs"), 0.0015);
        QVERIFY(!parseTime("25"));
        QVERIFY(!parseTime("25 kg"));
    }

    void formulaGuardIsReversible()
    {
        QCOMPARE(withFormulaGuard("=1+1"), "'=1+1");
        QCOMPARE(withFormulaGuard("a=b"), "a=b");
        for (const QString text : {"=x", "'=x", "''-1", "'plain", "@a", " +b"})
            QCOMPARE(withoutFormulaGuard(withFormulaGuard(text)), text);
    }
};

QTEST_GUILESS_MAIN(TestWorkload)
#include "tst_workload.moc"
