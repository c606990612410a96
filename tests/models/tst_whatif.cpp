#include "madeprogram.h"
#include "testing.h"
#include "whatif/changes.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

using Action = MadeProgram::Action;

// The loader takes 3 ms, and then the GPU 2 ms.
const MadeProgram loaderBound{
    {{Action::Host, "load_data", 3000}, {Action::Launch, "gemm", 2000}, {Action::StreamSync}}};

// Rank 1 prepares for 3 ms and the others for 1 ms, so its GPU is still busy when they wait.
const MadeProgram lateOnHost{
    .step = {{.kind = Action::Host, .name = "augment", .length = 1000, .slowRank = 1},
             {Action::Launch, "gemm", 4000},
             {Action::Collective, "ncclKernel_AllReduce", 500},
             {Action::StreamSync}},
    .ranks = 3};

QString headlineOf(const QString &view, const MadeProgram &program, const QVariantMap &state = {})
{
    return answerOn(view, program.record(), state).main().caption().headline;
}

// The first rows, as "name|side|ranks|time" with the time in milliseconds.
QStringList pathOf(const Answer &answer, qsizetype count)
{
    QStringList rows;
    for (const int row : answer.main().orderedRows().mid(0, count)) {
        const auto cell = [&](const char *key) { return answer.main().cell(row, key).value; };
        rows += QString("%1|%2|%3|%4")
                    .arg(cell("name").toString(), cell("side").toString(), cell("ranks").toString(),
                         QString::number(cell("time_s").toDouble() * 1e3, 'f', 1));
    }
    return rows;
}

} // namespace

class TestWhatIf : public QObject
{
    Q_OBJECT

private slots:
    void itOpensOnTheFixOfTheCause()
    {
        const QString headline = headlineOf("whatif", loaderBound);
        VERIFY_CONTAINS(headline, "With a loader that keeps up, a step would take about 2.0");
        VERIFY_CONTAINS(headline, "now 60% data loading and 40% GPU work.");
        VERIFY_CONTAINS(headlineOf("whatif", lateOnHost), "With no straggler");
    }

    void thePathCrossesRanks()
    {
        const Answer answer = answerOn("whatif", lateOnHost.record());
        QCOMPARE(pathOf(answer, 2), QStringList({"gemm|gpu|1|4.0", "augment|host|0–1|3.0"}));
        QCOMPARE(pathOf(answerOn("whatif", loaderBound.record(), {{"path_by", "range"}}), 2),
                 QStringList({"load_data|data-loading||3.0", "(outside ranges)|gpu||2.0"}));
    }

    void ranksBlamesTheHostForAGpuThatStartedLate()
    {
        VERIFY_CONTAINS(headlineOf("ranks", lateOnHost),
                        "on its host, most of all in augment, which holds it up for 2.000 ms");
        MadeProgram slowGpu = lateOnHost;
        std::swap(slowGpu.step[0].slowRank, slowGpu.step[1].slowRank);
        VERIFY_CONTAINS(headlineOf("ranks", slowGpu), "its GPU was still busy");
    }

    void whatTheTraceCannotSupportIsRefused()
    {
        for (const char *assumption : {"no-straggler", "overlap"}) {
            const Answer answer =
                answerOn("whatif", loaderBound.record(), {{"assume", QStringList{assumption}}});
            VERIFY_CONTAINS(answer.main().caption().headline, "There is no prediction: ");
            QVERIFY(toJson(answer.main().toRecord()).contains("\"predicted_step_time_s\": null"));
        }
        VERIFY_CONTAINS(headlineOf("whatif", loaderBound, {{"remove", QStringList{"softmax"}}}),
                        "no kernel, category, layer, range or function matches “softmax”");
    }

    void theChartSaysWhereSpeedStopsPaying()
    {
        const MadeProgram program{
            {{Action::Launch, "gemm", 8000}, {Action::Host, "log", 2000}, {Action::StreamSync}}};
        const ChartSpec chart = answerOn("whatif", program.record(), {{"chart", "factor"}}).chart();
        VERIFY_CONTAINS(chart.caption.headline, "“gemm” faster saves up to about 6");
        VERIFY_CONTAINS(chart.caption.headline, "stops paying at 4×");
    }

    void theTimelineMarksOnlyThePath()
    {
        const MadeProgram program{
            {{Action::Launch, "gemm", 8000}, {Action::Host, "log", 2000}, {Action::StreamSync}}};
        const ChartTimeline scene =
            answerOn("timeline", program.record(3), {{"critical_path", true}}).chart().timeline;
        QCOMPARE(scene.criticalSpans.size(), scene.events->lanes.size());
        QMap<Lane::Kind, qint64> markedNs;
        for (size_t lane = 0; lane < scene.criticalSpans.size(); ++lane) {
            for (const TimeSpan span : scene.criticalSpans[lane])
                markedNs[scene.events->lanes[lane].kind] += span.lengthNs();
        }
        QCOMPARE(markedNs[Lane::Kind::Stream] / 100'000, 2 * 80);
        QCOMPARE(markedNs[Lane::Kind::Thread] / 100'000, 0);
    }

    void aFactorMayHaveItsSign()
    {
        QCOMPARE(NamedSpeedup::parse(" a=b = 2.5X").value().spelling(), "a=b=2.5");
        for (const char *spelling : {"gemm", "=2", "gemm=0", "gemm=nan", "gemm=fast"})
            QVERIFY2(!NamedSpeedup::parse(spelling), spelling);
    }

    void theCommandCombinesItsFlags()
    {
        const QString trace = fixturePath("pytorch/input-bound.json");
        const auto predictedWith = [&](const QStringList &flags) {
            return runProgram(QStringList{"whatif", trace, "--json"} + flags)
                .json()["predicted_step_time_s"]
                .toDouble();
        };
        const double loaderS = predictedWith({"--assume", "fast-loader"});
        QVERIFY(loaderS > 0);
        QVERIFY(
            predictedWith({"--assume", "fast-loader", "--faster", "aten=2", "--faster", "aten=2"})
            < predictedWith({"--assume", "fast-loader", "--faster", "aten=2"}));
        for (const QStringList &flags : {QStringList{"--assume", "magic"},
                                         {"--faster", "gemm"},
                                         {"--remove", "nothing-of-this-name"}})
            QCOMPARE(runProgram(QStringList{"whatif", trace} + flags).status, 2);
    }
};

QTEST_GUILESS_MAIN(TestWhatIf)
#include "tst_whatif.moc"
