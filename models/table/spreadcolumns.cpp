#include "spreadcolumns.h"

#include "benchmarks.h"
#include "tr.h"

namespace Layerscope {

QList<Column> spreadColumns(const std::function<RunView(int row)> &runOf)
{
    QList<Column> columns = {
        {"spread_s", Tr::tr("Spread"), Unit::Seconds,
         Tr::tr("The standard deviation of the whole time, where the file measured it"),
         [=](int row) {
             const RunView run = runOf(row);
             return isBenchmark(run) ? run.layers().front().spreadS : std::nullopt;
         }}};
    for (const int percent : usualPercentiles) {
        columns += Column{percentileKey(percent),
                          Tr::tr("p%1").arg(percent),
                          Unit::Seconds,
                          Tr::tr("%1% of the iterations took no longer").arg(percent),
                          [=](int row) { return runOf(row).run->percentileS(percent); },
                          shownIf(percent == 50 || percent == 99)};
    }
    return addedLater(columns);
}

} // namespace Layerscope
