#include "servedmodel.h"
#include "serving.h"
#include "servingmarks.h"
#include "testing.h"
#include "traces.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

RunViews served(const ServedModel &model)
{
    return runsWithPeaks(loadText(model.trace()).profile);
}

QJsonObject jsonOf(const QString &view, const RunViews &runs, const QVariantMap &state = {})
{
    return QJsonDocument::fromJson(toJson(answerOn(view, runs, state).main().toRecord())).object();
}

// A step takes 420 µs, and 10 more for each request.
ServedModel growingBatches()
{
    ServedModel model;
    for (const int requests : {2, 4, 8, 16}) {
        for (int step = 0; step < 4; ++step)
            model.replay(
                QString("step[DECODE bs=%1 g_sq=%1 g_sk=%2]").arg(requests).arg(100 * requests),
                420 + 10 * requests);
    }
    return model;
}

// A token is looked up, multiplied and attends, and the host waits for the next.
QByteArrayList generateLoop(int tokens)
{
    QByteArrayList events;
    double now = 1000;
    int correlation = 0;
    for (int token = 0; token < tokens; ++token) {
        const QList<std::pair<QString, QString>> operations = {
            {"aten::embedding", "indexSelectSmallIndex"},
            {"aten::mm", token == 0 ? "ampere_sgemm_128x64_tn" : "gemv2T_kernel"},
            {"aten::softmax", "softmax_warp_forward"},
            {"aten::argmax", "reduce_kernel"}};
        for (const auto &[name, kernel] : operations) {
            const double length = kernel.contains(u"gem") ? (token == 0 ? 400 : 100) : 20;
            events += range("cpu_op", name, now, 5);
            events += launched(++correlation, now + 1, kernel, now + 3, length);
            now += length + 5;
        }
        events += range("cuda_runtime", "cudaStreamSynchronize", now, 2);
        now += 10;
    }
    return events;
}

} // namespace

class TestServing : public QObject
{
    Q_OBJECT

private slots:
    void knowsEachEnginesMarks_data()
    {
        // The engine, the kind, requests, tokens and cached tokens.
        QTest::addColumn<QString>("meaning");
        QTest::newRow("execute_new_0_cached_8") << "vLLM decode 8 8 ?";
        QTest::newRow("execute_new_1_cached_8") << "vLLM mixed 9 ? ?";
        QTest::newRow("execute_context_2(6144)_generation_3(3)") << "vLLM mixed 5 6147 ?";
        QTest::newRow("execute_context_1(888_788544)_generation_0(0)") << "vLLM prefill 1 888 ?";
        QTest::newRow(
            "execute_32_context_0(sq0sk0sqsq0sqsk0)_generation_32(sq32sk550sqsq32sqsk550)")
            << "vLLM decode 32 32 550";
        QTest::newRow("step[EXTEND bs=15 toks=15360]") << "SGLang prefill 15 15360 ?";
        QTest::newRow("step[DECODE bs=32]") << "SGLang decode 32 32 ?";
        QTest::newRow("step[MIXED bs=2 c=1 g=1 c_sq=70 g_sq=1 g_sk=9]") << "SGLang mixed 2 71 9";
        QTest::newRow("[Executor] _forward_step: 1 ctx reqs, 0 gen reqs")
            << "TensorRT-LLM prefill 1 ? ?";
        QTest::newRow("[Executor] _forward_step 65: 0 ctx reqs, 4 gen reqs")
            << "TensorRT-LLM decode 4 4 ?";
        QTest::newRow("[Executor] _forward_step 65: 1 ctx reqs, 50 ctx tokens, 4 gen reqs")
            << "TensorRT-LLM mixed 5 54 ?";
        QTest::newRow("execute_model") << "";
    }

    void knowsEachEnginesMarks()
    {
        const auto text = [](std::optional<qint64> count) {
            return count ? QString::number(*count) : "?";
        };
        QStringList words;
        if (const auto mark = servingMarkOf(QTest::currentDataTag()))
            words = {mark->engine, stepKindKey(mark->kind), text(mark->load.requests),
                     text(mark->load.tokens), text(mark->load.cachedTokens)};
        QTEST(words.join(u' '), "meaning");
    }

    void aSpeculativeIterationCountsOnce()
    {
        ServedModel model;
        for (int step = 0; step < 5; ++step) {
            model.replay("step[DRAFT bs=4]").replay("step[TARGET_VERIFY bs=4 g_sq=16]");
            model.replay("step[DRAFT_EXTEND_V2 bs=4]");
        }
        const RunView run = served(model).first();
        const Serving serving = servingOf(run);
        QCOMPARE(serving.phases.size(), 1);
        QCOMPARE(serving.phases.front().recorded, 5);
        VERIFY_NEAR(serving.phases.front().medianS, 1500e-6);
        VERIFY_CONTAINS(describeServing(serving, run), "at most 10,667 tokens a second");
    }

    void saysWhyDecodingIsSlow()
    {
        const RunViews runs = served(ServedModel().capture(8).decode(6, 8));
        const Serving serving = servingOf(runs.first());
        VERIFY_NEAR(serving.phases.at(0).tokensPerS(), 8 / 500e-6);
        QMap<QString, double> timesS;
        for (const DecodeCost &cost : serving.costs)
            timesS[cost.key] = cost.timeS;
        VERIFY_NEAR(timesS["weights"], 4 * 70e-6);
        VERIFY_NEAR(timesS["cache"], 4 * 15e-6);
        VERIFY_NEAR(timesS["other"], 4 * 15e-6);
        VERIFY_NEAR(timesS["host"] + timesS["gaps"], 100e-6);
        // Weights, inputs and outputs of a block's three products, in two bytes each. That is 363
        // GB/s, and the A100 has 1,555.
        constexpr double outputs = 3072 + 1024 + 8192;
        VERIFY_NEAR(serving.costs.at(0).bytesPerS,
                    2 * (1024 * outputs + 3 * 8 * 1024 + 8 * outputs) / 70e-6);
        VERIFY_CONTAINS(
            answerOn("serving", runs).main().caption().headline,
            "56.0% of that goes to products with the weights, at 23.3% of the GPU’s bandwidth");
        VERIFY_CONTAINS(answerOn("overview", runs).main().caption().headline, "decode step");
    }

    void anIdleGpusWorkIsToldToo()
    {
        const RunView run = served(ServedModel().decode(6, 8, 2000)).first();
        VERIFY_CONTAINS(describeServing(servingOf(run), run),
                        "The GPU works for 400.0 µs, and 70.0% of that goes to products");
    }

    void foldsTheBlock()
    {
        const QJsonObject json = jsonOf("serving", served(ServedModel(6).decode(5, 8, 700)));
        QCOMPARE(json["blocks"].toInt(), 6);
        QStringList parts;
        for (const QJsonValue kernel : json["block"].toArray())
            parts += kernel["part"].toString();
        QCOMPARE(parts.join(u' '),
                 "normalization attention attention attention normalization mlp mlp");
        VERIFY_NEAR(json["block"][5]["time_s"].toDouble(), 6 * 40e-6);
    }

    void fitsTheStepToTokensAndCache()
    {
        const ServingPhase decode = servingOf(served(growingBatches()).first()).phases.at(0);
        VERIFY_NEAR(decode.byTokens.value_or(Fit()).fixedS, 420e-6);
        VERIFY_NEAR(decode.byTokens.value_or(Fit()).perSampleS, 10e-6);
        VERIFY_NEAR(decode.byCache.value_or(Fit()).perSampleS, 0.1e-6);
        VERIFY_NEAR(decode.tailS, 580e-6);
        QVERIFY(!servingOf(served(ServedModel().decode(6, 8)).first()).phases.at(0).byTokens);
    }

    void oneTraceIsASeriesOfBatches()
    {
        const QString path = writeScratch("batches.json", growingBatches().trace());
        const ProgramResult result = runProgram({"scaling", path, "--budget", "0.51ms"});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.out, "Batch 8 is best under 510 µs: 500.0 µs a step");
    }

    void prefillsStallOnlyRequestsThatWait()
    {
        ServedModel model;
        model.runEagerly("execute_context_4(400)_generation_0(0)", 400, 900).decode(3, 4);
        model.runEagerly("execute_context_1(100)_generation_0(0)", 100, 800).decode(3, 5);
        model.runEagerly("execute_context_1(100)_generation_5(5)", 105, 700).decode(3, 6);
        const PrefillStalls stalls =
            servingOf(served(model).first()).stalls.value_or(PrefillStalls());
        QCOMPARE(stalls.count, 2);
        VERIFY_NEAR(stalls.longestS, 800e-6);
        VERIFY_NEAR(stalls.timeS, 800e-6 + 200e-6);
    }

    void layersSwitchPhase()
    {
        ServedModel model;
        model.capture(8).decode(3, 8).runEagerly("execute_context_1(100)_generation_0(0)", 100);
        const RunViews runs = served(model.decode(3, 8));
        const auto flopsOf = [&](const QString &phase) {
            const QVariantMap state = {{"phase", phase}, {"group_by", "none"}, {"filter", "Out_0"}};
            return jsonOf("layers", runs, state)["layers"][0]["flops"].toDouble();
        };
        VERIFY_NEAR(flopsOf("auto"), 2.0 * 8 * 1024 * 1024);
        VERIFY_NEAR(flopsOf("prefill"), 2.0 * 100 * 1024 * 1024);
        const QString path = writeScratch("phases.json", model.trace());
        VERIFY_CONTAINS(runProgram({"layers", path, "--phase", "mixed"}).err,
                        "there are no mixed steps");
    }

    // Without its pauses, the host would be more launches ahead than the queue holds.
    void aLongRecordingGainsAsAShortOneDoes()
    {
        for (const int rounds : {3, 120}) {
            ServedModel model(12);
            for (int round = 0; round < rounds; ++round)
                model.replay("execute_context_1(100)_generation_0(0)", 1400).decode(9, 8, 1400);
            const QJsonValue fix = jsonOf("overview", served(model))["fixes"][0];
            QCOMPARE(fix["fix"].toString(), "host-code");
            VERIFY_NEAR(fix["predicted_step_time_s"].toDouble(), 1200e-6);
        }
    }

    void aPlainLoopHasPhases()
    {
        const Serving serving = servingOf(runsOf({loadEvents(generateLoop(9)).profile}).first());
        QCOMPARE(serving.phases.size(), 2);
        QCOMPARE(serving.phases.front().recorded, 1);
        QCOMPARE(serving.phases.back().recorded, 8);
        VERIFY_NEAR(serving.phases.back().medianS, 190e-6);
        QVERIFY(!servesText(fixtureRuns({"pytorch/gpu-training.json"}).first()));
    }
};

QTEST_GUILESS_MAIN(TestServing)
#include "tst_serving.moc"
