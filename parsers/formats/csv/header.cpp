#include "header.h"

#include "cellnumber.h"
#include "cells.h"
#include "linereader.h"
#include "quantity.h"
#include "sweep.h"
#include "text.h"

#include <QRegularExpression>

namespace Layerscope::Csv {
namespace {

constexpr qint64 mostTitleLines = 50;
constexpr qsizetype longestHeader = 8192;

// The best title for each key comes first.
const QList<std::pair<QString, QStringList>> synonyms = {
    {"name",
     {"name", "layer_name", "layer", "op_name", "operator_name", "node_name", "kernel_name", "node",
      "operator", "operation", "op", "kernel", "module", "function", "label"}},
    {"type", {"type", "layer_type", "op_type", "operator_type", "node_type", "operator", "op"}},
    {"device", {"device", "device_name", "gpu", "gpu_name", "hardware", "accelerator", "target"}},
    {"batch", {"batch", "batch_size", "batchsize", "bs"}},
    {"model", {"model", "model_name", "network"}},
    {"parameters", {"parameters", "params"}},
    {"concurrency", {"concurrency", "clients", "num_clients", "concurrent_requests"}},
};

// How well a title suits the time column; 0 if it does not.
int rateTimeTitle(const QStringList &parts)
{
    static const QStringList timeWords = {"time",    "latency", "duration", "elapsed",
                                          "runtime", "dur",     "timing"};
    static const QStringList preferred = {"self", "own", "mean", "avg", "average"};
    static const QStringList otherFigures = {"%",      "percent", "pct",    "share",     "std",
                                             "stddev", "stdev",   "spread", "min",       "max",
                                             "start",  "end",     "stamp",  "inclusive", "stated",
                                             "per",    "unit",    "p90",    "p95",       "p99"};
    const auto hasAny = [&](const QStringList &list) {
        return std::ranges::any_of(parts, [&](const QString &part) { return list.contains(part); });
    };
    // "flops/s" ends in a unit too, so a unit must stand alone or with a word for time.
    const bool hasUnit = !parts.isEmpty() && secondsPerUnit(parts.last()).has_value();
    const bool isTime =
        hasAny(timeWords)
        || (hasUnit && (parts.size() == 1 || hasAny(preferred) || parts.last() != u"s"));
    if (!isTime || hasAny(otherFigures))
        return 0;
    return 1 + (hasUnit ? 4 : 0) + (hasAny(timeWords) ? 2 : 0) + (hasAny(preferred) ? 1 : 0);
}

Header readHeader(const Line &line, QChar separator)
{
    Header header{separator, line.place.line, splitCells(plainText(line.bytes), separator)};
    QStringList keys;
    qsizetype timeColumn = -1;
    int bestRating = 0;
    for (const QString &title : std::as_const(header.titles)) {
        const QStringList parts = titleWords(title);
        // A sentence that mentions time is no title.
        const int rating = parts.size() <= 5 ? rateTimeTitle(parts) : 0;
        if (rating > 0)
            header.timeTitles += title;
        if (rating > bestRating) {
            bestRating = rating;
            timeColumn = keys.size();
        }
        keys += parts.join(u'_');
    }
    if (timeColumn >= 0) {
        header.secondsPerUnit = unitOf(header.titles[timeColumn]);
        keys[timeColumn] = "time_s";
    }
    for (const auto &[key, titles] : synonyms) {
        const auto title = std::ranges::find_first_of(titles, keys);
        if (title != titles.end())
            keys[keys.indexOf(*title)] = key;
    }
    for (qsizetype column = keys.size() - 1; column >= 0; --column)
        header.columns[keys[column]] = column;
    return header;
}

bool isNumber(const QString &cell)
{
    const CellNumber number(cell);
    return (number.value(u'.') || number.value(u','))
           && (number.suffix.isEmpty() || secondsPerUnit(number.suffix));
}

bool standsAboveNumbers(const Header &header, LineSplitter lines)
{
    const auto line = lines.next();
    if (!line || header.titles.size() < 2 || line->bytes.size() > longestHeader)
        return false;
    const QStringList cells = splitCells(plainText(line->bytes), header.separator);
    return cells.size() == header.titles.size() && std::ranges::any_of(cells, isNumber)
           && std::ranges::none_of(header.titles, isNumber);
}

// A column of texts that tells rows of one batch apart may well hold the layers' names.
bool hasSweepRows(const Header &header, LineSplitter lines)
{
    if (!header.columns.contains("batch") || !header.columns.contains("time_s"))
        return false;
    QList<qsizetype> settings;
    for (const auto &[key, column] : header.columns.asKeyValueRange()) {
        if (isSweepSetting(key) || std::ranges::any_of(allConditions, [&key](Condition condition) {
                return conditionKey(condition) == key;
            }))
            settings += column;
    }
    QHash<QStringList, QStringList> textsByConditions;
    constexpr int mostRows = 200;
    for (auto line = lines.next(); line && line->place.line <= header.line + mostRows;
         line = lines.next()) {
        QStringList cells = splitCells(plainText(line->bytes), header.separator);
        if (!isNumber(cells.value(header.columns["batch"])))
            continue;
        QStringList conditions;
        for (const qsizetype column : std::as_const(settings)) {
            if (column < cells.size())
                conditions += std::exchange(cells[column], {});
        }
        cells.removeIf([](const QString &cell) { return cell.isEmpty() || isNumber(cell); });
        if (*textsByConditions.insert(conditions, textsByConditions.value(conditions, cells))
            != cells)
            return false;
    }
    return !textsByConditions.isEmpty();
}

// In a sweep, these columns name the runtime and the precision.
void asSweep(Header &header)
{
    header.isSweep = true;
    for (const char *key : {"backend", "framework", "engine", "provider"}) {
        if (header.columns.contains(key) && !header.columns.contains("runtime"))
            header.columns["runtime"] = header.columns.take(key);
    }
    if (header.columns.contains("dtype") && !header.columns.contains("precision"))
        header.columns["precision"] = header.columns.take("dtype");
}

} // namespace

QStringList titleWords(QString title)
{
    static const QRegularExpression camelHump("(?<=[a-z]{2})(?=[A-Z])");
    static const QRegularExpression punctuation(R"([^\p{L}\d%]+)");
    return title.replace(camelHump, " ").toLower().split(punctuation, Qt::SkipEmptyParts);
}

std::optional<double> unitOf(const QString &title)
{
    std::optional<double> unit;
    for (const QString &part : titleWords(title)) {
        if (const auto seconds = secondsPerUnit(part))
            unit = seconds;
    }
    return unit;
}

void Header::assign(const QString &key, const QString &title)
{
    const qsizetype column = titles.indexOf(title);
    columns.removeIf([&](const auto &entry) { return entry.value() == column; });
    columns[key] = column;
    isSweep = isSweep && key != u"name";
    if (key == u"time_s")
        secondsPerUnit = unitOf(title);
}

std::optional<Header> findHeader(QByteArrayView head)
{
    std::optional<Header> secondBest;
    LineSplitter lines(head);
    for (auto line = lines.next(); line && line->place.line <= mostTitleLines;
         line = lines.next()) {
        if (line->bytes.size() > longestHeader || line->bytes.contains("\":"))
            continue;
        // Commas come last, as they may be decimal marks.
        for (const char separator : {';', '\t', '|', ','}) {
            if (!line->bytes.contains(separator))
                continue;
            Header header = readHeader(*line, QLatin1Char(separator));
            if (header.isUsable())
                return header;
            Header sweep = header;
            asSweep(sweep);
            if (!(secondBest && secondBest->isSweep) && hasSweepRows(sweep, lines)
                && !sweepColumnsOf(sweep).isEmpty())
                secondBest = sweep;
            if (!secondBest && standsAboveNumbers(header, lines))
                secondBest = header;
        }
    }
    return secondBest;
}

} // namespace Layerscope::Csv
