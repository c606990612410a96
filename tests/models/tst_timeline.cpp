#include "eventinspection.h"
#include "eventsearch.h"
#include "kernelgroups.h"
#include "testing.h"
#include "timelinesummary.h"
#include "tracepipeline.h"
#include "traces.h"

#include <QRandomGenerator>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

struct Work
{
    TimeSpan span;
    int kind = 0; // Compute, communication, copy.
    int stream = 0;
    qint64 launchNs = 0; // Negative for none.
};

constexpr int horizonNs = 400;

std::vector<Work> randomWork(QRandomGenerator &random)
{
    std::vector<Work> all(random.bounded(1, 40));
    for (Work &work : all) {
        const int startNs = random.bounded(horizonNs - 30);
        // With more than two on a stream, some would be taken for impossible.
        work = {{startNs, startNs + random.bounded(30)},
                random.bounded(3),
                int(&work - all.data()) / 2,
                startNs - random.bounded(40)};
    }
    return all;
}

Run runWith(const std::vector<Work> &all)
{
    TraceBuilder builder;
    builder.addLabel({"compute", EventKind::Kernel});
    builder.addLabel({"nccl", EventKind::Kernel, KernelCategory::Communication});
    builder.addLabel({"copy", EventKind::Copy});
    const quint32 launch = builder.addLabel(labelOfApiCall("launch"));
    const quint32 step = builder.addLabel(labelOfStep("step"));
    const LaneId thread = builder.addThread("thread");
    quint32 correlation = 0;
    for (const Work &work : all) {
        builder.add(builder.stream("0", QString::number(work.stream)), work.kind, work.span,
                    {++correlation});
        if (work.launchNs >= 0)
            builder.add(thread, launch, {work.launchNs, work.launchNs + 3}, {correlation});
    }
    for (int startNs = 0; startNs < horizonNs; startNs += 100)
        builder.add(thread, step, {startNs, startNs + 100});
    return analyseTrace(std::move(builder));
}

// Nanosecond by nanosecond: compute, communication, copies, idle, and of that waiting for the host.
std::array<int, 5> countedOut(const std::vector<Work> &all)
{
    std::array<int, 5> counts{};
    std::optional<int> busyUntil;
    for (int now = 0; now < horizonNs; ++now) {
        int owner = 3;
        std::optional<qint64> firstLaunch;
        for (const Work &work : all) {
            if (work.span.startNs > now || now >= work.span.endNs)
                continue;
            owner = std::min(owner, work.kind);
            if (work.launchNs >= 0)
                firstLaunch = std::min(work.launchNs, firstLaunch.value_or(work.launchNs));
        }
        if (owner == 3)
            continue;
        ++counts[owner];
        const int gap = now - busyUntil.value_or(now);
        counts[3] += gap;
        counts[4] += firstLaunch > busyUntil ? gap : 0;
        busyUntil = now + 1;
    }
    return counts;
}

int wholeNs(double seconds)
{
    return qRound(seconds * 1e9);
}

} // namespace

class TestTimeline : public QObject
{
    Q_OBJECT

private slots:
    void partsAddUpInAnyOrder()
    {
        QRandomGenerator random(1);
        for (int round = 0; round < 500; ++round) {
            std::vector<Work> work = randomWork(random);
            const auto expected = countedOut(work);
            for (int order = 0; order < 3; ++order) {
                std::ranges::shuffle(work, random);
                const Run run = runWith(work);
                const auto &[name, span, split] = run.timelineSummary->gpus.at(0);
                const std::array found = {
                    wholeNs(split.computeS), wholeNs(split.communicationS), wholeNs(split.copyS),
                    wholeNs(split.idleS()),
                    wholeNs(split.sum(IdleCause::DataLoading, IdleCause::AfterLaunch))};
                QCOMPARE(found, expected);
                QCOMPARE(found[0] + found[1] + found[2] + found[3], span.lengthNs());
                for (const Step &step : run.timelineSummary->steps)
                    QVERIFY(!step.split || wholeNs(step.split->lengthS()) == step.span.lengthNs());
            }
        }
    }

    void everyEventIsInOneRowWithoutOverlap()
    {
        QRandomGenerator random(2);
        for (int round = 0; round < 200; ++round) {
            const Run run = runWith(randomWork(random));
            for (const Lane &lane : run.timeline->lanes) {
                QSet<quint32> seen;
                for (const Lane::Row &row : lane.rows) {
                    qint64 endNs = 0;
                    lane.visit(row, run.timeline->span, -1, [&](const EventBundle &bundle) {
                        QVERIFY(std::exchange(endNs, bundle.span.endNs) <= bundle.span.startNs);
                        seen.insert(bundle.leading);
                    });
                }
                QCOMPARE(seen.size(), std::ssize(lane.events));
            }
        }
    }

    void visitingIsBoundedByTheGrain()
    {
        Lane lane;
        for (qint64 index = 0; index < 100'000; ++index)
            lane.events.push_back({10 * index, index == 777 ? 9 : 4});
        lane.arrangeRows();
        qint64 bundles = 0;
        qint64 events = 0;
        qint64 busyNs = 0;
        bool hasLongest = false;
        lane.visit(lane.rows.at(0), {0, 1'000'000}, 10'000, [&](const EventBundle &bundle) {
            ++bundles;
            events += bundle.count;
            busyNs += bundle.busyNs;
            hasLongest = hasLongest || bundle.leading == 777;
        });
        QVERIFY(bundles <= 100 * qint64(Lane::bundleSize));
        QCOMPARE(events, 100'000);
        QCOMPARE(busyNs, 400'005);
        QVERIFY(hasLongest);
    }

    void aKernelLeadsToItsLaunchLayerAndStack()
    {
        const RunView run = fixtureRuns({"pytorch/input-bound.json"}).first();
        const Timeline &timeline = *run.run->timeline;
        const EventId id = eventAt(timeline, TimeSpan{2'470'000, 2'770'000});
        const TimelineEvent &kernel = timeline.event(id);
        QCOMPARE(run.layers().at(kernel.layer).name, "aten::mm");
        QCOMPARE(timeline.event(kernel.link).startNs, 2'460'000);
        QCOMPARE(timeline.laneOf(kernel.link).name, "main thread");
        QStringList stack;
        for (const Detail &detail :
             inspectEvent(timeline, id) + inspectStacks(timeline, id, false)) {
            if (detail.section == u"Python stack")
                stack += detail.value;
        }
        QCOMPARE(stack, QStringList({"model.py(5): forward", "train.py(10): main"}));

        const auto isSame = [&](const TimelineEvent &event) {
            return event.layer == kernel.layer && timeline.labelOf(event).isGpuWork();
        };
        QCOMPARE(
            timeline.event(nextEvent(timeline, {kernel.span(), id}, Direction::Forward, isSame))
                .startNs,
            3'470'000);
        QCOMPARE(
            timeline.event(nextEvent(timeline, {kernel.span(), id}, Direction::Backward, isSame))
                .startNs,
            1'470'000);
    }

    void totalsARange()
    {
        const RunViews runs = fixtureRuns({"pytorch/input-bound.json"});
        // The recording begins at 1000 µs, so this is from 1600 to 1800.
        const Answer answer =
            answerOn("timeline", runs, {{"start_ms", 0.6}, {"end_ms", 0.8}, {"filter", "sgemm"}});
        QCOMPARE(answer.main().rowCount(), 1);
        VERIFY_NEAR(answer.main().cell(0, "time_s").value.toDouble(), 170e-6);
        VERIFY_CONTAINS(answer.main().caption().headline, "only communicates for 30.00 µs (15.0%)");
        QVERIFY(answerOn("timeline", runs, {{"step", 2}}).chart().timeline.range
                == TimeSpan(2'415'000, 3'415'000));
        QVERIFY(!answerOn("timeline", runs, {{"step", 5}}).applied["step"].objection.isEmpty());
    }

    void anyChromeTraceHasThreadsAndCounters()
    {
        const ProfilePtr profile =
            loadText(R"([{"args": {"bytes": 7}, "ph": "C", "name": "heap", "pid": 1, "ts": 30},
            {"ph": "C", "name": "heap", "pid": 1, "ts": 10, "args": {"bytes": 5}},
            {"ph": "X", "name": "f", "pid": 1, "tid": 2, "ts": 0, "dur": 50},
            {"ph": "X", "name": "f", "pid": 1, "tid": 2, "ts": 10, "dur": 20},
            {"ph": "M", "name": "thread_name", "pid": 1, "tid": 2, "args": {"name": "worker"}}])")
                .profile;
        const std::vector<Lane> &lanes = profile->runs.at(0).timeline->lanes;
        QCOMPARE(lanes.at(0).values, std::vector<double>({5, 7}));
        QCOMPARE(lanes.at(0).events[1].endNs(), 50'000);
        QCOMPARE(lanes.at(1).name, "worker");
        QCOMPARE(lanes.at(1).rows.size(), 2U);
        QVERIFY(!profile->runs[0].stepTimeS);
        const Answer answer = answerOn("timeline", runsOf({profile}));
        VERIFY_NEAR(answer.main().cell(0, "time_s").value.toDouble(), 50e-6);
        VERIFY_NEAR(answer.main().cell(0, "own_time_s").value.toDouble(), 50e-6);
    }

    void asynchronousRangesAreMatchedByTheirIds()
    {
        const QByteArray requests =
            R"({"ph": "b", "cat": "net", "name": "get", "id": "0x1", "pid": 1, "tid": 1, "ts": 0},
            {"ph": "b", "cat": "net", "name": "put", "id": "0x2", "pid": 1, "tid": 1, "ts": 10},
            {"ph": "e", "cat": "net", "id": "0x1", "pid": 1, "tid": 2, "ts": 100},
            {"ph": "e", "cat": "net", "id": "0x2", "pid": 1, "tid": 2, "ts": 400})";
        const RunViews runs =
            runsOf({loadText('[' + requests + R"(, {"ph": "X", "name": "f", "ts": 0, "dur": 5}])")
                        .profile});
        QCOMPARE(runs.first().layers().size(), 1U);
        const Answer answer = answerOn("timeline", runs, {{"filter", "get"}});
        VERIFY_NEAR(answer.main().cell(0, "time_s").value.toDouble(), 100e-6);
        VERIFY_NEAR(loadText('[' + requests + ']').profile->runs.at(0).layers.at(1).timeS, 390e-6);
    }

    void totalsKernels()
    {
        const Answer answer = answerOn("kernels", fixtureRuns({"pytorch/input-bound.json"}));
        const TableModel &model = answer.main();
        QCOMPARE(model.rowCount(), 2);
        QCOMPARE(model.cell(0, "name").text, "sgemm_128");
        QCOMPARE(model.cell(0, "category").value, "matmul");
        QCOMPARE(model.cell(0, "calls").value, 4);
        QCOMPARE(model.cell(0, "launched_by").value, "aten::mm");
        QCOMPARE(model.cell(0, "grid").value, "8×4×1");
        VERIFY_NEAR(model.cell(0, "share").value.toDouble(), 0.6);
        VERIFY_NEAR(model.cell(0, "occupancy").value.toDouble(), 0.5); // One call's 0 is unknown.
        QVERIFY(!model.cell(1, "occupancy").value.isValid());

        const RunViews runs = runsOf(
            {loadEvents(launched(1, 0, "k<int>(int)", 5, 2) + launched(2, 10, "k<int>(int)", 15, 6)
                        + launched(3, 20, "k<char>(char)", 25, 1))
                 .profile});
        const std::vector<KernelGroup> groups = kernelsByName(runs.first());
        VERIFY_NEAR(groups.at(0).total.spreadS(), std::sqrt(8.0) * 1e-6);
        QCOMPARE(groups.at(1).shortName, "k #2");
    }

    void equalTimesHaveNoSpread()
    {
        const RunView run =
            runsOf({loadEvents(stepsOf(QList<double>(30, 333.3), 123.457)).profile}).first();
        QCOMPARE(run.kernels().at(0).spreadS(), 0.0);
        QCOMPARE(run.layers().at(0).spreadS, 0.0);
    }

    void namesAndSortsKernels()
    {
        QCOMPARE(shortKernelName("void at::native::vectorized_elementwise_kernel<4, "
                                 "at::native::BinaryFunctor<float, float, "
                                 "at::native::binary_internal::MulFunctor<float> > >(int)"),
                 "vectorized_elementwise_kernel<MulFunctor>");
        QCOMPARE(shortKernelName(
                     "void cutlass::Kernel2<cutlass_80_gemm_nn>(cutlass_80_gemm_nn::Params)"),
                 "cutlass_80_gemm_nn");
        QCOMPARE(shortKernelName("_ZN7cutlass13device_kernelINS_4gemm13GemmUniversalI?"),
                 "device_kernel<GemmUniversal>");
        QCOMPARE(shortKernelName("Cijk_Alik_Bljk_BBS_BH_Bias_HA_MT64x32x256_MI16x16x1_SN_WG32_8_1"),
                 "Cijk_Alik_Bljk_BBS_MT64x32x256");
        QCOMPARE(shortKernelName("triton_poi_fused_mul_silu_1"), "triton_mul_silu_1");
        QCOMPARE(demangled("_Z5scalePDF16b"), "scale(__bf16*)");
        QCOMPARE(shortKernelName("void internal::gemvx::kernel<int, float>(Params)"),
                 "gemvx::kernel");
        QCOMPARE(shortKernelName("_ZN4vllm8rms_normIfEEvPT_"), "rms_norm");
        QCOMPARE(shortKernelName("odd name<"), "odd name<");
        using enum KernelCategory;
        QCOMPARE(categoryOfKernel(Matmul, "aten::conv2d"), Convolution);
        QCOMPARE(categoryOfKernel(Elementwise, "aten::conv2d"), Elementwise);
        QCOMPARE(categoryOfKernel(Other, "aten::addmm"), Matmul);
        QCOMPARE(categoryOfKernel("routingIndicesKernel<routingRenormalize::Params>"), Indexing);
        QCOMPARE(categoryOfKernel("topkGatingSoftmax<4, 8>"), Indexing);
        QCOMPARE(categoryOfKernel("fused_prenorm_kernel"), Normalization);
    }
};

QTEST_GUILESS_MAIN(TestTimeline)
#include "tst_timeline.moc"
