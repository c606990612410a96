#include "figures.h"
#include "layers/layermodel.h"
#include "roofline.h"
#include "tablewriter.h"
#include "testing.h"
#include "traces.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

RunView withBuiltInPeaks(const QByteArray &text)
{
    return runsWithPeaks(loadText(text).profile).first();
}

} // namespace

class TestCosts : public QObject
{
    Q_OBJECT

private slots:
    void roofFollowsTheKernel_data()
    {
        QTest::addColumn<QString>("device");
        QTest::addColumn<QString>("type");
        QTest::addColumn<QString>("kernel");
        QTest::addColumn<double>("teraflops");
        const auto add = [](const char *device, const char *type, const char *kernel, double peak) {
            QTest::addRow("%s %s %s", device, type, kernel) << device << type << kernel << peak;
        };
        add("A100", "float", "ampere_sgemm_32x32_tn", 19.5);
        add("A100", "float", "cutlass_80_tensorop_s1688gemm_128x128_nn", 156);
        add("A100", "float", "sm80_xmma_gemm_f32f32_tf32f32_f32_tn", 156);
        add("A100", "c10::BFloat16", "gemm", 312);
        add("RTX 4090", "c10::BFloat16", "gemm", 165.2);
        add("RTX 4090", "c10::Half", "ampere_fp16_s16816gemm_fp16", 165.2);
        add("RTX 4090", "c10::Half", "ampere_h16816gemm_128x128", 330.3);
        add("RTX 4090", "c10::Float8_e4m3fn", "gemm", 330.3);
        add("Jetson AGX Orin", "c10::Half", "gemm", 42.5);
        add("A100", "c10::Float8_e4m3fn", "gemm", 0);
    }

    void roofFollowsTheKernel()
    {
        QFETCH(QString, device);
        QFETCH(QString, type);
        QFETCH(QString, kernel);
        QFETCH(double, teraflops);
        const QString shapes =
            QString("'Input Dims': [[8000,8000],[8000,8000]], 'Input type': ['%1','%1']").arg(type);
        const RunView trace = withBuiltInPeaks(
            traceOf(launched(1, 2, kernel, 20, 1e6) << range("cpu_op", "aten::mm", 0, 10, shapes),
                    device.toUtf8()));
        const LayerModel model(listLayers({trace}, GroupBy::None, TextFilter()));
        for (const RunView &run : {trace, withBuiltInPeaks(toCsv(model, allColumns(model)))}) {
            const auto share = totalOf(run).shareOfRoof();
            QCOMPARE(share.has_value(), teraflops > 0);
            // It does 1.024 TFLOP in a second.
            QVERIFY(!share || std::abs(*share * teraflops / 1.024 - 1) < 1e-3);
        }
    }

    void aRowWithAnothersBackwardTimeHasNoRate()
    {
        const RunView run =
            runsOf({loadText("conv2d{\"in_channels\":2,\"kernel_size\":1,\"out_channels\":5,"
                             "\"padding\":0,\"stride\":1}[4][2,5,5] 1.000 990 10\n"
                             "ReLU2d{\"inplace\":true}[4][5,5,5] 3.000 100 2900\nsum: 4.00\n")
                        .profile})
                .first();
        VERIFY_NEAR(figuresOf(run, run.layers()[0]).flopsPerSecond(), 2.0 * 4 * 25 * 2 * 5 / 1e-3);
        QVERIFY(!figuresOf(run, run.layers()[1]).flopsPerSecond());
    }

    void aRateOverSomeLayersSaysSo()
    {
        const LayerModel model(listLayers(sheetRuns("name,type,ms,flops\na,mm,1,1e9\nb,mm,3,\n"),
                                          GroupBy::Type, TextFilter()));
        QCOMPARE(model.cell(0, "flops_per_s").text, "1.000 TFLOP/s in 25.0% of the time");
    }

    void charactersThatXmlForbidsAreReplaced()
    {
        const QString text =
            QString("a") + QChar(0xFFFE) + QChar(0xD800) + u'b' + QChar(0xDC00) + "😀";
        QCOMPARE(printable(text), "a\uFFFD\uFFFDb\uFFFD😀");
    }
};

QTEST_GUILESS_MAIN(TestCosts)
#include "tst_costs.moc"
