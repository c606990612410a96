#include "kerneltable.h"

#include "notices.h"
#include "tr.h"

namespace Layerscope {
namespace {

using Rows = SharedRows<KernelRow>;

QList<Column> callColumns(const Rows &rows)
{
    const auto total = [&](auto get) {
        return rows.cells([=](const KernelRow &row) { return std::invoke(get, row.total); });
    };
    return {{"mean_time_s", Tr::tr("Mean"), Unit::Seconds, Tr::tr("Of one call"),
             total([](const KernelTotal &sum) { return sum.timeS / double(sum.calls); })},
            {"spread_s", Tr::tr("Spread"), Unit::Seconds, Tr::tr("Standard deviation of its calls"),
             total(&KernelTotal::spreadS)},
            {"shortest_s", Tr::tr("Shortest"), Unit::Seconds, Tr::tr("Of its calls"),
             total(&KernelTotal::shortestS), Visibility::Optional},
            {"longest_s", Tr::tr("Longest"), Unit::Seconds, Tr::tr("Of its calls"),
             total(&KernelTotal::longestS), Visibility::Optional}};
}

QList<Column> shapeColumns(const Rows &rows)
{
    const auto shape = [&](auto member) {
        return rows.cells([=](const KernelRow &row) { return row.shape.*member; });
    };
    return {
        {"grid", Tr::tr("Grid"), Unit::None, Tr::tr("That of most of its time"),
         rows.cells([](const KernelRow &row) {
             return Cell(row.shape.grid)
                 .shownAs(row.shapes > 1 ? Tr::tr("%1 (of %2)").arg(row.shape.grid).arg(row.shapes)
                                         : row.shape.grid);
         })},
        {"block", Tr::tr("Block"), Unit::None, Tr::tr("That of most of its time"),
         shape(&LaunchShape::block), Visibility::Optional},
        {"blocks_per_sm", Tr::tr("Blocks per SM"), Unit::Number,
         Tr::tr("With that grid. Under 1, part of the GPU has nothing to do"),
         shape(&LaunchShape::blocksPerSm), Visibility::Optional},
        {"occupancy", Tr::tr("Occupancy"), Unit::Share,
         Tr::tr("The profiler’s estimate, weighted by time"), rows.cells([](const KernelRow &row) {
             return Cell(row.shape.occupancy).marked(Emphasis::Inferred);
         })}};
}

} // namespace

std::shared_ptr<ColumnsModel> kernelTable(const Caption &caption, const Rows &rows, KernelRows kind,
                                          const std::function<Record()> &furtherContent)
{
    const bool isByName = kind == KernelRows::ByName;
    QList<Column> columns;
    if (isByName)
        columns += Column{
            "name", Tr::tr("Kernel"), Unit::None,
            Tr::tr("Shortened; files and the column “Full name” have all of it"),
            rows.cells([](const KernelRow &row) { return Cell(row.name).shownAs(row.shortName); })};
    columns += {{"category", Tr::tr("Category"), Unit::None,
                 Tr::tr("Inferred from its name and from the operator that launched it"),
                 rows.cells([](const KernelRow &row) { return categoryKey(row.category); })},
                {"calls", Tr::tr("Calls"), Unit::Count, Tr::tr("In the whole recording"),
                 rows.cells([](const KernelRow &row) { return row.total.calls; })},
                {"total_time_s", Tr::tr("Total"), Unit::Seconds, Tr::tr("In the whole recording"),
                 rows.cells([](const KernelRow &row) { return row.total.timeS; })},
                {"share", Tr::tr("Share"), Unit::Share, Tr::tr("Of the time of all kernels"),
                 rows.cells(&KernelRow::share), Visibility::Shown, true}};
    if (isByName)
        columns += callColumns(rows);
    else
        columns += Column{"kernels", Tr::tr("Kernels"), Unit::Count, Tr::tr("With different names"),
                          rows.cells(&KernelRow::kernels)};
    columns += Column{"launched_by", Tr::tr("Launched by"), Unit::None,
                      Tr::tr("The outermost operators, costliest first"),
                      rows.cells([](const KernelRow &row) {
                          return Cell(row.operators.join(", ")).shownAs(listed(row.operators, 2));
                      })};
    if (isByName) {
        columns += shapeColumns(rows);
        columns += {{"short_name",
                     {},
                     Unit::None,
                     {},
                     rows.cells(&KernelRow::shortName),
                     Visibility::FilesOnly},
                    {"full_name", Tr::tr("Full name"), Unit::None, Tr::tr("As recorded"),
                     rows.cells(&KernelRow::name), Visibility::Optional}};
    }
    columns +=
        Column{"run", {}, Unit::None, {}, rows.cells(&KernelRow::runLabel), Visibility::FilesOnly};
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        caption, isByName ? "kernels" : "categories", columns, rows.size(), "total_time_s",
        [=](int row) {
            return LayerSet{rows(row).run, rows(row).total.layers, rows(row).total.longest};
        },
        furtherContent});
}

} // namespace Layerscope
