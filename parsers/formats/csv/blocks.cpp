#include "blocks.h"

#include "sweep.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope::Csv {
namespace {

using Block = QList<qsizetype>; // Positions of layers.
using Blocks = QList<Block>;

// In place of a column's position: a sheet that was appended to another repeats the header.
constexpr qsizetype tableNumber = -1;

template<typename Keys>
Blocks grouped(const Keys &keys)
{
    Blocks blocks;
    QHash<typename Keys::value_type, qsizetype> numbers;
    for (qsizetype row = 0; row < std::ssize(keys); ++row) {
        const qsizetype number =
            *numbers.insert(keys[row], numbers.value(keys[row], blocks.size()));
        (number == blocks.size() ? blocks.emplace_back() : blocks[number]) += row;
    }
    return blocks;
}

QSet<QString> namesIn(const Block &block, const Run &run)
{
    QSet<QString> names;
    for (const qsizetype row : block)
        names.insert(run.layers[row].name);
    return names;
}

bool shareTheirNames(const Blocks &blocks, const Run &run)
{
    const QSet<QString> first = namesIn(blocks.first(), run);
    return std::ranges::all_of(blocks, [&](const Block &block) {
        const QSet<QString> names = namesIn(block, run);
        const auto shared =
            std::ranges::count_if(names, [&](const QString &name) { return first.contains(name); });
        return shared >= 2 && 5 * shared >= 4 * std::max(names.size(), first.size());
    });
}

// A network that names its layers by their types repeats names too, but not in so orderly a way.
bool areWholeRuns(const Blocks &blocks, const Run &run)
{
    const auto nameOf = [&](qsizetype row) -> const QString & { return run.layers[row].name; };
    const auto hasUniqueNames = [&](const Block &block) {
        return namesIn(block, run).size() == block.size();
    };
    const auto repeatsFirst = [&](const Block &block) {
        return std::ranges::equal(block, blocks.first(), {}, nameOf, nameOf);
    };
    return shareTheirNames(blocks, run)
           && (std::ranges::all_of(blocks, hasUniqueNames)
               || std::ranges::all_of(blocks, repeatsFirst));
}

} // namespace

BlockFinder::BlockFinder(const Header &header, const QStringList &titles)
    : m_areChosen(!titles.isEmpty() || header.isSweep)
    , m_isSweep(header.isSweep)
{
    // Known columns, and those that tell the parts of one network apart.
    static const QRegularExpression noBlock(
        "^(name|type|module|time_s|model|device|batch|pass|clock|precision|runtime|run|phase|role"
        "|calls|samples|parameters|flops|workload.*|dtype|spread_s)$"
        "|(^|_)(block|stage|layer|depth|level|index|idx|id|no|parent|group|scope|part|shapes?)(_|$"
        ")");
    for (const auto &[key, position] : header.columns.asKeyValueRange()) {
        const QString &title = header.titles[position];
        const bool mayTell = header.isSweep ? isSweepSetting(key)
                                            : !key.isEmpty() && !key.contains(noBlock)
                                                  && !header.timeTitles.contains(title);
        if (!header.isOwn() && (titles.isEmpty() ? mayTell : titles.contains(title)))
            m_columns.push_back({position, title});
    }
    std::ranges::sort(m_columns, {}, &Column::position);
    if (!m_areChosen && !header.isOwn())
        m_columns.push_back({tableNumber, "table"});
}

void BlockFinder::add(const Run &run, const Row &row, const QString &table)
{
    constexpr qsizetype mostValues = 5000;
    for (Column &column : m_columns) {
        const QString cell = column.position == tableNumber ? table : row[column.position];
        auto number = column.numbers.constFind(cell);
        if (number == column.numbers.cend()) {
            number = column.numbers.insert(cell, quint16(column.cells.size()));
            column.cells += m_isSweep ? withoutBatch(cell) : cell;
        }
        column.rows[&run].push_back(*number);
    }
    std::erase_if(m_columns, [](const Column &column) { return column.cells.size() > mostValues; });
}

QList<Run *> BlockFinder::split(Run &run, ProfileBuilder &builder, qint64 mostRuns) const
{
    QStringList labels;
    QStringList titles;
    for (const Column &column : m_columns) {
        const std::vector<quint16> rows = column.rows.value(&run);
        const Blocks blocks = grouped(rows);
        if (blocks.size() < 2 || (!m_areChosen && !shareTheirNames(blocks, run)))
            continue;
        // A header above each block of another column says nothing more.
        if (column.position == tableNumber && blocks == grouped(labels))
            continue;
        labels.resize(std::ssize(rows));
        for (qsizetype row = 0; row < labels.size(); ++row)
            labels[row] +=
                (titles.isEmpty() ? "" : ", ") + column.title + '=' + column.cells[rows[row]];
        titles += column.title;
    }
    const Blocks blocks = grouped(labels);
    if (titles.isEmpty()
        || (!m_areChosen && (blocks.size() > mostRuns || !areWholeRuns(blocks, run))))
        return {&run};

    if (!m_areChosen)
        run.notes += Tr::tr("The layers repeat under “%1”, so each block is a run; the setting "
                            "“run-columns” changes that.")
                         .arg(titles.join("”, “"));
    std::vector<Layer> layers = std::exchange(run.layers, {});
    const Run pattern = run;
    QList<Run *> runs;
    for (const Block &block : blocks) {
        Run &own = runs.isEmpty() ? run : builder.addRun(run.kind) = pattern;
        own.variant = labels[block.first()];
        own.statedTimeS.reset();
        for (const qsizetype row : block)
            own.layers.push_back(std::move(layers[row]));
        runs += &own;
    }
    return runs;
}

} // namespace Layerscope::Csv
