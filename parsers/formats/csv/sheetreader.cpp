#include "sheetreader.h"

#include "cellnumber.h"
#include "quantity.h"
#include "totals.h"
#include "wholenetwork.h"

#include <QRegularExpression>
#include <ranges>

namespace Layerscope::Csv {
namespace {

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
    , m_lines(input)
    , m_cells(m_mapping, input)
    , m_isOwn(m_mapping.header.isOwn())
    , m_nameColumn(m_cells.columnOf("name"))
    , m_kindColumn(m_cells.columnOf("kind"))
    , m_blocks(m_mapping.header, m_mapping.runTitles)
{
    for (const auto &[key, column] : std::as_const(m_mapping.header.columns).asKeyValueRange()) {
        if (key == u"run" || conditionFromKey(key)
            || (key == u"concurrency" && m_mapping.header.isSweep))
            m_runColumns += column;
    }
}

void SheetReader::read()
{
    for (qint64 line = 0; line < m_mapping.header.line; ++line)
        m_lines.next();
    readFirstRows();
    try {
        while (const auto row = nextDataRow())
            addRow(*row);
    } catch (const ParseError &) {
        finishRuns(); // What was read is kept, and its totals must not pass for layers.
        throw;
    }
    finishRuns();
}

std::optional<Row> SheetReader::nextDataRow()
{
    while (auto row = readRow(m_input, m_lines, m_mapping.header.separator)) {
        if (holdsData(*row))
            return row;
    }
    return std::nullopt;
}

// Rows wait until one of them shows which decimal mark the sheet uses.
void SheetReader::readFirstRows()
{
    std::vector<Row> waiting;
    constexpr size_t mostWaiting = 100'000;
    while (auto row = nextDataRow()) {
        waiting.push_back(std::move(*row));
        if (CellNumber(cell(waiting.back(), "time_s")).decimalMark()
            || waiting.size() == mostWaiting)
            break;
    }
    if (waiting.empty())
        throw ParseError(Tr::tr("the sheet has a header, but no readable rows"),
                         {m_mapping.header.line});
    m_mapping.decimalMark = chooseDecimalMark(waiting);
    for (const Row &row : waiting)
        addRow(row);
}

void SheetReader::finishRuns()
{
    if (m_isOwn)
        return;
    const bool concurrencyVaries =
        std::ranges::adjacent_find(m_runsInOrder, std::not_equal_to(), &Run::batchesInFlight)
        != m_runsInOrder.end();
    for (Run *whole : std::as_const(m_runsInOrder)) {
        for (Run *run : m_blocks.split(*whole, m_builder, m_input.limits().runs)) {
            run->batchesInFlight = whole->batchesInFlight;
            if (concurrencyVaries)
                run->variant += QString("%1concurrency %2")
                                    .arg(run->variant.isEmpty() ? "" : ", ")
                                    .arg(run->batchesInFlight);
            if (m_mapping.header.isSweep)
                averageRepeats(*run);
            else if (m_mayHaveTotals)
                extractTotals(*run, m_input);
        }
    }
}

bool SheetReader::holdsData(const Row &row)
{
    static const QRegularExpression brackets(R"([][()])");
    // Other sheets often lack the last line end, but then the line has its cells.
    if (!row.isTerminated && (m_isOwn || row.cells.size() == 1) && !row.text.startsWith(u'`'))
        m_input.markOpenEnded();
    if (isDecoration(row))
        return false;
    if (row.cells == m_mapping.header.titles) {
        m_laterHeaderLines.push_back(row.place.line);
        return false;
    }
    const qsizetype columns = m_mapping.header.titles.size();
    // Layerscope ends every row, and spreadsheets write every cell.
    if (row.hasOpenQuote
        || (!row.isTerminated && row.cells.size() < columns && row.cells.size() > 1)) {
        m_input.reportLoss(Tr::tr("the file is cut off in the middle of a row, which was skipped"),
                           row.place);
        return false;
    }
    // Some sheets give the units in a row of their own.
    if (const auto unit = row[m_nameColumn].isEmpty()
                              ? secondsPerUnit(cell(row, "time_s").remove(brackets))
                              : std::nullopt) {
        m_mapping.header.secondsPerUnit = unit;
        return false;
    }
    if (row.cells.size() == 1) {
        if (m_isOwn && !row.isTerminated)
            m_input.reportLoss(
                Tr::tr("the file is cut off in the middle of a row, which was skipped"), row.place);
        else
            m_input.warn(Tr::tr("text that is not a row was ignored"), row.place);
        return false;
    }
    if (!std::ranges::all_of(row.cells | std::views::drop(columns), &QString::isEmpty)) {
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
    if (const auto shown = CellNumber(cell(rows.back(), "time_s")).decimalMark())
        return *shown;
    // "1.234" is taken as written, unless semicolons hint at a locale that groups with points.
    const auto doubtful = std::ranges::find_if(rows, [&](const Row &row) {
        const QString digits = CellNumber(cell(row, "time_s")).digits;
        return digits.contains(u',')
               || (digits.contains(u'.') && m_mapping.header.separator == u';');
    });
    if (doubtful == rows.end())
        return u'.';
    throw ParseError(Tr::tr("“%1” could have decimals or thousands; settle it with --set "
                            "decimal=point or --set decimal=comma")
                         .arg(cell(*doubtful, "time_s")),
                     doubtful->place);
}

Run &SheetReader::runFor(const Row &row, const QString &runtime)
{
    for (; !m_laterHeaderLines.empty() && m_laterHeaderLines.front() < row.place.line;
         m_laterHeaderLines.pop_front()) {
        m_table = QString::number(m_table.toLongLong() + 1);
        // Layerscope writes its header once, so another export begins here.
        if (m_isOwn)
            m_runs.clear();
    }
    QStringList identity;
    for (const qsizetype column : std::as_const(m_runColumns))
        identity += row[column].simplified();
    if (!runtime.isEmpty())
        identity += runtime;
    Run *&run = m_runs[identity];
    if (!run) {
        run = &m_builder.addRun(cell(row, "kind") == u"catalog" ? RunKind::Catalog
                                                                : RunKind::Network);
        m_runsInOrder += run;
        describe(*run, row);
        if (!runtime.isEmpty())
            run->conditions.set(Condition::Runtime, runtime, Origin::Inferred);
    }
    return *run;
}

void SheetReader::describe(Run &run, const Row &row)
{
    run.caveat = caveatFromKey(cell(row, "caveat"));
    run.notes = m_mapping.notes;
    const auto label = [&](const QString &key) {
        return m_mapping.header.isSweep ? withoutBatch(cell(row, key)) : cell(row, key);
    };
    run.variant = label("variant");
    if (m_isOwn || m_mapping.header.isSweep)
        run.batchesInFlight = number(row, "concurrency").value_or(1);
    if (!m_isOwn && run.batchesInFlight > 1)
        run.notes += Tr::tr("Throughput is the batch over the latency, times the concurrency.");
    run.statedTimeS = number(row, "stated_time_s");
    if (const auto stepS = number(row, "step_time_s");
        m_isOwn && stepS > 0 && isPlausibleTime(*stepS))
        run.stepTimeS = stepS;
    run.peakBytes = m_isOwn ? number(row, "peak_allocated_bytes") : std::nullopt;
    run.statedRoundingS = number(row, "stated_rounding_s").value_or(0);
    if (m_isOwn) {
        run.tokens = number(row, "step_tokens");
        for (const int percent : usualPercentiles) {
            if (const auto timeS = number(row, percentileKey(percent)))
                run.percentilesS[percent] = *timeS;
        }
        run.firstFileName = cell(row, "file");
        run.notes = cell(row, "notices").split(" | ", Qt::SkipEmptyParts);
    }
    const QStringList inferred = cell(row, "inferred").split(u' ');
    for (const Condition condition : allConditions) {
        const QString key = conditionKey(condition);
        const Origin origin = inferred.contains(key) ? Origin::Inferred : Origin::Stated;
        if (condition == Condition::Batch)
            run.conditions.setBatch(m_cells.count(row, m_cells.columnOf(key)), origin);
        else if (const auto value = normalizedCondition(condition, label(key)))
            run.conditions.set(condition, *value, origin);
        else
            m_input.warn(Tr::tr("“%1” is not a known %2, and was ignored").arg(cell(row, key), key),
                         row.place);
    }
    if (cell(row, "complete").compare("false", Qt::CaseInsensitive) == 0)
        m_input.reportLoss(
            Tr::tr("this run was exported from a file that was only partly readable"), row.place);
}

bool SheetReader::lacksItsRun(const Row &row) const
{
    const auto isBlank = [&](qsizetype column) { return row[column].isEmpty(); };
    return !m_runColumns.isEmpty() && std::ranges::all_of(m_runColumns, isBlank)
           && !m_runs.contains(QStringList(m_runColumns.size()));
}

std::optional<double> SheetReader::batchTime(const Row &row, const SweepColumn &column,
                                             double batch)
{
    using enum SweepColumn::Holds;
    if (column.holds == SampleRate) {
        const auto rate = m_cells.number(row, column.position);
        const double inFlight = std::max(number(row, "concurrency").value_or(1), 1.0);
        return rate > 0 ? std::optional(inFlight * batch / *rate) : std::nullopt;
    }
    const auto timeS = m_cells.time(row, column.position,
                                    column.secondsPerUnit ? column.secondsPerUnit
                                                          : m_mapping.header.secondsPerUnit);
    return timeS && column.holds == SampleTime ? *timeS * batch : timeS;
}

void SheetReader::addSweepRow(const Row &row)
{
    const auto batch = CellNumber(cell(row, "batch")).value(m_mapping.decimalMark.value_or(u'.'));
    if (!batch) {
        if (!isTotalLabel(row[0]))
            m_input.reportLoss(Tr::tr("the row has no batch size, and was skipped"), row.place);
        return;
    }
    for (const SweepColumn &column : std::as_const(m_mapping.sweepColumns)) {
        const auto timeS = batchTime(row, column, *batch);
        if (!timeS)
            continue;
        Run &run = runFor(row, column.runtime);
        m_blocks.add(run, row, m_table);
        run.layers.push_back(wholeNetworkLayer(*timeS, row.place, row.text));
    }
}

void SheetReader::addRow(const Row &row)
{
    if (m_mapping.header.isSweep) {
        addSweepRow(row);
        return;
    }
    const QString name = row[m_nameColumn];
    const QString label = name.isEmpty() ? row[0] : name;
    const bool mayBeTotal = isTotalLabel(label) || isSumLabel(label);
    m_mayHaveTotals = m_mayHaveTotals || mayBeTotal;
    // Layerscope gives every row a kind, so a spreadsheet has added these.
    if (m_isOwn && row[m_kindColumn].isEmpty() && (name.isEmpty() || mayBeTotal))
        return;
    // A total that leaves the other columns blank belongs to the sheet's only run, if it has one.
    if (!m_isOwn && mayBeTotal && (name.isEmpty() || lacksItsRun(row))) {
        if (m_runs.size() == 1)
            m_runsInOrder.first()->statedTimeS =
                m_cells.time(row, m_cells.columnOf("time_s"), m_mapping.header.secondsPerUnit);
        return;
    }
    Layer layer = m_cells.layer(row, m_builder);
    Run &run = runFor(row);
    m_blocks.add(run, row, m_table);
    run.layers.push_back(std::move(layer));
}

} // namespace Layerscope::Csv
