// What the tables of "nsys stats" and of Nsight Compute hold besides kernels and plain counters.

#include "figures.h"
#include "kerneltotals.h"
#include "testing.h"

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

QByteArray summary(const QByteArray &lastTitles, const QByteArray &rows,
                   const QByteArray &unit = "ns")
{
    return "Time (%),Total Time (" + unit + "),Instances,Avg,Min,Max," + lastTitles + '\n' + rows;
}

// A launch of 1 ms at 1 GHz, with 1,000 additions and these further metrics.
Layer launchWith(const QMap<QByteArray, QByteArray> &metrics)
{
    QByteArray text = "ID,Process ID,Kernel Name,Metric Name,Metric Unit,Metric Value\n"
                      "0,1,k,gpu__time_duration.sum,ms,1\n"
                      "0,1,k,smsp__cycles_elapsed.avg.per_second,Ghz,1\n"
                      "0,1,k,smsp__sass_thread_inst_executed_op_fadd_pred_on.sum,inst,1000\n";
    for (const auto &[name, value] : metrics.asKeyValueRange())
        text += "0,1,k,sm__" + name + ",," + value + '\n';
    return sheetRuns(text).first().layers().front();
}

} // namespace

class TestNsightTables : public QObject
{
    Q_OBJECT

private slots:
    void callsOnTheHostAreNoKernels()
    {
        const RunView run = sheetRuns(summary("Category,Operation",
                                              "70.0,7000,1,1,1,1,CUDA_API,cudaMalloc\n"
                                              "20.0,2000,1,1,1,1,CUDA_KERNEL,gemm\n"
                                              "10.0,1000,1,1,1,1,MEMORY_OPER,[CUDA memset]\n"))
                                .first();
        QCOMPARE(problemsOf(run.profile), "");
        VERIFY_NEAR(run.profile->recorded.kernelTimeS, 2e-6);
        VERIFY_NEAR(totalTime(run), 3e-6);
        VERIFY_CONTAINS(run.run->notes.join(u' '), "do not give the GPU’s own times: 1 row.");
    }

    void reportsOfTheHostAreCounted()
    {
        const QByteArray kernels = summary("Name", "100.0,2000,1,1,1,1,gemm\n");
        for (const QByteArray &other :
             {summary("Source,Name", "100.0,9000,1,1,1,1,MPI,MPI_Send\n"),
              summary("Name", "100.0,9000,1,1,1,1,Parallel\n").replace("Instances", "Count"),
              " ** Some New Summary (new_sum):\n" + summary("Name", "100.0,9000,1,1,1,1,wait\n")}) {
            const RunViews runs = sheetRuns(kernels + other);
            QCOMPARE(runs.size(), 1);
            VERIFY_NEAR(totalTime(runs[0]), 2e-6);
            VERIFY_CONTAINS(runs[0].run->notes.join(u' '),
                            "do not give the GPU’s own times: 1 report.");
            QCOMPARE(loadText(other).outcome, Outcome::Failed);
        }
    }

    void totalOfASpreadsheetIsNoRange()
    {
        const RunView run =
            sheetRuns("Range,Style,Total Proj Time （us）,Range Instances,Avg Range Lvl\n"
                      "total,PushPop,600,1,0\n"
                      "loss,PushPop,200,1,0\n"
                      "Total,,800,2,0\n")
                .first();
        QCOMPARE(problemsOf(run.profile), "");
        QCOMPARE(run.layers().size(), 2);
        VERIFY_NEAR(totalTime(run), 800e-6);
    }

    void outermostRangeMayBeNamedTotal()
    {
        const RunView run = sheetRuns("Name,Projected Start (ns),Projected Duration (ns),Style,Lvl,"
                                      "RangeId,ParentId,RangeStack\n"
                                      "total,1000,600,PushPop,0,1,,:1\n"
                                      "sum,2000,200,PushPop,0,2,,:2\n"
                                      "Total,3000,800,,0,3,,\n")
                                .first();
        QCOMPARE(run.layers().size(), 2);
        VERIFY_NEAR(totalTime(run), 800e-9);
    }

    void otherTablesDoNotContinueOneOfTheGpu()
    {
        const QByteArray kernels = summary("Name", "100.0,2000,1,1,1,1,gemm\n");
        for (const char *other :
             {"Start (ns),Duration (ns),Name,Result,CorrID,Pid,Tid\n1,5,7,0,1,2,3\n",
              "CUDA Memory Operation Statistics (KiB)\nTotal,Operations,Average\n8,2,4\n"}) {
            const LoadResult result = loadText(kernels + other);
            QCOMPARE(problemsOf(result.profile), "");
            QCOMPARE(result.profile->runs.at(0).layers.size(), 1);
        }
    }

    void unitIsReadOrRefused()
    {
        const QByteArray row = "100.0,5,1,1,1,1,gemm\n";
        for (const char *micro : {"us", "\u00b5s", "\u03bcs"})
            VERIFY_NEAR(totalTime(sheetRuns(summary("Name", row, micro)).first()), 5e-6);
        VERIFY_CONTAINS(problemsOf(loadText(summary("Name", row, "?s")).profile),
                        "“?s” is not a known unit");
    }

    void sharesShowMissingRows()
    {
        const QByteArray rows = "66.6,6666,1,1,1,1,a\n32.3,3234,1,1,1,1,b\n";
        VERIFY_CONTAINS(problemsOf(loadText(summary("Name", rows)).profile),
                        "the report lacks rows: those that it has are 98.9%");
        QCOMPARE(loadText(summary("Name", rows + "1.0,100,1,1,1,1,c\n")).outcome,
                 Outcome::Complete);
        // Cut off at whole percents.
        QCOMPARE(loadText(summary("Name", "66.0,6699,1,1,1,1,a\n33.0,3301,1,1,1,1,b\n")).outcome,
                 Outcome::Complete);
    }

    void tensorOperationsCountOnce_data()
    {
        QTest::addColumn<QByteArrayList>("counters");
        QTest::addColumn<double>("flops");
        QTest::addColumn<QString>("type");
        const auto add = [](const char *name, const QByteArrayList &counters, double flops,
                            const char *type) { QTest::newRow(name) << counters << flops << type; };
        // Each counter reads 5,000.
        add("Turing", {"src_fp16_bf16_tf32_dst_fp32.sum"}, 5e3, "float16");
        add("Ampere", {"src_bf16_dst_fp32_sparsity_off.sum", "src_bf16_dst_fp32_sparsity_on.sum"},
            1e4, "bfloat16");
        add("per cycle", {"src_tf32_dst_fp32_sparsity_off.sum.per_cycle_elapsed"}, 5e9, "float32");
        add("sum and per cycle",
            {"src_fp8_sparsity_off.sum", "src_fp8_sparsity_off.sum.per_cycle_elapsed"}, 5e3,
            "float8");
        add("Hopper",
            {"op_hgmma_src_fp16_sparsity_off.sum", "op_hmma_src_fp16_dst_fp32_sparsity_off.sum"},
            1e4, "float16");
        add("Hopper with a total", {"op_hgmma_src_fp16_sparsity_off.sum", "src_fp16.sum"}, 5e3,
            "float16");
        add("Blackwell",
            {"op_utcomma_src_fp4_dst_fp32_sparsity_off.sum", "src_fp4_dst_fp32.sum",
             "src_fp4_dst_fp32_realtime.sum"},
            5e3, "float4");
    }

    void tensorOperationsCountOnce()
    {
        QFETCH(QByteArrayList, counters);
        QFETCH(double, flops);
        QMap<QByteArray, QByteArray> metrics;
        for (const QByteArray &counter : counters)
            metrics["ops_path_tensor_" + counter] = "5000";
        const Layer layer = launchWith(metrics);
        VERIFY_NEAR(layer.measured->flops, flops + 1000);
        QTEST(layer.measured->dataType, "type");
    }

    void busyTensorPipeWithoutCountsLeavesTheFlopsUnknown()
    {
        const QByteArray pipe = "pipe_tensor_cycles_active.avg.pct_of_peak_sustained_active";
        QVERIFY(!launchWith({{pipe, "63"}}).measured);
        VERIFY_NEAR(launchWith({{pipe, "0"}}).measured->flops, 1000);
    }

    void readsSummariesAndPassesOverEmbeddedTables()
    {
        const RunView run = sheetRuns("Process ID,Kernel Name,Invocations,Metric Name,Metric "
                                      "Unit,Minimum,Maximum,Average\n"
                                      "1,k,\"1,200\",Duration,us,9.00,11.00,10.00\n1,k,\"1,200\","
                                      "dram__bytes.sum,byte,1,3,2\n"
                                      "1,m,2,Duration,us,1.00,1.00,1.00\n")
                                .first();
        VERIFY_NEAR(run.layers().at(0).timeS, 12e-3);
        VERIFY_NEAR(run.layers().at(0).measured->bytes, 2400);
        VERIFY_NEAR(run.kernels().at(0).longestS, 11e-6);
        QVERIFY(!run.kernels().at(0).spreadS());
        QCOMPARE(run.profile->recorded.kernels, 1202);

        QCOMPARE(loadText("ID,Process ID,Kernel Name,Metric Name,Metric Unit,Metric "
                          "Value\n0,1,k,Duration,us,10\n"
                          "GPU ID,GPU Name\n0,NVIDIA A10\n")
                     .outcome,
                 Outcome::Complete);
    }
};

QTEST_GUILESS_MAIN(TestNsightTables)
#include "tst_nsighttables.moc"
