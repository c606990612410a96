// Tasks of docs/guide.md, each from a first launch, on a small and a large screen.

#include "windowdriver.h"

#include <QClipboard>
#include <QDoubleSpinBox>
#include <QScrollBar>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// The 53 convolutions of ResNet-50, as a sheet without times.
QByteArray resNet50()
{
    QString sheet = "name,ms,workload,workload_batch,dtype\n";
    const auto add = [&](int inputs, int side, int outputs, int kernel, int stride) {
        sheet += QString("conv,,conv in=%1x%2x%2 out=%3x%4x%4 kernel=%5x%5 stride=%6x%6 "
                         "pad=%7x%7x%7x%7 dilation=1x1,1,float32\n")
                     .arg(inputs)
                     .arg(side)
                     .arg(outputs)
                     .arg(side / stride)
                     .arg(kernel)
                     .arg(stride)
                     .arg(kernel / 2);
    };
    add(3, 224, 64, 7, 2);
    int inputs = 64;
    int side = 56;
    for (const auto &[width, blocks] : {std::pair(64, 3), {128, 4}, {256, 6}, {512, 3}}) {
        for (int block = 0; block < blocks; ++block) {
            const int stride = block == 0 && width > 64 ? 2 : 1;
            if (block == 0)
                add(inputs, side, 4 * width, 1, stride);
            add(inputs, side, width, 1, stride);
            side /= stride;
            add(width, side, width, 3, 1);
            add(width, side, 4 * width, 1, 1);
            inputs = 4 * width;
        }
    }
    return sheet.toUtf8();
}

} // namespace

class TestJourneys : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QSize>("screen");
        QTest::addColumn<QString>("theme");
        for (const QSize screen : {QSize(1280, 720), QSize(3840, 2160)}) {
            for (const char *theme : {"light", "dark"})
                QTest::addRow("%d, %s", screen.width(), theme) << screen << QString(theme);
        }
    }

    void init()
    {
        QFETCH_GLOBAL(QSize, screen);
        QFETCH_GLOBAL(QString, theme);
        startAsNewUser();
        m_driver.emplace();
        m_driver->window.resize(screen);
        m_driver->window.greet();
        m_driver->settle();
        m_driver->window.selection()->setRun(m_driver->window.workspace()->runs().first().id);
        m_driver->showView("layers");
        m_driver->trigger("resetPanels");
        m_driver->trigger(theme);
    }

    void cleanup()
    {
        QFETCH_GLOBAL(QSize, screen);
        QCOMPARE(m_driver->window.size(), screen); // Nothing has forced it to grow.
        m_driver.reset();
    }

    void pickTheBatchAndPutItsChartInASlide()
    {
        WindowDriver &driver = *m_driver;
        driver.showView("scaling");
        driver.type(driver.find<QDoubleSpinBox>("budget_ms"), "25");
        VERIFY_CONTAINS(driver.headline(), "Batch 16 is best under 25 ms: 23.76 ms");
        driver.press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(QApplication::clipboard()->image().pixelColor(2, 2), QColor(Qt::white));
    }

    void chooseADeviceForResNet50()
    {
        WindowDriver &driver = *m_driver;
        driver.window.open({writeScratch("resnet50.csv", resNet50())});
        driver.settle();
        driver.trigger("samples");
        driver.showView("estimate");
        driver.choose("network", "resnet50");
        VERIFY_CONTAINS(driver.headline(), "1080ti is fastest");
        VERIFY_CONTAINS(driver.headline(), "53 layers");
        // The Nano has next to none of the workloads, and must not look fast for that.
        const ChartSpec &chart = driver.chart()->plot().spec();
        QVERIFY(chart.y.categories[3].startsWith("jetson-nano"));
        QCOMPARE(chart.series.last().points[3].label, "too little covered");
    }

    void findWhatHalfPrecisionChanged()
    {
        WindowDriver &driver = *m_driver;
        driver.window.open({folderOfJsonFixtures("tensorrt")});
        driver.settle();
        driver.showView("diff");
        driver.click(driver.find<QPushButton>("swap"), {5, 5});
        VERIFY_CONTAINS(driver.headline(),
                        "from 3.500 ms to 1.750 ms (-50.0%). Conv_0 + Relu_1 saved most: 2.000 ms");
        QCOMPARE(driver.cellText(0, "change_s"), "-2.000 ms");
        QVERIFY(driver.cellText(1, "name").startsWith("Reformatting"));
        QCOMPARE(driver.cellText(1, "status"), "added");
        driver.saveWorkspace(scratchPath(QString("%1.layerscope").arg(++m_results)));
        QCOMPARE(runProgram({"diff", scratchPath(QString("%1.layerscope").arg(m_results)),
                             "--fail-over", "5%"})
                     .status,
                 0);
    }

    void findTheCostliestLayersAndWhy()
    {
        WindowDriver &driver = *m_driver;
        driver.window.open({fixturePath("pytorch/gpu-training.json")});
        driver.settle();
        driver.showView("layers");
        QCOMPARE(driver.cellText(0, "name"), "c10d::allreduce_");
        QCOMPARE(driver.cellText(1, "name"), "aten::mm");
        QCOMPARE(driver.cellText(2, "name"), "Conv2d_0 aten::conv2d");
        driver.clickRow(driver.table(), driver.table()->model()->index(2, 0));
        VERIFY_CONTAINS(driver.inspected(), "see Device Peaks");
        driver.correct("device", "T4");
        VERIFY_CONTAINS(driver.inspected(), "Bound by memory");
        VERIFY_CONTAINS(driver.inspected(), "Kernels");
    }

    void everyViewFitsTheWindow()
    {
        WindowDriver &driver = *m_driver;
        for (const View &view : allViews()) {
            driver.showView(view.name);
            QTRY_VERIFY2(!driver.table()->horizontalScrollBar()->isVisible(),
                         qPrintable(view.name));
            QVERIFY(4 * driver.window.currentPage()->width() > 3 * driver.window.width());
        }
    }

    void sendTheResult()
    {
        WindowDriver &driver = *m_driver;
        driver.showView("scaling");
        driver.type(driver.find<QDoubleSpinBox>("budget_ms"), "25");
        const QString stem = scratchPath(QString::number(++m_results));
        driver.onFileDialog(stem + ".html");
        driver.press(Qt::Key_R, Qt::ControlModifier);
        QVERIFY(readFile(stem + ".html").contains("Batch 16 is best under 25 ms"));
        driver.saveWorkspace(stem + ".layerscope");
        VERIFY_CONTAINS(runProgram({"scaling", stem + ".layerscope"}).out,
                        "Batch 16 is best under 25 ms");
    }

private:
    std::optional<WindowDriver> m_driver;
    int m_results = 0;
};

QTEST_MAIN(TestJourneys)
#include "tst_journeys.moc"
