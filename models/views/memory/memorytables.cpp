#include "memorytables.h"

#include "memorywording.h"
#include "pythonframes.h"
#include "tr.h"

namespace Layerscope::Memory {
namespace {

struct HoldingRow : Holding
{
    Cell name;
    QString detail; // The table says what it is.
};

QString captionFor(const State *state, const QString &atPeak, const QString &elsewhere)
{
    return state ? (state->tick == state->use->peak ? atPeak : elsewhere).arg(state->use->device)
                 : QString();
}

Column purposeColumn(const SharedRows<HoldingRow> &rows)
{
    return {"purpose", Tr::tr("Mostly"), Unit::None,
            Tr::tr("What most of it is for, inferred from stacks and lifetimes"),
            rows.cells([](const Holding &row) {
                const Purpose purpose = row.purpose();
                return purpose == Purpose::Unclassified ? Cell()
                                                        : Cell(purposeKey(purpose))
                                                              .shownAs(purposeTitle(purpose))
                                                              .marked(Emphasis::Inferred);
            })};
}

ColumnsModel::Definition holdingsTable(const State *state, const SharedRows<HoldingRow> &rows,
                                       const QString &key, const QString &title,
                                       const QString &meaning)
{
    const double allBytes = state ? state->bytes() : 0;
    return {.key = key,
            .columns = {{"name", title, Unit::None, meaning, rows.cells(&HoldingRow::name)},
                        {"bytes", Tr::tr("Size"), Unit::Bytes,
                         Tr::tr("Of its blocks that are alive"), rows.cells(&Holding::bytes)},
                        {"share", Tr::tr("Share"), Unit::Share, Tr::tr("Of all that is allocated"),
                         rows.cells([=](const Holding &row) {
                             return allBytes > 0 ? Cell(row.bytes / allBytes) : Cell();
                         }),
                         Visibility::Shown, true},
                        {"blocks", Tr::tr("Blocks"), Unit::Count,
                         Tr::tr("How many allocations those are"), rows.cells(&Holding::blocks)}},
            .rows = rows.size(),
            .largestFirstKey = "bytes",
            .layersOf = [rows, run = state ? state->run.id : RunId::None](int row) {
                return LayerSet{run, rows(row).layers};
            }};
}

} // namespace

std::shared_ptr<ColumnsModel> ownersTable(const State *state)
{
    std::vector<HoldingRow> found;
    for (size_t index = 0; state && index < state->owners.size(); ++index) {
        const Holding &owner = state->owners[index];
        const CallStacks &stacks = *state->use->stacks;
        found.push_back(
            {owner, stacks.ownerOf(owner.stack).name, stacks.frameNames(owner.stack).join(" › ")});
    }
    const SharedRows rows(std::move(found));
    auto table = holdingsTable(state, rows, "owners", Tr::tr("Owner"),
                               Tr::tr("Your innermost line, or else the module or operator"));
    table.caption.headline = captionFor(state, Tr::tr("Owners at the peak of %1:"),
                                        Tr::tr("Owners on %1 at the chosen moment:"));
    table.columns += {purposeColumn(rows),
                      {"stack", Tr::tr("Stack"), Unit::None,
                       Tr::tr("The whole stack of its largest part, outermost first"),
                       rows.cells(&HoldingRow::detail), Visibility::Optional}};
    return std::make_shared<ColumnsModel>(table);
}

std::shared_ptr<ColumnsModel> layersTable(const State *state)
{
    std::vector<HoldingRow> found;
    if (state) {
        const CallStacks &stacks = *state->use->stacks;
        const auto layerOrOwner = [&](StackId id) {
            return stacks[id].layer >= 0 ? stacks[id].layer : -1 - stacks[id].owner;
        };
        for (const Holding &layer : merged(state->holdings, layerOrOwner))
            found.push_back({layer, layerName(state->run, *state->use, layer.stack),
                             layer.layers.isEmpty()
                                 ? QString()
                                 : state->run.layers()[layer.layers.first()].module});
    }
    const SharedRows rows(std::move(found));
    auto table = holdingsTable(state, rows, "alive", Tr::tr("Allocated by"),
                               Tr::tr("The layer, or else what was open on that thread"));
    table.caption.headline = captionFor(state, Tr::tr("Alive at the peak of %1:"),
                                        Tr::tr("Alive on %1 at the chosen moment:"));
    table.columns += {"module",
                      Tr::tr("Module"),
                      Unit::None,
                      Tr::tr("The path of the layer’s module"),
                      rows.cells(&HoldingRow::detail),
                      Visibility::Optional};
    return std::make_shared<ColumnsModel>(table);
}

std::shared_ptr<ColumnsModel> purposesTable(const State *state)
{
    const Holding all = state ? sumOf(state->owners) : Holding();
    std::vector<HoldingRow> found;
    for (size_t index = 0; index < purposeCount; ++index) {
        const auto purpose = Purpose(index);
        if (all.byPurpose[index] > 0)
            found.push_back({{.bytes = all.byPurpose[index]},
                             Cell(purposeKey(purpose))
                                 .shownAs(purposeTitle(purpose))
                                 .marked(Emphasis::Inferred, purpose != Purpose::Unclassified)});
    }
    auto table = holdingsTable(state, SharedRows(std::move(found)), "purposes", Tr::tr("Purpose"),
                               Tr::tr("Inferred from stacks and lifetimes"));
    table.caption.headline = Tr::tr("By purpose, which is inferred:");
    table.columns.removeLast();
    return std::make_shared<ColumnsModel>(table);
}

std::shared_ptr<ColumnsModel> treeTable(const State *state, const StackTree *tree)
{
    std::vector<HoldingRow> found;
    std::vector<int> parents;
    if (tree) {
        for (const FlameBox &box : flameBoxes(tree->nodes)) {
            if (box.node == 0)
                continue;
            const QString &name = tree->names[box.node];
            found.push_back({tree->holdings[box.node], Cell(name).shownAs(describeFrame(name))});
            parents.push_back(box.parent - 1);
        }
    }
    const SharedRows rows(std::move(found));
    auto table = holdingsTable(state, rows, "tree", Tr::tr("Frame"),
                               Tr::tr("With all that is allocated beneath it"));
    table.columns += purposeColumn(rows);
    table.parents = parents;
    return std::make_shared<ColumnsModel>(table);
}

std::shared_ptr<ColumnsModel> leaksTable(const State *state)
{
    const SharedRows rows(state ? state->use->leaks : std::vector<Leak>());
    const Device device = state ? Device(*state) : Device();
    return std::make_shared<ColumnsModel>(ColumnsModel::Definition{
        .caption = {.headline = Tr::tr("What grows with every step:")},
        .key = "leaks",
        .columns = {{"name", Tr::tr("Owner"), Unit::None, Tr::tr("Where it is allocated"),
                     rows.cells([=](const Leak &leak) {
                         return device.use->stacks->owners()[leak.owner].name;
                     })},
                    {"bytes_per_step", Tr::tr("Per step"), Unit::Bytes,
                     Tr::tr("The median growth of its live blocks"),
                     rows.cells(&Leak::bytesPerStep), Visibility::Shown, true}},
        .rows = rows.size(),
        .largestFirstKey = "bytes_per_step",
        .layersOf = [=](int row) {
            return LayerSet{device.run.id, layersOfOwner(*device.use, rows(row).owner)};
        }});
}

ColumnsModel::Definition devicesTable(std::vector<Device> devices)
{
    const bool hasSeveralRuns = !devices.empty() && devices.front().run.id != devices.back().run.id;
    const SharedRows rows(std::move(devices));
    const auto ofUse = [&](auto get) {
        return rows.cells([=](const Device &row) { return std::invoke(get, *row.use); });
    };
    const QList<Column> columns = {
        {"device", Tr::tr("Device"), Unit::None, Tr::tr("As the framework names it"),
         ofUse(&Use::device)},
        {"peak_allocated_bytes", Tr::tr("Peak"), Unit::Bytes,
         Tr::tr("The most that was allocated at once"), ofUse(&Use::knownPeakBytes)},
        {"peak_reserved_bytes", Tr::tr("Reserved"), Unit::Bytes,
         Tr::tr("The most that the allocator held, used or not"), ofUse(&Use::peakReservedBytes)},
        {"peak_growth_bytes", Tr::tr("Growth"), Unit::Bytes,
         Tr::tr("The peak, less what was allocated when the recording began"),
         ofUse([](const Use &use) {
             return use.extent == Use::Extent::LowerBound
                        ? Cell()
                        : Cell(use.peakBytes() - use.levels.front().allocatedBytes);
         })},
        {"capacity_bytes", Tr::tr("Capacity"), Unit::Bytes, Tr::tr("All of the device’s memory"),
         ofUse(&Use::capacityBytes)},
        {"peak_layer", Tr::tr("Peaks in"), Unit::None, Tr::tr("The layer or line that ran then"),
         rows.cells([](const Device &row) { return peakLayerName(row.run, *row.use); })},
        {"peak_at_s", Tr::tr("At"), Unit::Seconds, Tr::tr("Since the recording began"),
         ofUse([](const Use &use) { return use.secondsAt(use.peak); }), Visibility::Optional},
        {"run",
         Tr::tr("Run"),
         Unit::None,
         {},
         rows.cells([](const Device &row) { return row.run.label; }),
         hasSeveralRuns ? Visibility::Shown : Visibility::FilesOnly}};
    const Column failures{"failed_allocations",
                          Tr::tr("Failed"),
                          Unit::Count,
                          Tr::tr("Allocations that found no room"),
                          ofUse([](const Use &use) { return qint64(use.failures.size()); }),
                          shownIf(std::ranges::any_of(rows.all(), [](const Device &row) {
                              return !row.use->failures.empty();
                          }))};
    return {.key = "devices",
            .columns = columns + addedLater({failures}),
            .rows = rows.size(),
            .layersOf = [=](int row) {
                const auto &[run, use] = rows(row);
                const Allocation *block = use->madeAt(use->peak);
                const int layer = block ? use->stackOf(*block).layer : -1;
                return LayerSet{run.id, layer < 0 ? QList<int>() : QList{layer}};
            }};
}

QVariant outOfMemoryRecord(const State *state)
{
    if (!state || !state->outOfMemory)
        return {};
    const OutOfMemory &oom = *state->outOfMemory;
    const Use &use = *state->use;
    const auto ifKnown = [&](double bytes) {
        return oom.cause == OutOfMemory::Cause::Unknown ? QVariant() : bytes;
    };
    return toVariant(
        {{"requested_bytes", oom.failure.requestedBytes},
         {"cause", orNull(std::array{"", "shortage", "fragmentation"}[size_t(oom.cause)])},
         {"device", use.device},
         {"owner", use.stacks->ownerOf(oom.failure.stack).name},
         {"event", qint64(oom.failure.tick)},
         {"allocated_bytes", ifKnown(oom.allocatedBytes)},
         {"cached_bytes", ifKnown(oom.cachedBytes)},
         {"device_free_bytes", oom.failure.deviceFreeBytes},
         {"largest_piece_bytes", oom.largestPieceBytes},
         {"survived", oom.isSurvived},
         {"remedy", orNull(describeRemedy(use, oom))}});
}

} // namespace Layerscope::Memory
