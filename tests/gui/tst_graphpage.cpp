#include "graphminimap.h"
#include "graphwidget.h"
#include "runspanel.h"
#include "windowdriver.h"

#include <QDropEvent>
#include <QMimeData>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

class GraphDriver : public WindowDriver
{
public:
    using WindowDriver::WindowDriver;

    void dropOnRun(const QString &path)
    {
        const auto *runs = window.findChild<RunsPanel *>();
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        const QPoint position =
            runs->viewport()->mapTo(&window, runs->visualRect(runs->currentIndex()).center());
        QDragEnterEvent enter(position, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &enter);
        QDropEvent drop(position, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &drop);
    }

    GraphWidget *canvas() const { return window.findChild<GraphWidget *>(); }
    const GraphBox &box(const QString &key) const
    {
        const std::vector<GraphBox> &boxes = canvas()->spec().graph->boxes;
        const auto found = std::ranges::find(boxes, key, &GraphBox::key);
        if (found == boxes.end())
            qFatal("there is no box %s", qPrintable(key));
        return *found;
    }
    QPoint titleOf(const QString &key) const
    {
        return canvas()->rectOf(box(key)).topLeft().toPoint() + QPoint(20, 8);
    }
    const RunView &run() { return *window.selection()->run(); }
};

const QString profile = "onnxruntime/smallnet-batch4.json";
const QString model = "onnx/smallnet.onnx";

} // namespace

class TestGraphPage : public QObject
{
    Q_OBJECT

private slots:
    void init() { startAsNewUser(); }

    void aDroppedModelIsAttachedAndKept()
    {
        const QString workspace = scratchPath("attached.layerscope");
        {
            GraphDriver driver({fixturePath(profile)});
            driver.dropOnRun(fixturePath(model));
            driver.settle();
            QCOMPARE(driver.window.workspace()->runs().size(), 1);
            driver.showView("graph");
            VERIFY_CONTAINS(driver.notices(), "are matched to nodes of smallnet.onnx");
            driver.saveWorkspace(workspace);
            driver.trigger("detachModel");
            QVERIFY(!driver.run().run->attachment);
        }
        GraphDriver driver({workspace});
        QCOMPARE(driver.box("/stem/stem.0/Conv").details, QStringList({"Conv", "Relu"}));
        const ProgramResult printed = runProgram({"summary", workspace, "--json"});
        VERIFY_CONTAINS(printed.out, R"("attached_share": 0.99)");
    }

    void aModelThatDoesNotFitChangesNothing()
    {
        GraphDriver driver;
        driver.window.open({fixturePath(profile)}, {}, {}, fixturePath(model));
        driver.settle();
        const ProfilePtr before = driver.run().profile;
        QString message;
        QTimer closer;
        connect(&closer, &QTimer::timeout, this, [&] {
            if (auto *box = qobject_cast<QMessageBox *>(QApplication::activeModalWidget())) {
                message = box->text();
                box->accept();
            }
        });
        closer.start(10);
        driver.dropOnRun(fixturePath("paddle/small-program.json"));
        QTRY_VERIFY(message.contains("small-program.json was not attached"));
        QCOMPARE(driver.run().profile, before);
        QCOMPARE(runProgram({"layers", fixturePath(profile), "--attach",
                             fixturePath("paddle/small-program.json")})
                     .status,
                 1);
    }

    void aDoubleClickFoldsAndOpensAModule()
    {
        GraphDriver driver({fixturePath(model)});
        driver.showView("graph");
        for (const auto kind : {GraphBox::Kind::FoldedModule, GraphBox::Kind::OpenModule}) {
            QTest::mouseDClick(driver.canvas(), Qt::LeftButton, {}, driver.titleOf("body"));
            driver.settle();
            QCOMPARE(driver.box("body").kind, kind);
            QCOMPARE(driver.box("stem").kind, GraphBox::Kind::FoldedModule);
        }
    }

    void theSelectionIsShared()
    {
        GraphDriver driver({fixturePath(model)});
        driver.showView("graph");
        driver.click(driver.canvas(), driver.titleOf("stem"));
        QCOMPARE(driver.window.selection()->layers(), QList({0, 1}));
        driver.window.selection()->select({driver.run().id, {8}});
        QCOMPARE(
            driver.canvas()->spec().graph->boxes.at(*driver.canvas()->pickedBoxes().begin()).key,
            "/head/Gemm");
        QVERIFY(driver.canvas()->rect().contains(driver.titleOf("/head/Gemm")));
    }

    void searchOpensModulesAndTheMinimapMoves()
    {
        GraphDriver driver({fixturePath(model)});
        driver.showView("graph");
        auto *search = driver.find<QLineEdit>("filter");
        driver.type(search, "relu");
        for (const int layer : {1, 5, 1}) {
            QTest::keyClick(search, Qt::Key_Return);
            QCOMPARE(driver.window.selection()->layers(), QList({layer}));
        }
        driver.canvas()->setZoom(Viewport{{-100, 100}, {0, 100}});
        QVERIFY(!driver.canvas()->rect().contains(driver.titleOf("/head/Gemm")));
        auto *minimap = driver.canvas()->findChild<GraphMinimap *>();
        driver.click(minimap, {minimap->width() / 2, minimap->height() - 1});
        QVERIFY(driver.canvas()->rect().contains(driver.titleOf("/head/Gemm")));
    }
};

QTEST_MAIN(TestGraphPage)
#include "tst_graphpage.moc"
