#include "results.h"

#include "cellnumber.h"
#include "cells.h"
#include "jsondocument.h"
#include "linereader.h"
#include "quantity.h"
#include "text.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope::LlamaBench {
namespace {

using Fields = QMap<QString, QString>;

// The Markdown table has shorter titles than the other forms, and none for some of their fields.
QString titleOf(const QString &field)
{
    static const QHash<QString, QString> titles = {
        {"model_type", "model"}, {"model_size", "size"},    {"backends", "backend"},
        {"n_gpu_layers", "ngl"}, {"n_threads", "threads"},  {"flash_attn", "fa"},
        {"use_mmap", "mmap"},    {"split_mode", "sm"},      {"tensor_split", "ts"},
        {"devices", "dev"},      {"no_kv_offload", "nkvo"}, {"build_number", "build"},
        {"avg_ts", "t/s"}};
    return titles.value(field, field);
}

double numberIn(const QString &text)
{
    const CellNumber number(text);
    return number.suffix.isEmpty() ? number.value(number.decimalMark().value_or(u'.')).value_or(0)
                                   : 0;
}

qint64 countIn(const QString &text)
{
    return qint64(std::clamp(numberIn(text), -1.0, 1e9));
}

QString takeBackend(Fields &fields)
{
    QString backend = fields.take("backend");
    // Before 2025, each back end had a column.
    for (const char *name : {"CUDA", "Vulkan", "Kompute", "Metal", "SYCL", "OpenCL", "BLAS"}) {
        const QString flag = fields.take(QString(name).toLower()).toLower();
        if (backend.isEmpty() && (flag == u"1" || flag == u"true"))
            backend = name;
    }
    return backend.isEmpty() ? "CPU" : backend;
}

std::optional<Result> resultOf(Fields fields)
{
    // Windows consoles garble the "±" between the mean and its deviation.
    static const QRegularExpression rate(
        R"(^(\d[\d.,\s]*(?:e[-+]?\d+)?)(?:[^\d.,\s]\D*([\d.,]+))?$)");
    static const QRegularExpression test(R"(^(?:pp ?(\d+))?\+?(?:tg ?(\d+))?(?: ?@ ?d(\d+))?$)");
    static const QRegularExpression gpuSeparator(R"(, |/(?!\d|PCIe))");
    const auto rates =
        rate.match(fields.take("t/s").toLower().normalized(QString::NormalizationForm_KC));
    const auto sizes = test.match(fields.take("test").toLower());
    const auto either = [&](const QString &printed, const char *field) {
        const QString own = fields.take(field);
        return printed.isEmpty() ? own : printed;
    };
    Result result{.model = fields.take("model"),
                  .backend = takeBackend(fields),
                  .gpus = fields.take("gpu_info").split(gpuSeparator, Qt::SkipEmptyParts),
                  .cpu = fields.take("cpu_info"),
                  .prompt = countIn(either(sizes.captured(1), "n_prompt")),
                  .generated = countIn(either(sizes.captured(2), "n_gen")),
                  .depth = countIn(either(sizes.captured(3), "n_depth")),
                  .tokensPerS = numberIn(rates.captured(1)),
                  .spreadPerS = numberIn(either(rates.captured(2), "stddev_ts"))};
    if (result.model.isEmpty() || result.tokensPerS < 1e-6 || result.tokensPerS > 1e12
        || result.prompt + result.generated <= 0
        || std::min({result.prompt, result.generated, result.depth}) < 0)
        return std::nullopt;
    if (const auto bytes = parseNumber(fields.value("size")))
        fields["size"] = QString("%1 GiB").arg(*bytes / (1 << 30), 0, 'f', 2);
    // What is left are settings, but for other measurements, a path and what repeats the model.
    static const QRegularExpression noSetting(
        R"(^$|^(avg|stddev|samples|model)_|^params$|t/s|test_time|build_commit)");
    fields.removeIf([](Fields::iterator field) { return field.key().contains(noSetting); });
    // Spreadsheets and pandas give whole numbers a decimal point.
    static const QRegularExpression zeroDecimals(R"((?<=\d)[.,]0$)");
    for (QString &value : fields)
        value.remove(zeroDecimals);
    result.settings = fields;
    return result;
}

class Collector
{
public:
    explicit Collector(Input &input)
        : m_input(input)
    {}

    // Null if the row is damaged.
    Result *add(const Fields &fields, Place place, const QString &sourceText)
    {
        auto result = resultOf(fields);
        if (!result) {
            reportDamage(place);
            return nullptr;
        }
        result->place = place;
        result->sourceText = sourceText;
        return &results.emplace_back(std::move(*result));
    }

    // The loader then says that the rest was skipped.
    bool isOverLimit() const { return std::ssize(results) > m_input.limits().runs; }

    void reportDamage(Place place)
    {
        m_input.reportLoss(
            Tr::tr("the row does not fit the header, or is cut off, and was skipped"), place);
    }

    std::vector<Result> results;

private:
    Input &m_input;
};

QStringList cellsOf(const QString &line, QChar separator, bool *hasOpenQuote = nullptr)
{
    QStringList cells = splitCells(line, separator, hasOpenQuote);
    for (QString &cell : cells)
        cell.remove(u'*'); // People make their best result bold.
    return cells;
}

struct Header
{
    QChar separator;
    QStringList titles;
};

std::optional<Header> headerIn(const QString &line)
{
    static const QRegularExpression rate("t/s|avg[_ ]ts",
                                         QRegularExpression::CaseInsensitiveOption);
    if (!line.contains(rate))
        return std::nullopt;
    Header header{line.contains(u'|') ? u'|' : likelySeparator(line)};
    for (const QString &cell : cellsOf(line.toLower(), header.separator))
        header.titles += titleOf(QString(cell).replace(u' ', u'_'));
    const auto has = [&](const char *title) { return header.titles.contains(title); };
    return has("t/s") && has("model") && (has("test") || has("n_gen")) ? std::optional(header)
                                                                       : std::nullopt;
}

// Markdown names no GPU, but the back end does so above the table.
void noteGpu(const QString &line, QStringList &gpus)
{
    static const QRegularExpression gpu(
        R"((?|^Device (\d+): ([^,]+),|ggml_vulkan: (\d+) = (.+?)(?: \([^|]*)? \||^Vulkan(\d+): (.+?)(?: \([^|]*)? \|)"
        R"(|ggml_metal\w*: ()(?:GPU name|picking default device): +(?:MTL\d \()?(Apple [^)]+)))");
    static const QRegularExpression chip(R"(\bgfx\w+)", QRegularExpression::CaseInsensitiveOption);
    const auto match = gpu.match(line);
    if (!match.hasMatch())
        return;
    QString name = match.captured(2).trimmed();
    // AMD's drivers give this name to many chips.
    if (name == u"AMD Radeon Graphics")
        name = (name + ' ' + chip.match(line).captured().toLower()).trimmed();
    gpus = gpus.mid(0, match.captured(1).toInt()) << name;
}

std::vector<Result> readTables(Input &input)
{
    static const QRegularExpression rule(R"(^[-|:\s,;"]*$)");
    static const QRegularExpression test(R"(\b(pp|tg) ?\d)",
                                         QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression build(R"(^build: \w+ \((\d+)\))");
    Collector collector(input);
    std::optional<Header> header;
    QStringList gpus;
    size_t firstOfBuild = 0;
    bool isInTable = false; // No blank line has come since its header or its last row.
    bool isRowLast = false;
    LineReader lines(input);
    while (const auto line = collector.isOverLimit() ? std::nullopt : lines.next()) {
        const QString text = plainText(line->bytes).trimmed();
        isInTable = isInTable && !text.isEmpty();
        if (text.contains(rule))
            continue;
        isRowLast = false;
        if (const auto next = headerIn(text)) {
            header = next;
            isInTable = true;
            continue;
        }
        if (const auto match = build.match(text); match.hasMatch()) {
            for (; firstOfBuild < collector.results.size(); ++firstOfBuild)
                collector.results[firstOfBuild].settings.insert("build", match.captured(1));
            header.reset(); // Tables of other programs may follow.
        }
        noteGpu(text, gpus);
        if (!header || (!isInTable && header->separator == u'|' && !text.contains(test)))
            continue;
        isInTable = true;
        bool isCut = false;
        const QStringList cells = cellsOf(text, header->separator, &isCut);
        if (isCut || cells.size() != header->titles.size()) {
            // The back end's messages come between the rows.
            if (text.startsWith(u'|') || text.startsWith(u'"')
                || 2 * cells.size() > header->titles.size() + 2)
                collector.reportDamage(line->place);
            continue;
        }
        if (isTotalLabel(cells.first()))
            continue;
        Fields fields;
        for (qsizetype column = 0; column < cells.size(); ++column)
            fields[header->titles[column]] = cells[column];
        Result *result = collector.add(fields, line->place, excerpt(line->bytes));
        if (result && !fields.contains("gpu_info"))
            result->gpus = gpus;
        isRowLast = !line->isTerminated;
    }
    if (isRowLast)
        input.markOpenEnded();
    return std::move(collector.results);
}

std::vector<Result> readJson(Input &input)
{
    Collector collector(input);
    JsonDocument::forEach(input, [&](JsonDocument &document) {
        const Json root = document.root();
        for (const Json &test : root.isArray() ? wholeObjects(root) : QList{root}) {
            if (test.isCutOff() || collector.isOverLimit())
                continue;
            Fields fields;
            for (const auto &[key, value] : test.members())
                fields[titleOf(key)] = value.text();
            if (Result *result =
                    collector.add(fields, document.locate(fields.value("model")), excerpt(test)))
                result->repetitions = test["samples_ts"].size();
        }
    });
    return std::move(collector.results);
}

bool hasHeader(QByteArrayView head)
{
    LineSplitter lines(head);
    while (const auto line = lines.next()) {
        if (headerIn(plainText(line->bytes)))
            return true;
    }
    return false;
}

} // namespace

bool holdsResults(QByteArrayView head)
{
    return (hasJsonKey(head, "avg_ts") && hasJsonKey(head, "model_type")) || hasHeader(head);
}

std::vector<Result> readResults(Input &input)
{
    return hasJsonKey(input.head(), "avg_ts") && !hasHeader(input.head()) ? readJson(input)
                                                                          : readTables(input);
}

} // namespace Layerscope::LlamaBench
