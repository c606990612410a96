#include "sweep.h"

#include "cellnumber.h"
#include "quantity.h"

#include <QRegularExpression>

namespace Layerscope::Csv {
namespace {

bool hasAnyOf(const QStringList &words, const QStringList &wanted)
{
    return std::ranges::find_first_of(words, wanted) != words.end();
}

bool namesSamples(const QStringList &words)
{
    static const QRegularExpression sample("(image|img|sample|item|frame)s?");
    return words.indexOf(sample) >= 0;
}

// A plain "throughput" may as well count batches or requests.
bool namesSampleRate(const QStringList &words)
{
    return words.contains("fps")
           || (namesSamples(words) && !hasAnyOf(words, {"time", "latency"})
               && (words.contains("throughput") || secondsPerUnit(words.last()) == 1));
}

double numberIn(const QStringList &row, qsizetype column)
{
    const CellNumber number(row.value(column));
    return number.value(number.decimalMark().value_or(u'.')).value_or(0);
}

// The largest over the smallest.
double spanOf(const QList<double> &values)
{
    return std::ranges::max(values) / std::ranges::min(values);
}

} // namespace

QList<SweepColumn> sweepColumnsOf(const Header &header)
{
    static const QStringList plain = {"time",    "latency", "duration", "elapsed",   "runtime",
                                      "dur",     "timing",  "batch",    "mean",      "avg",
                                      "average", "median",  "p50",      "inference", "lat"};
    static const QStringList sideWork = {
        "h2d",  "d2h",    "htod",    "dtoh",  "copy",       "memcpy",      "transfer", "queue",
        "load", "warmup", "compile", "build", "preprocess", "postprocess", "overhead"};
    QList<SweepColumn> columns;
    for (const QString &title : header.timeTitles) {
        QStringList parts = titleWords(title);
        if (namesSamples(parts) || hasAnyOf(parts, {"token", "request"})
            || hasAnyOf(parts, sideWork) || (header.secondsPerUnit && !unitOf(title)))
            continue;
        parts.removeIf(
            [](const QString &part) { return plain.contains(part) || secondsPerUnit(part); });
        const SweepColumn column{header.titles.indexOf(title), parts.join(u' '), unitOf(title)};
        const auto same = std::ranges::find(columns, column.runtime, &SweepColumn::runtime);
        if (same == columns.end())
            columns += column;
        else if (column.position == header.columns["time_s"])
            *same = column;
    }
    // Beside a plain latency, the other times are its parts or its bounds, not runtimes.
    if (const auto whole = std::ranges::find(columns, QString(), &SweepColumn::runtime);
        whole != columns.end())
        return {*whole};
    if (columns.size() == 1)
        columns.first().runtime.clear();
    return columns;
}

SweepColumn sweepColumnAt(const Header &header, qsizetype position)
{
    using enum SweepColumn::Holds;
    const QStringList words = titleWords(header.titles[position]);
    if (namesSampleRate(words))
        return {.position = position, .holds = SampleRate};
    return {position,
            {},
            unitOf(header.titles[position]),
            namesSamples(words) ? SampleTime : BatchTime};
}

std::optional<SweepColumn> rateThatContradicts(const SweepColumn &time, const Header &header,
                                               const QList<QStringList> &rows)
{
    for (qsizetype rate = 0; rate < header.titles.size(); ++rate) {
        if (!namesSampleRate(titleWords(header.titles[rate])))
            continue;
        QList<double> batches;
        QList<double> samples;
        for (const QStringList &row : rows) {
            const double batch = numberIn(row, header.columns["batch"]);
            const double count = numberIn(row, rate) * numberIn(row, time.position);
            if (batch > 0 && count > 0) {
                batches += batch;
                samples += count;
            }
        }
        if (!batches.isEmpty() && spanOf(batches) >= 2 && spanOf(samples) < 1.05)
            return sweepColumnAt(header, rate);
    }
    return std::nullopt;
}

bool isSweepSetting(const QString &key)
{
    static const QRegularExpression setting(
        "(^|_)(seq|len|length|threads?|workers?|resolution|width|height|streams?|gpus|dtype|quant|"
        "quantization|mode|variant|config|method|impl)(_|$)"
        "|(^|_)(size|tokens)$");
    return key.contains(setting);
}

QString withoutBatch(QString label)
{
    static const QRegularExpression batch(R"([-_, ]*(?<![a-z])(bs|batch([-_ ]?size)?)[-_=: ]?\d+)",
                                          QRegularExpression::CaseInsensitiveOption);
    return label.remove(batch);
}

} // namespace Layerscope::Csv
