#include "testing.h"

#include <cmath>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

struct Conv
{
    int pixels = 0;
    int channels = 0;
    int kernel = 1;

    double flops() const { return 2.0 * std::pow(pixels * channels * kernel, 2); }
    // At 1 TFLOP/s, give or take `scatter` in a way that the sizes do not explain.
    double timeS(double scatter) const
    {
        return flops() / 1e12
               * std::exp(scatter * std::sin(pixels * 7919.0 + channels * 31 + kernel));
    }
    QString row(const QString &kind, const QString &device, const QString &timeS,
                int batch = 1) const
    {
        return QString("c,%1,%2,%3,%4,conv in=%5x%6x%6 out=%5x%6x%6 kernel=%7x%7 stride=1x1 "
                       "pad=%8x%8x%8x%8 dilation=1x1\n")
            .arg(kind, device, timeS)
            .arg(batch)
            .arg(channels)
            .arg(pixels)
            .arg(kernel)
            .arg(kernel / 2);
    }
};

const QList<int> usualPixels = {14, 28, 56, 20, 40, 80};
const QList<int> otherPixels = {18, 36, 72};

QList<Conv> convsOf(const QList<int> &pixels)
{
    QList<Conv> convs;
    for (const int size : pixels) {
        for (const int channels : {32, 64, 128})
            convs += {{size, channels, 1}, {size, channels, 3}};
    }
    return convs;
}

QString catalog(const QString &device, const QList<int> &pixels, double slowness, double scatter)
{
    QString rows;
    for (const Conv &conv : convsOf(pixels))
        rows += conv.row("catalog", device, QString::number(slowness * conv.timeS(scatter)));
    return rows;
}

double timeOf(const QList<int> &pixels, double scatter)
{
    double timeS = 0;
    for (const Conv &conv : convsOf(pixels))
        timeS += conv.timeS(scatter);
    return timeS;
}

RunViews runsWith(const QString &catalogs, const QList<Conv> &network, int batch = 1)
{
    QString rows = "name,kind,device,time_s,workload_batch,workload\n";
    for (const Conv &conv : network)
        rows += conv.row("network", "mine", {}, batch);
    return sheetRuns((rows + catalogs).toUtf8());
}

Answer predicted(const QString &catalogs, const QList<Conv> &network = convsOf(otherPixels),
                 int batch = 1)
{
    return answerOn("estimate", runsWith(catalogs, network, batch), {{"predict", true}});
}

double totalOf(const Answer &answer, int device, const char *key)
{
    const QVariant value = answer.table("totals")->model->cell(device, key).value;
    return value.isValid() ? value.toDouble() : -1;
}

} // namespace

class TestPrediction : public QObject
{
    Q_OBJECT

private slots:
    void learnsFromTheDevicesOwnTimes()
    {
        const Answer answer = predicted(catalog("A", usualPixels, 1, 0.1));
        const double trueS = timeOf(otherPixels, 0.1);
        QVERIFY(std::abs(totalOf(answer, 0, "predicted_time_s") / trueS - 1) < 0.15);
        QVERIFY(totalOf(answer, 0, "predicted_low_s") < trueS
                && trueS < totalOf(answer, 0, "predicted_high_s"));
        QCOMPARE(totalOf(answer, 0, "layers_predicted"), 18);
        QCOMPARE(totalOf(answer, 0, "time_s"), -1);
        VERIFY_CONTAINS(answer.main().caption().headline, "all predicted");
    }

    void theRangeFollowsTheHeldOutErrors()
    {
        const auto widthAt = [](double scatter) {
            const Answer answer = predicted(catalog("A", usualPixels, 1, scatter));
            return totalOf(answer, 0, "predicted_high_s") / totalOf(answer, 0, "predicted_low_s");
        };
        QVERIFY(widthAt(0.02) < 1.5);
        QVERIFY(widthAt(1) > 4);
    }

    void learnsTheRatioToAnotherDevice()
    {
        const Answer answer = predicted(catalog("A", usualPixels, 3, 1)
                                        + catalog("B", usualPixels + otherPixels, 1, 1));
        QVERIFY(std::abs(totalOf(answer, 0, "predicted_time_s") / (3 * timeOf(otherPixels, 1)) - 1)
                < 0.02);
        VERIFY_NEAR(totalOf(answer, 1, "predicted_low_s"), timeOf(otherPixels, 1));
        VERIFY_CONTAINS(answer.main().caption().headline, "B is fastest");
    }

    void measuredLayersKeepTheirTimes()
    {
        const Answer answer = predicted(catalog("A", usualPixels, 1, 0.1), convsOf({28, 35}));
        VERIFY_NEAR(totalOf(answer, 0, "time_s"), timeOf({28}, 0.1));
        QCOMPARE(totalOf(answer, 0, "layers_predicted"), 6);
        const ChartSpec chart = answer.chart();
        QCOMPARE(chart.series[0].name + chart.series[1].name, "MeasuredPredicted");
        VERIFY_NEAR(chart.series[0].points[0].x, timeOf({28}, 0.1));
    }

    void overlappingRangesHaveNoWinner()
    {
        const Answer answer =
            predicted(catalog("A", usualPixels, 1, 0.3) + catalog("B", usualPixels, 1.1, 0.3));
        VERIFY_CONTAINS(answer.main().caption().headline, "No device is clearly fastest");
        VERIFY_CONTAINS(QString(toJson(answer.main().toRecord())), R"("winner": null)");
    }

    void whatIsUnlikeAnythingStaysUnknown()
    {
        const QString measured = catalog("A", usualPixels, 1, 0.1);
        QCOMPARE(totalOf(predicted(measured, {{35, 64, 3}, {35, 2048, 3}, {35, 64, 11}}), 0,
                         "layers_unknown"),
                 2);
        QCOMPARE(totalOf(predicted(measured, {{35, 64, 3}}, 16), 0, "predicted_time_s"), -1);
        QCOMPARE(totalOf(predicted(catalog("A", {28}, 1, 0.1)), 0, "predicted_time_s"), -1);
    }

    void peaksAloneGiveABound()
    {
        DevicePeaks peaks{.name = "Paper", .isUsers = true};
        peaks[Peak::Fp32] = 1e12;
        peaks[Peak::Bandwidth] = 1e11;
        const Conv busy{28, 128, 3};
        const Conv starved{28, 4, 1};
        const RunViews runs = runsWith({}, {busy, starved});
        const Answer answer = findView("estimate")
                                  ->answer({.runs = runs, .openRuns = runs, .peaks = {peaks}},
                                           {{"bound_on", "Paper"}});
        VERIFY_NEAR(answer.main().cell(0, "least_time_s").value.toDouble(),
                    busy.flops() / 1e12 + 4 * (2 * 4 * 28 * 28 + 16) / 1e11);
        VERIFY_CONTAINS(answer.main().caption().headline, "a bound, not a prediction");
    }
};

QTEST_GUILESS_MAIN(TestPrediction)
#include "tst_prediction.moc"
