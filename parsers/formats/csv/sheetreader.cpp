#include "sheetreader.h"

#include "cellnumber.h"
#include "csvguard.h"
#include "loadoptions.h"
#include "quantity.h"
#include "totals.h"
#include "workloadtext.h"

#include <QRegularExpression>

namespace Layerscope::Csv {
namespace {

const QRegularExpression brackets(R"([][()])");

bool meansUnknown(const QString &cell)
{
    static const QStringList spellings = {"-", "–", "—", "?", "na", "n/a", "#n/a", "null", "none"};
    return cell.isEmpty()
           || (!cell.front().isDigit() && spellings.contains(cell, Qt::CaseInsensitive));
}

// An empty row, a Markdown rule or fence, or a comment.
bool isDecoration(const Row &row)
{
    static const QRegularExpression pattern(R"(^([-\s,;|:="]*|```\w*|#[^,;\t]*)$)");
    return row.text.contains(pattern);
}

} // namespace

SheetReader::SheetReader(Input &input, ProfileBuilder &builder, Mapping mapping)
    : m_input(input)
    , m_builder(builder)
    , m_mapping(std::move(mapping))
    , m_isOwn(m_mapping.header.isOwn())
    , m_blocks(m_mapping.header, m_mapping.runTitles)
{
    for (const auto &[key, column] : std::as_const(m_mapping.header.columns).asKeyValueRange()) {
        m_columns.insert(key, column);
        if (key == u"run" || conditionFromKey(key))
            m_runColumns += column;
    }
}

void SheetReader::read()
{
    LineReader lines(m_input);
    for (qint64 line = 0; line < m_mapping.header.line; ++line)
        lines.next();
    const auto nextRow = [&]() -> std::optional<Row> {
        auto row = readRow(m_input, lines, m_mapping.header.separator);
        while (row
               && (isDecoration(*row) || row->cells == m_mapping.header.titles || !holdsData(*row)))
            row = readRow(m_input, lines, m_mapping.header.separator);
        return row;
    };

    // Rows wait until one of them shows which decimal mark the sheet uses.
    std::vector<Row> waiting;
    constexpr size_t mostWaiting = 100'000;
    while (auto row = nextRow()) {
        waiting.push_back(std::move(*row));
        if (CellNumber(cell(waiting.back(), u"time_s")).decimalMark()
            || waiting.size() == mostWaiting)
            break;
    }
    if (waiting.empty())
        throw ParseError(Tr::tr("the sheet has a header, but no readable rows"),
                         {m_mapping.header.line});
    m_decimalMark = chooseDecimalMark(waiting);
    for (const Row &row : waiting)
        addRow(row);
    try {
        while (const auto row = nextRow())
            addRow(*row);
    } catch (const ParseError &) {
        finishRuns(); // What was read is kept, and its totals must not pass for layers.
        throw;
    }
    finishRuns();
}

void SheetReader::finishRuns()
{
    for (Run *whole : m_isOwn ? QList<Run *>() : m_runsInOrder) {
        for (Run *run : m_blocks.split(*whole, m_builder, m_input.limits().runs))
            m_mapping.header.isSweep ? averageRepeats(*run) : extractTotals(*run, m_input);
    }
}

bool SheetReader::holdsData(const Row &row)
{
    const qsizetype columns = m_mapping.header.titles.size();
    // Layerscope ends every row, and spreadsheets write every cell.
    if (row.hasOpenQuote
        || (!row.isTerminated && row.cells.size() < columns && row.cells.size() > 1)) {
        m_input.reportLoss(Tr::tr("the file is cut off in the middle of a row, which was skipped"),
                           row.place);
        return false;
    }
    // Some sheets give the units in a row of their own.
    if (const auto unit = cell(row, u"name").isEmpty()
                              ? secondsPerUnit(cell(row, u"time_s").remove(brackets))
                              : std::nullopt) {
        m_mapping.header.secondsPerUnit = unit;
        return false;
    }
    if (row.cells.size() == 1) {
        if (m_isOwn && !row.isTerminated)
            m_input.reportLoss(
                Tr::tr("the file is cut off in the middle of a row, which was skipped"), row.place);
        else
            m_input.warn(Tr::tr("text that is no row was ignored"), row.place);
        return false;
    }
    if (!row.cells.mid(columns).join(QString()).isEmpty()) {
        m_input.reportLoss(Tr::tr("the row has more cells than the header, and was skipped; quote "
                                  "cells that hold “%1”")
                               .arg(m_mapping.header.separator),
                           row.place);
        return false;
    }
    return true;
}

QChar SheetReader::chooseDecimalMark(const std::vector<Row> &rows)
{
    if (m_mapping.decimalMark)
        return *m_mapping.decimalMark;
    if (const auto shown = CellNumber(cell(rows.back(), u"time_s")).decimalMark())
        return *shown;
    // "1.234" is taken as written, unless semicolons hint at a locale that groups with points.
    const auto doubtful = std::ranges::find_if(rows, [&](const Row &row) {
        const QString digits = CellNumber(cell(row, u"time_s")).digits;
        return digits.contains(u',')
               || (digits.contains(u'.') && m_mapping.header.separator == u';');
    });
    if (doubtful == rows.end())
        return u'.';
    throw ParseError(Tr::tr("“%1” could have decimals or thousands; settle it with --set "
                            "decimal=point or --set decimal=comma")
                         .arg(cell(*doubtful, u"time_s")),
                     doubtful->place);
}

QString SheetReader::cell(const Row &row, QStringView key) const
{
    const QString text = row.cells.value(m_columns.value(key, -1));
    return m_isOwn ? withoutFormulaGuard(text) : text;
}

std::optional<double> SheetReader::number(const Row &row, QStringView key)
{
    const QString text = cell(row, key);
    if (meansUnknown(text))
        return std::nullopt;
    const CellNumber number(text);
    const auto value = number.value(m_decimalMark);
    if (value >= 0 && number.suffix.isEmpty())
        return value;
    m_input.warn(Tr::tr("a value under “%1” is no plain number, and was left blank")
                     .arg(m_mapping.header.titles[m_columns[key]]),
                 row.place);
    return std::nullopt;
}

std::optional<qint64> SheetReader::count(const Row &row, QStringView key)
{
    const auto value = number(row, key);
    return value && *value < 0x1p53 && *value == std::round(*value) ? std::optional(qint64(*value))
                                                                    : std::nullopt;
}

std::optional<double> SheetReader::timeIn(const QString &text, std::optional<double> unitOfColumn,
                                          Place place)
{
    if (meansUnknown(text))
        return std::nullopt;
    const CellNumber number(text);
    const auto value = number.value(m_decimalMark);
    auto unit = number.suffix.isEmpty() ? unitOfColumn : secondsPerUnit(number.suffix);
    if (value && !unit && number.suffix.isEmpty()) {
        unit = m_mapping.secondsPerBareNumber;
        if (!unit) {
            throw ParseError(Tr::tr("the time “%1” has no unit; put one in the header, as in “time "
                                    "(ms)”, or use --set time-unit=ms")
                                 .arg(text),
                             place);
        }
    }
    if (value && unit && isPlausibleTime(*value * *unit))
        return *value * *unit;
    m_input.reportLoss(
        Tr::tr("the time is unreadable or impossible; the layer is kept without one"), place);
    return std::nullopt;
}

Run &SheetReader::runFor(const Row &row, const QString &runtime)
{
    QStringList identity;
    for (const qsizetype column : std::as_const(m_runColumns))
        identity += row.cells.value(column).simplified();
    if (!runtime.isEmpty())
        identity += runtime;
    Run *&run = m_runs[identity];
    if (run)
        return *run;

    run = &m_builder.addRun(cell(row, u"kind") == u"catalog" ? RunKind::Catalog : RunKind::Network);
    m_runsInOrder += run;
    run->caveat = caveatFromKey(cell(row, u"caveat"));
    run->notes = m_mapping.notes;
    run->variant = cell(row, u"variant");
    run->statedTimeS = number(row, u"stated_time_s");
    if (const auto stepS = number(row, u"step_time_s");
        m_isOwn && stepS > 0 && isPlausibleTime(*stepS))
        run->stepTimeS = stepS;
    run->peakBytes = m_isOwn ? number(row, u"peak_allocated_bytes") : std::nullopt;
    run->statedRoundingS = number(row, u"stated_rounding_s").value_or(0);
    if (m_isOwn) {
        run->firstFileName = cell(row, u"file");
        run->notes = cell(row, u"notices").split(" | ", Qt::SkipEmptyParts);
    }
    const QStringList inferred = cell(row, u"inferred").split(u' ');
    for (const Condition condition : allConditions) {
        const QString key = conditionKey(condition);
        const Origin origin = inferred.contains(key) ? Origin::Inferred : Origin::Stated;
        if (condition == Condition::Batch)
            run->conditions.setBatch(count(row, key), origin);
        else if (const auto value = normalizedCondition(condition, cell(row, key)))
            run->conditions.set(condition, *value, origin);
        else
            m_input.warn(Tr::tr("“%1” is no known %2, and was ignored").arg(cell(row, key), key),
                         row.place);
    }
    if (!runtime.isEmpty())
        run->conditions.set(Condition::Runtime, runtime, Origin::Inferred);
    if (cell(row, u"complete").compare("false", Qt::CaseInsensitive) == 0)
        m_input.reportLoss(
            Tr::tr("this run was exported from a file that was only partly readable"), row.place);
    return *run;
}

std::shared_ptr<const Workload> SheetReader::workloadOf(const Row &row)
{
    const QString spelling = cell(row, u"workload");
    if (spelling.isEmpty())
        return nullptr;
    std::optional<Geometry> &geometry = m_geometries[spelling];
    if (!geometry)
        geometry = parseGeometry(spelling);
    if (!geometry) {
        m_input.warn(Tr::tr("a workload is not spelled as Layerscope spells them, and was ignored"),
                     row.place);
        return nullptr;
    }
    Workload workload{*geometry, count(row, u"workload_batch")};
    const DataTypes types(cell(row, u"dtype"));
    setDataTypes(workload, types.input, types.output, types.weights);
    return m_builder.intern(workload);
}

bool SheetReader::lacksItsRun(const Row &row) const
{
    const auto isBlank = [&](qsizetype column) { return row.cells.value(column).isEmpty(); };
    return !m_runColumns.isEmpty() && std::ranges::all_of(m_runColumns, isBlank)
           && !m_runs.contains(QStringList(m_runColumns.size()));
}

std::shared_ptr<const MeasuredCost> SheetReader::measuredCostOf(const Row &row)
{
    if (!m_isOwn)
        return nullptr;
    const MeasuredCost cost{number(row, u"measured_flops"), number(row, u"measured_bytes"),
                            cell(row, u"measured_dtype")};
    return cost.flops || cost.bytes ? std::make_shared<const MeasuredCost>(cost) : nullptr;
}

void SheetReader::addSweepRow(const Row &row)
{
    if (!CellNumber(cell(row, u"batch")).value(m_decimalMark)) {
        if (!isTotalLabel(row.cells.first()))
            m_input.reportLoss(Tr::tr("the row has no batch size, and was skipped"), row.place);
        return;
    }
    for (const SweepColumn &column : std::as_const(m_mapping.sweepColumns)) {
        const auto timeS =
            timeIn(row.cells.value(column.position),
                   column.secondsPerUnit ? column.secondsPerUnit : m_mapping.header.secondsPerUnit,
                   row.place);
        if (!timeS)
            continue;
        Run &run = runFor(row, column.runtime);
        m_blocks.add(run, row);
        run.layers.push_back(
            {.name = "whole network", .timeS = timeS, .place = row.place, .sourceText = row.text});
    }
}

void SheetReader::addRow(const Row &row)
{
    if (m_mapping.header.isSweep) {
        addSweepRow(row);
        return;
    }
    const QString name = cell(row, u"name");
    const QString label = name.isEmpty() ? row.cells.first() : name;
    const bool mayBeTotal = isTotalLabel(label) || isSumLabel(label);
    // Layerscope gives every row a kind, so a spreadsheet has added these.
    if (m_isOwn && cell(row, u"kind").isEmpty() && (name.isEmpty() || mayBeTotal))
        return;
    // A total that leaves the other columns blank belongs to the sheet's only run, if it has one.
    if (!m_isOwn && mayBeTotal && (name.isEmpty() || lacksItsRun(row))) {
        if (m_runs.size() == 1)
            m_runsInOrder.first()->statedTimeS = time(row);
        return;
    }
    // A module's row has inclusive figures too, which would count its children twice.
    const auto ownOr = [this](QStringView own, QStringView plain) {
        return m_columns.contains(own) ? own : plain;
    };
    const auto timeS = time(row);
    Run &run = runFor(row);
    m_blocks.add(run, row);
    run.layers.push_back(
        {.name = name,
         .type = m_builder.intern(cell(row, u"type")),
         .module = m_builder.intern(cell(row, u"module")),
         .workload = workloadOf(row),
         .parameters = count(row, ownOr(u"own_parameters", u"parameters")),
         .statedFlops = number(row, ownOr(u"own_flops", u"flops")),
         .timeS = timeS,
         .spreadS = number(row, u"spread_s"),
         .samples = count(row, u"samples"),
         .calls = number(row, u"calls"),
         .phase = phaseFromKey(cell(row, u"phase")),
         .role = roleFromKey(cell(row, u"role")),
         .place = row.place,
         .sourceText = row.text,
         .arithmetic = arithmeticFromKey(cell(row, u"arithmetic")),
         .mayShareWeights =
             cell(row, u"may_share_weights").compare(u"true", Qt::CaseInsensitive) == 0,
         .allocatedBytes = m_isOwn ? number(row, u"allocated_bytes") : std::nullopt,
         .keptBytes = m_isOwn ? number(row, u"kept_bytes") : std::nullopt,
         .measured = measuredCostOf(row)});
}

} // namespace Layerscope::Csv
