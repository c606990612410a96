#include "mapping.h"

#include "cells.h"
#include "linereader.h"
#include "quantity.h"
#include "text.h"
#include "tr.h"

namespace Layerscope::Csv {
namespace {

QList<QStringList> firstRows(const Header &header, LineSplitter &lines, qsizetype count)
{
    QList<QStringList> rows;
    while (const auto line = rows.size() < count ? lines.next() : std::nullopt) {
        if (line->place.line > header.line && !line->bytes.trimmed().isEmpty())
            rows += splitCells(decodeText(line->bytes), header.separator);
    }
    return rows;
}

TablePreview previewOf(const Header &header, QByteArrayView head)
{
    TablePreview preview{header.titles, QStringList(header.titles.size())};
    QList<std::pair<QString, QString>> roles = {{"name", Tr::tr("Name")},
                                                {"time_s", Tr::tr("Time")},
                                                {"type", Tr::tr("Type")},
                                                {"module", Tr::tr("Module")},
                                                {"parameters", Tr::tr("Parameters")},
                                                {"flops", Tr::tr("FLOPs")},
                                                {"calls", Tr::tr("Calls")}};
    for (const Condition condition : allConditions)
        roles.emplace_back(conditionKey(condition), conditionTitle(condition));
    for (const auto &[key, role] : std::as_const(roles)) {
        if (header.columns.contains(key))
            preview.roles[header.columns[key]] = role;
    }

    constexpr qsizetype mostRows = 8;
    LineSplitter lines(head);
    preview.rows = firstRows(header, lines, mostRows);
    preview.text = head.first(lines.nextPlace().offset).toByteArray();
    return preview;
}

void settleSweep(Mapping &mapping, bool isTimeChosen, QByteArrayView head)
{
    const Header &header = mapping.header;
    QList<SweepColumn> &columns = mapping.sweepColumns;
    columns = isTimeChosen ? QList{sweepColumnAt(header, header.columns["time_s"])}
                           : sweepColumnsOf(header);
    constexpr qsizetype mostRows = 200;
    LineSplitter lines(head);
    if (const auto rate =
            columns.size() == 1 && !isTimeChosen
                ? rateThatContradicts(columns.first(), header, firstRows(header, lines, mostRows))
                : std::nullopt) {
        mapping.notes +=
            Tr::tr("“%1” is not the time of one batch, as “%2” shows.")
                .arg(header.titles[columns.first().position], header.titles[rate->position]);
        columns = {*rate};
    }
    QStringList taken;
    for (const SweepColumn &column : std::as_const(columns))
        taken += header.titles[column.position];
    mapping.notes += Tr::tr("The sheet has no layers; the time of a whole batch is from “%1”.")
                         .arg(taken.join("”, “"));
    if (!isTimeChosen && header.timeTitles.size() > 1)
        mapping.notes.last() += ' ' + Tr::tr("The setting “time-column” changes that.");
}

} // namespace

Mapping settleMapping(ParseContext &context, const Header &header)
{
    Mapping mapping{header};
    if (header.isOwn() && header.isUsable())
        return mapping;

    QStringList titles = header.titles;
    titles.removeAll(QString());
    const QString name = context.setting("name-column", Tr::tr("Column of the names"), titles);
    const QString time = context.setting("time-column", Tr::tr("Column of the times"), titles);
    const QString unit = context.setting("time-unit", Tr::tr("Unit of times that have none"),
                                         {"s", "ms", "us", "ns"});
    const QString mark = context.setting("decimal", Tr::tr("Decimal mark"), {"point", "comma"});
    const QString runs = context.setting(
        "run-columns",
        Tr::tr("Further columns that tell runs apart, with commas between, or “none”"));
    for (const QString &part : runs.split(u',', Qt::SkipEmptyParts)) {
        const QString title = mapping.runTitles.emplace_back(part.trimmed());
        if (title != u"none" && !titles.contains(title))
            throw ParseError(
                Tr::tr("the setting run-columns names “%1”, which is not a column").arg(title),
                {header.line});
    }
    if (!name.isEmpty())
        mapping.header.assign("name", name);
    if (!time.isEmpty())
        mapping.header.assign("time_s", time);
    const bool mayBeSweep =
        !mapping.header.columns.contains("name") && header.columns.contains("batch");
    mapping.header.isSweep = mapping.header.isSweep || (mayBeSweep && !runs.isEmpty());
    mapping.secondsPerBareNumber = secondsPerUnit(unit);
    if (!mark.isEmpty())
        mapping.decimalMark = mark == u"point" ? u'.' : u',';
    context.setPreview(previewOf(mapping.header, context.input().head()));

    QStringList options;
    if (!mapping.header.columns.contains("name") && !mapping.header.isSweep)
        options +=
            mayBeSweep
                ? Tr::tr("--set name-column=…, or for a sweep without layers --set run-columns=…")
                : "--set name-column=…";
    if (!mapping.header.columns.contains("time_s"))
        options += "--set time-column=…";
    if (!options.isEmpty())
        throw ParseError(
            Tr::tr("it is not clear which of “%1” hold the names and the times; settle it with %2")
                .arg(titles.mid(0, 12).join("”, “"), options.join(u' ')),
            {header.line});
    if (mapping.header.isSweep)
        settleSweep(mapping, !time.isEmpty(), context.input().head());
    else if (header.timeTitles.size() > 1)
        mapping.notes += Tr::tr("Of the sheet’s time columns, this is “%1”.")
                             .arg(header.titles[mapping.header.columns["time_s"]]);
    return mapping;
}

} // namespace Layerscope::Csv
