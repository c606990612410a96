#include "compare/comparemodel.h"
#include "compare/standingsmodel.h"
#include "estimate/estimatemodel.h"
#include "layers/layermodel.h"
#include "problemsmodel.h"
#include "runsmodel.h"
#include "savefile.h"
#include "scaling/scalingmodel.h"
#include "scaling/superlinearmodel.h"
#include "selection.h"
#include "summarymodel.h"
#include "tablewriter.h"
#include "testing.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>

using namespace Layerscope;
using namespace Layerscope::Testing;

namespace {

const QString network = "deeppool/three-batches.txt";
const QString tuningLog = "autotvm/three-devices.log";

QStringList columnTexts(const TableModel &model, const QString &key)
{
    QStringList texts;
    for (int row = 0; row < model.rowCount(); ++row)
        texts += model.index(row, model.columnOf(key)).data().toString();
    return texts;
}

void sortEveryWay(TableModel &model)
{
    for (int column = -1; column < model.columnCount(); ++column)
        model.sort(column, column % 2 == 0 ? Qt::AscendingOrder : Qt::DescendingOrder);
}

} // namespace

class TestItems : public QObject
{
    Q_OBJECT

private slots:
    void layerModelInEveryGrouping()
    {
        const RunViews runs = fixtureRuns({network}).first(1);
        for (const auto &[groupBy, rows] : {std::pair(GroupBy::None, 4),
                                            {GroupBy::Type, 2},
                                            {GroupBy::Workload, 3},
                                            {GroupBy::Module, 1}}) {
            LayerModel model(listLayers(runs, groupBy));
            const QAbstractItemModelTester tester(&model);
            sortEveryWay(model);
            QCOMPARE(model.rowCount(), rows);
            double sum = 0;
            for (const int row : model.orderedRows())
                sum += model.cell(row, "time_s").value.toDouble();
            VERIFY_NEAR(sum, 0.006);
        }
    }

    void otherModels()
    {
        const RunViews runs = fixtureRuns({network, tuningLog});
        ScalingModel scaling(scalingOf(runs, 0.005));
        SuperlinearModel superlinear(findSeries(runs));
        CompareModel compare(compareRuns(runs.sliced(3)));
        StandingsModel standings(compare.comparison(), {});
        EstimateModel estimated(estimate(runs[2], runs.sliced(3)), {},
                                EstimateModel::Rows::Uncovered);
        EstimateTotalsModel estimateTotals(estimated.estimate(), {}, {});
        SummaryModel summary(runs[0].profile, runs.first(3));
        ProblemsModel problems(load("/no/such/file").profile->diagnostics);
        const QList<TableModel *> models = {&scaling, &superlinear, &compare,   &standings,
                                            &summary, &problems,    &estimated, &estimateTotals};
        for (TableModel *model : models)
            new QAbstractItemModelTester(model, model);

        QCOMPARE(columnTexts(scaling, "within_budget"), QStringList({"yes", "yes", "no"}));
        QCOMPARE(columnTexts(superlinear, "name"), QStringList{"conv2d_1"});
        QCOMPARE(columnTexts(compare, "time_s:narrow"), QStringList({"10.00 ms", "", ""}));
        QCOMPARE(columnTexts(standings, "geomean_ratio"),
                 QStringList({"1.000×", "2.000×", "10.00×"}));
        QCOMPARE(columnTexts(summary, "time_s"), QStringList({"6.000 ms", "4.000 ms", "3.000 ms"}));
        QCOMPARE(columnTexts(problems, "severity"), QStringList{"Not opened"});
        QCOMPARE(columnTexts(estimated, "name"), QStringList{"max_pool2d 8×10×10, 2×2, stride 2"});
        QCOMPARE(columnTexts(estimateTotals, "layers_covered"), QStringList({"3", "3", "1"}));
        for (TableModel *model : models)
            sortEveryWay(*model);
    }

    void sortingIsNaturalAndPutsUnknownLast()
    {
        LayerModel model(listLayers(sheetRuns("name,ms\nc10,2\nC9,\nc1,3\n")));
        const QPersistentModelIndex kept = model.index(0, 0);
        model.sort(model.columnOf("name"));
        QCOMPARE(columnTexts(model, "name"), QStringList({"c1", "C9", "c10"}));
        QCOMPARE(kept.row(), 2);
        model.sort(model.columnOf("time_s"), Qt::AscendingOrder);
        QCOMPARE(columnTexts(model, "name"), QStringList({"c10", "c1", "C9"}));
        model.sort(model.columnOf("time_s"), Qt::DescendingOrder);
        QCOMPARE(columnTexts(model, "name"), QStringList({"c1", "c10", "C9"}));
    }

    void manyRowsAreSortedFilteredAndGrouped()
    {
        constexpr int rows = 40'000;
        QByteArray csv = "name,type,time_s\n";
        for (int line = 0; line < rows; ++line) {
            const int rank = line * 7919 % rows; // A prime, so each rank occurs once.
            // The first time is far off, so that the others differ only in their lowest bits.
            const double timeS = rank == 0 ? 1e-9 : 1 + rank * 1e-12;
            csv += (rank % 2 == 0 ? "Épais/encoder/" : "épais/Encoder/") + QByteArray::number(rank)
                   + (rank % 4 == 0 ? ",conv," : ",relu,") + QByteArray::number(timeS, 'g', 17)
                   + '\n';
        }
        const RunViews runs = sheetRuns(csv);
        const auto ranks = [](const TableModel &model, const QModelIndex &parent = {}) {
            QList<int> found;
            for (int row = 0; row < model.rowCount(parent); ++row)
                found += model.index(row, 0, parent).data().toString().section(u'/', -1).toInt();
            return found;
        };
        const auto countUp = [](int step) {
            QList<int> numbers;
            for (int rank = 0; rank < rows; rank += step)
                numbers += rank;
            return numbers;
        };

        LayerModel model(listLayers(runs));
        for (const char *key : {"name", "time_s"}) {
            model.sort(model.columnOf(key), Qt::DescendingOrder);
            QList<int> descending = ranks(model);
            std::ranges::reverse(descending);
            QCOMPARE(descending, countUp(1));
            model.sort(model.columnOf(key), Qt::AscendingOrder);
            QCOMPARE(ranks(model), countUp(1));
        }
        LayerModel filtered(listLayers(runs, GroupBy::None, TextFilter("ÉPAIS CONV")));
        filtered.sort(filtered.columnOf("time_s"));
        QCOMPARE(ranks(filtered), countUp(4));
        QList<int> slowestFirst = ranks(LayerModel(
            listLayers(runs, GroupBy::None, TextFilter("conv")), LayerModel::Order::LargestFirst));
        std::ranges::reverse(slowestFirst);
        QCOMPARE(slowestFirst, countUp(4));
        LayerModel grouped(listLayers(runs, GroupBy::Type));
        grouped.sort(grouped.columnOf("time_s"));
        QCOMPARE(columnTexts(grouped, "count"), QStringList({"10,000", "30,000"}));
        QCOMPARE(ranks(grouped, grouped.index(0, 0)), countUp(4));
        QCOMPARE(totalOf(runs.first()).layers, rows);
    }

    void largeTiesAreSortedToo()
    {
        constexpr int rows = 120'000;
        QByteArray csv = "name,time_s\n";
        for (int row = 0; row < rows; ++row)
            csv += QByteArray(9, "cab"[row % 3]) + QByteArray::number(rows - row) + ",1\n";
        LayerModel model(listLayers(sheetRuns(csv)));
        model.sort(model.columnOf("name"));
        const auto nameAt = [&](int position) {
            return model.index(position, 0).data().toString();
        };
        QCOMPARE(nameAt(0), "aaaaaaaaa2");
        QCOMPARE(nameAt(39'999), "aaaaaaaaa119999");
        QCOMPARE(nameAt(40'000), "bbbbbbbbb1");
        QCOMPARE(nameAt(rows - 1), "ccccccccc120000");
    }

    void groupsOfManyRowsAreWhole()
    {
        QByteArray csv = "name,type,module,time_s\n";
        for (int row = 0; row < 50'000; ++row)
            csv += row < 20'000   ? "a,relu,net/b,1\n"
                   : row < 49'999 ? "b,relu,net/a,2\n"
                                  : "c,add,net,4\n";
        const RunView run = sheetRuns(csv).first();
        const std::vector<Group> modules = groupLayers(run, allLayers(run), GroupBy::Module);
        QCOMPARE(modules.size(), 3);
        QCOMPARE(modules[0].layers, QList{49'999});
        QCOMPARE(modules[0].inclusive.timeS, 20'000 + 2 * 29'999 + 4);
        QCOMPARE(modules[1].name, "net/b");
        QCOMPARE(modules[2].layers, allLayers(run).sliced(20'000, 29'999));
    }

    void aTinyShareIsNotCalledNothing()
    {
        QCOMPARE(formatShare(0.0004), "under 0.1%");
        QCOMPARE(formatShare(0.0006), "0.1%");
        QCOMPARE(formatShare(0), "0.0%");
    }

    void headlineSaysThatALayerHasNoName()
    {
        const LayerModel model(listLayers(sheetRuns("name,type,time_s\n,conv,3\nb,relu,1\n")));
        QVERIFY(model.caption().headline.startsWith("(no name) takes the most time: 3.000 s"));
    }

    void filterFindsALayerOfMixedPhase()
    {
        const RunViews runs = sheetRuns("name,phase,time_s\na,forward,1\nb,mixed,2\n");
        QCOMPARE(matchingLayers(runs.first(), TextFilter("mixed")), QList{1});
    }

    void filterKeepsSharesOfTheWholeRun()
    {
        LayerModel model(
            listLayers(fixtureRuns({network}).first(1), GroupBy::Type, TextFilter("CONV 1x1")));
        QCOMPARE(columnTexts(model, "count"), QStringList{"2"});
        QCOMPARE(columnTexts(model, "share"), QStringList{"50.0%"});
    }

    void groupStandsForAllItsLayers()
    {
        const RunViews runs = fixtureRuns({network, tuningLog});
        LayerModel model(listLayers(runs.first(1), GroupBy::Workload));
        QCOMPARE(model.rowsOf(runs[0], {1, 2}), QList{1});
        QCOMPARE(model.layersOf(1).layers, QList({1, 2}));
        QVERIFY(model.indexOfRow(model.rowsOf(runs[0], {2}).first()).parent().isValid());
    }

    void textStaysText()
    {
        LayerModel model(listLayers(sheetRuns("name,ms\n=SUM(A1)<b>\x1b[31m,1\n")));
        VERIFY_CONTAINS(model.index(0, 0).data(Qt::ToolTipRole).toString(), "&lt;b&gt;");
        QVERIFY(!toText(model, {0}).contains(u'\x1b'));
        QVERIFY(toCsv(model, {0}).startsWith("name\n'=SUM"));
        VERIFY_CONTAINS(toTabbedText(model, {0}, {0}), "\n'=SUM");
    }

    void runsModelFollowsTheWorkspace()
    {
        Workspace workspace;
        RunsModel model(&workspace);
        const QAbstractItemModelTester tester(&model);
        workspace.add(loadFixture(network));
        workspace.add(loadFixture(tuningLog));
        const QModelIndex file = model.index(1, 0);
        workspace.setTicked(model.runsAt(model.index(0, 0, file)), false);
        QCOMPARE(model.index(0, 0, file).data(RunsModel::IsInUseRole), false);
        QCOMPARE(file.data(RunsModel::IsInUseRole), true);
        workspace.close(model.runsAt(model.index(0, 0)));
        QCOMPARE(model.rowCount(), 1);
    }

    void correctionsSurviveReadingAgain()
    {
        Workspace workspace;
        workspace.add(loadFixture(tuningLog));
        const RunId slow = workspace.runs()[1].id;
        workspace.setCondition({slow}, Condition::Device, "Board");
        workspace.setBaseline(slow);
        workspace.add(loadFixture(tuningLog));
        QCOMPARE(workspace.runs().size(), 3);
        QCOMPARE(workspace.runs()[1].label, "Board");
        QCOMPARE(workspace.baseline(), slow);

        workspace.add(load(fixturePath(tuningLog), {.format = "deeppool"}).profile);
        QCOMPARE(workspace.runs().size(), 3);
        workspace.setCondition({slow}, Condition::Device, {});
        QCOMPARE(workspace.runs()[1].label, "slow");
    }

    void everyRunHasAStyleOfItsOwnAndKeepsIt()
    {
        Workspace workspace;
        const auto styles = [&] {
            QList<int> all;
            for (const RunView &run : workspace.runs())
                all += run.style;
            return all;
        };
        workspace.add(loadFixture(network));
        workspace.add(loadFixture(tuningLog));
        QCOMPARE(styles(), QList({0, 10, 11, 1, 2, 3}));

        const RunViews runs = workspace.runs();
        const SavedWorkspace before = workspace.saved();
        const RunViews closed = runs.first(4);
        workspace.close({runs[0].id, runs[1].id, runs[2].id, runs[3].id});
        workspace.add(loadFixture(tuningLog));
        QCOMPARE(styles(), QList({2, 3}));
        workspace.reopen(closed, before);
        QCOMPARE(styles(), QList({0, 10, 11, 1, 2, 3}));
        QVERIFY(std::ranges::equal(workspace.runs(), runs, {}, &RunView::id, &RunView::id));
    }

    void selectionCarriesOverAndSignalsOnlyChanges()
    {
        Workspace workspace;
        Selection selection(&workspace);
        workspace.add(loadFixture(network));
        workspace.add(loadFixture(tuningLog));
        const RunViews runs = workspace.runs();
        selection.select({runs[0].id, {2}});
        const QSignalSpy changes(&selection, &Selection::changed);
        selection.select({runs[0].id, {2, 2}});
        QCOMPARE(changes.size(), 0);
        selection.setRun(runs[2].id);
        QCOMPARE(selection.layers(), QList{2});
        selection.setRun(runs[3].id);
        QCOMPARE(selection.layers(), QList{1});
        workspace.closeAll();
        QVERIFY(!selection.run());
    }

    void savingNeverReplacesAnInput()
    {
        const QString path = writeScratch("input.csv", "kept");
        VERIFY_CONTAINS(saveFile(scratchPath("./input.csv"), "new", {path}).value_or(""),
                        "files that are open");
        QCOMPARE(readFile(path), "kept");
        VERIFY_CONTAINS(saveFile(scratchPath("no/folder.csv"), "new", {}).value_or(""),
                        "folder.csv: cannot write");
        QVERIFY(!saveFile(path, "new", {}));
        QCOMPARE(readFile(path), "new");
    }
};

QTEST_GUILESS_MAIN(TestItems)
#include "tst_items.moc"
