#include "testwinners.h"

#include "benchmarks.h"
#include "notices.h"
#include "tr.h"

namespace Layerscope {
namespace {

double timeOf(const RunView &benchmark)
{
    return *benchmark.layers().front().timeS;
}

} // namespace

double TestWinner::lead() const
{
    return timeOf(next) / timeOf(fastest);
}

std::vector<TestWinner> testWinners(const RunViews &runs)
{
    QMap<std::tuple<QString, QString, qint64>, RunViews> tests;
    for (const RunView &run : runs) {
        if (isBenchmark(run) && timeOf(run) > 0)
            tests[{modelKey(run), run.layers().front().name, run.conditions.batch().value_or(0)}] +=
                run;
    }
    std::vector<TestWinner> winners;
    for (RunViews &rivals : tests) {
        if (rivals.size() < 2 || !areComparable(rivals))
            continue;
        std::ranges::stable_sort(rivals, {}, timeOf);
        const QStringList labels = shortLabels(rivals);
        winners.push_back({rivals[0], rivals[1], labels[0], labels[1], rivals.size()});
    }
    return winners;
}

QString describeOtherPhase(const RunViews &runs, const RunViews &compared)
{
    const RunView &shown = compared.first();
    RunViews candidates = runs;
    candidates.removeIf([&](const RunView &run) {
        const auto isItsMachine = [&](const RunView &one) {
            return one.deviceLabel() == run.deviceLabel();
        };
        return !isBenchmark(run) || !isBenchmark(shown) || modelKey(run) != modelKey(shown)
               || run.layers().front().type == shown.layers().front().type
               || std::ranges::none_of(compared, isItsMachine);
    });
    // One that lacks some of the rivals would seem to have beaten them.
    const std::vector<TestWinner> winners = testWinners(candidates);
    const auto other = std::ranges::find(winners, compared.size(), &TestWinner::rivals);
    if (other == winners.end())
        return {};
    return Tr::tr("On %1, %2 is %3 as fast as %4.")
        .arg(other->fastest.layers().front().name, other->fastestLabel, formatFactor(other->lead()),
             other->nextLabel);
}

std::shared_ptr<ColumnsModel> testWinnersTable(const std::vector<TestWinner> &winners)
{
    const SharedRows rows(winners);
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        .caption = {.headline = Tr::tr("Each test has its own winner.")},
        .key = "tests",
        .columns = {{"test", Tr::tr("Test"), Unit::None, Tr::tr("The model, and its test or batch"),
                     rows.cells([](const TestWinner &test) { return describeTest(test.fastest); })},
                    {"winner", Tr::tr("Fastest"), Unit::None, Tr::tr("The run with the least time"),
                     rows.cells(&TestWinner::fastestLabel)},
                    {"items_per_s", Tr::tr("Throughput"), Unit::SamplesPerSecond,
                     Tr::tr("Its samples or tokens a second"),
                     rows.cells(
                         [](const TestWinner &test) { return itemsPerSecond(test.fastest); })},
                    {"runner_up", Tr::tr("Next"), Unit::None, Tr::tr("The second fastest"),
                     rows.cells(&TestWinner::nextLabel)},
                    {"lead", Tr::tr("Lead"), Unit::Ratio,
                     Tr::tr("Its time over that of the fastest"), rows.cells(&TestWinner::lead)}},
        .rows = rows.size(),
        .layersOf = [=](int row) { return LayerSet{rows(row).fastest.id}; }});
}

} // namespace Layerscope
