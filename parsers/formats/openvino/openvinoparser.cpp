#include "appendedruns.h"
#include "cells.h"
#include "consolelog.h"
#include "jsondocument.h"
#include "linereader.h"
#include "parserplugin.h"
#include "quantity.h"
#include "text.h"

#include <QDir>
#include <QRegularExpression>

namespace Layerscope::OpenVino {
namespace {

// The columns of a block, by their titles without case, spaces and punctuation.
class Columns
{
public:
    Columns() = default;
    explicit Columns(const QString &header)
        : m_separator(likelySeparator(header))
    {
        static const QRegularExpression extras("ms[^a-z]*$|[^a-z]");
        for (const QString &title : split(header))
            m_keys += title.toLower().remove(extras);
    }

    static bool isHeader(const QString &text)
    {
        static const QRegularExpression titles("^(?=.*layer[ _-]?name).*exec[ _-]?status",
                                               QRegularExpression::CaseInsensitiveOption);
        return text.size() < 1000 && text.contains(titles);
    }

    QStringList split(const QString &text) const { return splitCells(text, m_separator); }
    QString cell(const QStringList &cells, const char *key) const
    {
        return cells.value(m_keys.indexOf(key));
    }
    // The time may have lost digits unless a cell or the line's end follows it.
    bool isWhole(const QStringList &cells, const Line &line) const
    {
        const qsizetype needed = m_keys.size() - m_keys.count(QString());
        return cells.size() >= needed
               && (line.isTerminated || cells.size() > m_keys.indexOf("realtime") + 1);
    }

private:
    QChar m_separator = u';';
    QStringList m_keys;
};

QList<Block> readCsv(Input &input)
{
    QList<Block> blocks;
    Columns columns;
    bool isOpen = false;
    bool hasTotals = true;
    Place last;
    LineReader lines(input);
    while (const auto line = lines.next()) {
        const QString text = plainText(line->bytes);
        last = line->place;
        if (!line->isTerminated)
            input.markOpenEnded();
        if (Columns::isHeader(text)) {
            columns = Columns(text);
            hasTotals = hasTotals && !text.contains("proportion"); // Sorted reports end otherwise.
            blocks.emplace_back();
            isOpen = true;
            continue;
        }
        // Rows outside a block would silently be missing from the mean.
        if (!isOpen && text.contains("EXECUTED"))
            input.reportLoss(Tr::tr("the row has no header above it, and was skipped"),
                             line->place);
        const QStringList cells = isOpen ? columns.split(text) : QStringList();
        const QString name =
            columns.isWhole(cells, *line) ? columns.cell(cells, "layername") : QString();
        const QString status = columns.cell(cells, "execstatus");
        const auto milliseconds = millisecondsIn(columns.cell(cells, "realtime"));
        if (name == u"Total" && status.isEmpty()) {
            blocks.last().totalMs = milliseconds;
            isOpen = false;
        } else if (!name.isEmpty()) {
            blocks.last().counters += Counter{name,
                                              status,
                                              columns.cell(cells, "layertype"),
                                              columns.cell(cells, "exectype"),
                                              milliseconds,
                                              line->place,
                                              excerpt(line->bytes)};
        } else if (cells.size() > 1 && !cells.join(QString()).isEmpty()
                   && !text.startsWith("Total")) {
            input.reportLoss(Tr::tr("the row is damaged or cut off, and was skipped"), line->place);
        }
    }
    if (isOpen && hasTotals)
        input.reportLoss(
            Tr::tr("the file is cut off: its last block has no total, and may lack layers"), last);
    return blocks;
}

// Appended reports look like the requests of a detailed one. But requests share their nodes, and a
// report of averages has only one block.
QList<Report> reportsAmong(const QList<Block> &blocks, const QString &fileName)
{
    const auto nodesOf = [](const Block &block) {
        QSet<QString> names;
        for (const Counter &counter : block.counters)
            names += counter.name;
        return names;
    };
    const QSet<QString> first = nodesOf(blocks.value(0));
    // A block without its total was cut off, and may lack some.
    const auto isRequest = [&](const Block &block) {
        return block.totalMs ? nodesOf(block) == first : first.contains(nodesOf(block));
    };
    if (!fileName.contains(u"average") && std::ranges::all_of(blocks, isRequest))
        return {{blocks}};
    QList<Report> reports;
    for (const Block &block : blocks)
        reports += Report{{block}};
    return reports;
}

QList<Block> readJson(JsonDocument &document)
{
    QList<Block> blocks;
    for (const Json &request : document.root()["detailed_performance"].elements()
                                   + QList{document.root()["avg_performance"]}) {
        Block block;
        for (const Json &node : wholeObjects(request["nodes"])) {
            block.counters += Counter{node["name"].string(),
                                      node["status"].string(),
                                      node["node_type"].string(),
                                      node["exec_type"].string(),
                                      node["real_time"].number(),
                                      document.locate(node["name"].string()),
                                      excerpt(node)};
        }
        if (!block.counters.isEmpty())
            blocks += block;
    }
    return blocks;
}

void addLayers(const QList<Block> &blocks, Input &input, Run &run, ProfileBuilder &builder)
{
    QHash<std::pair<QString, int>, size_t> rows; // By name and occurrence.
    qint64 idle = 0;
    for (const Block &block : blocks) {
        QHash<QString, int> seen;
        for (const Counter &counter : block.counters) {
            if (!counter.status.contains("EXECUTED", Qt::CaseInsensitive)) {
                static const QRegularExpression idleStatus(
                    "NOT.RUN|OPTIMIZED.OUT", QRegularExpression::CaseInsensitiveOption);
                if (!counter.status.contains(idleStatus)) {
                    input.reportLoss(Tr::tr("the node’s status is unknown, so it was skipped"),
                                     counter.place);
                    continue;
                }
                idle += &block == &blocks.first() ? 1 : 0;
                continue;
            }
            const std::pair key(counter.name, seen[counter.name]++);
            if (!rows.contains(key)) {
                rows.insert(key, run.layers.size());
                run.layers.push_back(
                    {.name = counter.name,
                     .type = builder.intern(counter.type),
                     .module = counter.name.contains(u'/')
                                   ? builder.intern(counter.name.section(u'/', 0, -2,
                                                                         QString::SectionSkipEmpty))
                                   : QString(),
                     .role = counter.type == u"Reorder" || counter.type == u"Convert"
                                 ? Role::Conversion
                                 : Role::Operator,
                     .details = {{Tr::tr("Node"), Tr::tr("Implementation"),
                                  counter.implementation}},
                     .place = counter.place,
                     .sourceText = counter.source});
            }
            Layer &layer = run.layers[rows[key]];
            if (const double seconds = counter.milliseconds.value_or(-1) / 1000;
                isPlausibleTime(seconds)) {
                layer.samples = layer.samples.value_or(0) + 1;
                layer.timeS =
                    layer.timeS.value_or(0) + (seconds - layer.timeS.value_or(0)) / *layer.samples;
            } else {
                input.reportLoss(Tr::tr("the time is impossible; the layer is kept without one"),
                                 counter.place);
            }
        }
    }
    if (std::ranges::all_of(blocks, [](const Block &block) {
            return block.totalMs && isPlausibleTime(*block.totalMs / 1000);
        })) {
        for (const Block &block : blocks)
            addKnown(run.statedTimeS, std::optional(*block.totalMs / 1000 / blocks.size()));
    }
    if (blocks.size() > 1)
        run.notes += Tr::tr("Times are means over %1 blocks, which are assumed to be the parallel "
                            "requests of one run.")
                         .arg(blocks.size());
    if (idle > 0)
        run.notes += Tr::tr("The list leaves out %Ln node(s) that did not run.", nullptr, idle);
}

// The summary beside the counters has no layers, but names the device and the batch.
void readSummary(Input &input, Run &run)
{
    LineReader lines(input);
    while (const auto line = lines.next()) {
        const QStringList cells = splitCells(plainText(line->bytes), u';');
        if (cells[0] == u"target device")
            run.conditions.set(Condition::Device, cells.value(1));
        else if (cells[0] == u"batch size")
            run.conditions.setBatch(cells.value(1).toLongLong());
    }
}

void addSummary(ParseContext &context, Run &run)
{
    context.findCompanion({"benchmark_report.csv"}, [&](Input &other) {
        const bool isSummary =
            other.head().contains("target device;")
            && QFileInfo(other.path()).dir() == QFileInfo(context.input().path()).dir();
        if (isSummary)
            readSummary(other, run);
        return isSummary;
    });
}

bool isJson(QByteArrayView head)
{
    return hasJsonKey(head, "exec_type") && hasJsonKey(head, "real_time");
}

} // namespace

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override
    {
        return {"openvino", tr("OpenVINO benchmark_app counters: its report or its console log")};
    }

    Match probe(QByteArrayView head) const override
    {
        LineSplitter lines(head.first(std::min<qsizetype>(head.size(), 8192)));
        while (const auto line = lines.next()) {
            if (Columns::isHeader(plainText(line->bytes)))
                return Match::Likely;
        }
        return isJson(head) || isConsoleLog(head) ? Match::Likely : Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        Input &input = context.input();
        QList<Report> reports;
        if (isJson(input.head()))
            JsonDocument::forEach(
                input, [&](JsonDocument &document) { reports += Report{readJson(document)}; });
        else if (isConsoleLog(input.head()))
            reports = readConsoleLog(input);
        else
            reports = reportsAmong(readCsv(input), context.fileName());

        AppendedRuns runs(builder);
        for (const Report &report : std::as_const(reports)) {
            Run &run = runs.add({.conditions = report.conditions});
            addLayers(report.blocks, input, run, builder);
            run.statedRoundingS = 0.5e-6 * run.layers.size();
            run.conditions.set(Condition::Pass, inferencePass);
            run.conditions.set(Condition::Clock, deviceClock);
            run.conditions.set(Condition::Runtime, "OpenVINO");
            // Of several runs, the summary describes only one.
            if (reports.size() == 1)
                addSummary(context, run);
        }
    }
};

} // namespace Layerscope::OpenVino

#include "openvinoparser.moc"
