#include "testing.h"
#include "traces.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

// Five blocks, each with 40 µs of attention (10 in a Linear), 20 in a Linear of the MLP, and 5 of
// its own.
RunViews blocks(int lastAttention = 30, const QString &name = "blocks.csv")
{
    QByteArray csv = "name,module,us\n";
    for (int block = 0; block < 5; ++block)
        csv += QString("scores%1,Net_0/Block_%1/Attention_%1,%2\nout%1,Net_0/Block_%1/Attention_%1/"
                       "Linear_%1,10\n"
                       "up%1,Net_0/Block_%1/Mlp_%1/Linear_1%1,20\nadd%1,Net_0/Block_%1,5\n")
                   .arg(block)
                   .arg(block == 4 ? lastAttention : 30)
                   .toUtf8();
    return runsOf({load(writeScratch(name, csv)).profile});
}

int rowNamed(const TableModel &model, const QString &name)
{
    const QList<int> rows = model.orderedRows();
    const auto found = std::ranges::find(
        rows, name, [&](int row) { return model.cell(row, "name").value.toString(); });
    if (found == rows.end())
        qFatal("no row is named %s", qPrintable(name));
    return *found;
}

} // namespace

class TestClasses : public QObject
{
    Q_OBJECT

private slots:
    void foldsModulesOfOneClass()
    {
        const Answer answer = answerOn("layers", blocks(), {{"group_by", "class"}});
        const TableModel &model = answer.main();
        QCOMPARE(model.caption().headline,
                 "Of the layers’ time, 61.5% in 5 Attention and 30.8% in 5 Mlp.");
        const int linear = rowNamed(model, "Linear");
        QCOMPARE(model.cell(linear, "count").value, 10);
        VERIFY_NEAR(model.cell(linear, "inclusive_time_s").value.toDouble(), 150e-6);
        VERIFY_NEAR(model.cell(rowNamed(model, "Attention"), "time_s").value.toDouble(), 150e-6);
        QCOMPARE(model.layersOf(rowNamed(model, "Attention")).layers.size(), 10);
    }

    void numberedPathsStandInForClasses()
    {
        const Answer answer = answerOn("layers",
                                       sheetRuns("name,module,ms\na,layers.0/attn,3\nb,layers.0/"
                                                 "mlp,1\nc,layers.1/attn,3\nd,layers.1/mlp,1\n"),
                                       {{"group_by", "class"}});
        QCOMPARE(answer.main().caption().headline,
                 "Of the layers’ time, 75.0% in 2 attn and 25.0% in 2 mlp.");
    }

    void pointsOutTheOddBlock()
    {
        QVERIFY(findingsOf(blocks().first(), {}).isEmpty());
        QCOMPARE(findingsOf(blocks(60).first(), {}).first().text,
                 "Attention_4 takes 70.00 µs, where 4 of the 5 modules of its class take about "
                 "40.00 µs.");
    }

    void diffAddsUpByClass()
    {
        const RunViews runs =
            runsOf({blocks().first().profile, blocks(60, "slower.csv").first().profile});
        const Answer answer = answerOn("diff", runs, {{"group_by", "class"}, {"order", "loss"}});
        QCOMPARE(answer.main().rowCount(), 3);
        VERIFY_NEAR(
            answer.main().cell(rowNamed(answer.main(), "Attention"), "new_time_s").value.toDouble(),
            230e-6);
    }

    void backwardGoesUnderItsModule()
    {
        const auto number = [](int sequence) {
            return QString("'Sequence number': %1").arg(sequence);
        };
        const auto node = [&](const QString &name, double start, int sequence) {
            return range("cpu_op", "autograd::engine::evaluate_function: " + name, start, 50,
                         number(sequence), "2");
        };
        // The view needs no gradient, so it has the number of the operator after it.
        const RunViews runs = runsOf(
            {loadEvents(
                 {range("python_function", "nn.Module: Norm_0", 0, 20),
                  range("cpu_op", "aten::mul", 1, 5, number(0)),
                  range("cpu_op", "aten::view", 10, 1, number(1)),
                  range("python_function", "nn.Module: Linear_0", 30, 20),
                  range("cpu_op", "aten::linear", 31, 10, number(1)), node("MmBackward0", 100, 1),
                  range("cpu_op", "aten::mm", 101, 25, {}, "2"), node("MulBackward0", 200, 0),
                  range("cpu_op", "aten::mul", 201, 7, {}, "2"), node("AddBackward0", 300, 9),
                  range("cpu_op", "aten::add", 301, 2, {}, "2"),
                  range("user_annotation", "Optimizer.step#SGD.step", 400, 10),
                  range("cpu_op", "aten::add_", 401, 3)})
                 .profile});
        for (const QString grouping : {"module", "class"}) {
            const Answer answer = answerOn("layers", runs, {{"group_by", grouping}});
            const TableModel &model = answer.main();
            const bool isByClass = grouping == u"class";
            const int linear = rowNamed(model, isByClass ? "Linear" : "Linear_0");
            VERIFY_NEAR(model.cell(linear, "forward_time_s").value.toDouble(), 10e-6);
            VERIFY_NEAR(model.cell(linear, "backward_time_s").value.toDouble(), 25e-6);
            VERIFY_NEAR(
                model.cell(rowNamed(model, isByClass ? "Norm" : "Norm_0"), "backward_time_s")
                    .value.toDouble(),
                7e-6);
            VERIFY_NEAR(model
                            .cell(rowNamed(model, isByClass ? "(optimizer)" : "optimizer"),
                                  "inclusive_time_s")
                            .value.toDouble(),
                        3e-6);
        }
    }
};

QTEST_GUILESS_MAIN(TestClasses)
#include "tst_classes.moc"
