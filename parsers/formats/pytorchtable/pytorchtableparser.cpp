#include "linereader.h"
#include "parserplugin.h"
#include "quantity.h"
#include "text.h"
#include "torchnames.h"

#include <QRegularExpression>
#include <QSet>

#include <cmath>

namespace Layerscope::PyTorchTable {
namespace {

struct Row
{
    QString name;
    QString shapes;
    double selfHostS = 0;
    double hostS = 0;
    double selfDeviceS = 0;
    double calls = 0;
    double hostShare = 0;
    Place place;
    QString source;

    // Kernels and copies have no host time at all.
    bool isOnDevice() const { return hostS == 0 && selfDeviceS > 0; }
};

struct Table
{
    QStringList titles; // Those after "Name", up to the count of calls.
    QString device; // "CUDA", or another name.
    QList<Row> rows;
    std::optional<double> hostTotalS;
    std::optional<double> deviceTotalS;
    Place place;
    bool isMarkdown = false;

    bool listsAllHostRows() const
    {
        double share = 0;
        for (const Row &row : rows)
            share += row.hostShare;
        return share >= 0.99;
    }
};

Table readHeader(const QString &text, Place place)
{
    static const QRegularExpression title(
        R"((?:Self )?[A-Z]{3,}(?: total %| total| time avg| Mem| %)?|(?:#|Number) of Calls)");
    static const QRegularExpression device("Self (?!CPU)([A-Z]{3,}) %");
    Table table{.device = device.match(text.simplified()).captured(1), .place = place};
    for (const auto &match : title.globalMatch(text.simplified())) {
        table.titles += match.captured();
        if (match.captured().endsWith("Calls"))
            break;
    }
    return table;
}

// Pasting shifts and collapses the columns, so cells are found by their form, not their position.
std::optional<Row> readRow(const Table &table, const QString &text)
{
    static const QRegularExpression start(R"(^(.*?) ((?:-?[\d.]+%|NaN|0) -?[\d.]+[mun]?s .*)$)");
    const auto match = start.match(text.simplified());
    QStringList tokens = match.captured(2).split(u' ');
    Row row{match.captured(1)};
    for (const QString &title : table.titles) {
        const qsizetype width = title.endsWith("Mem") ? 2 : 1;
        if (tokens.size() < width)
            return std::nullopt;
        const QString cell = tokens.first();
        tokens.remove(0, width);
        double *time = title == u"Self CPU" || title == u"Self CPU total" ? &row.selfHostS
                       : title == u"CPU total"                            ? &row.hostS
                       : title == "Self " + table.device                  ? &row.selfDeviceS
                                                                          : nullptr;
        // Ranges that cross make PyTorch print negative self times.
        if (time)
            *time = cell.startsWith(u'-') ? 0 : parseTime(cell).value_or(-1);
        if (time && !isPlausibleTime(*time))
            return std::nullopt;
        if (title.endsWith("Calls"))
            row.calls = cell.toInt();
        if (title.startsWith("Self CPU") && title.endsWith(u'%'))
            row.hostShare = cell.chopped(cell.endsWith(u'%') ? 1 : 0).toDouble() / 100;
    }
    static const QRegularExpression nestedList(R"(\[.*\])");
    row.shapes = nestedList.match(tokens.join(u' ')).captured();
    return row.calls > 0 ? std::optional(row) : std::nullopt;
}

// A table in Markdown has bars between its cells, and may escape what is in them.
QString withoutMarkdown(QString text)
{
    static const QRegularExpression bars(R"((?<!\\)\||`|\*\*)");
    static const QRegularExpression escape(R"(\\(?=[][_*<>|#]))");
    return text.contains(u'|') ? text.replace(bars, " ").remove(escape) : text;
}

QList<Table> readTables(Input &input)
{
    static const QRegularExpression header(R"(Name\s+Self\s+CPU)");
    static const QRegularExpression footer(R"(Self (\w+) time total: (\S+))");
    static const QRegularExpression time(R"(\d[mun]?s\b)");
    QList<Table> tables;
    LineReader lines(input);
    while (const auto line = lines.next()) {
        const QString text = withoutMarkdown(plainText(line->bytes));
        if (text.contains(header))
            tables.emplace_back(readHeader(text, line->place)).isMarkdown =
                line->bytes.contains('|');
        if (tables.isEmpty())
            continue;
        Table &table = tables.last();
        if (const auto total = footer.match(text.simplified()); total.hasMatch()) {
            if (const auto seconds = parseTime(total.captured(2));
                seconds && isPlausibleTime(*seconds))
                (total.captured(1) == u"CPU" ? table.hostTotalS : table.deviceTotalS) = seconds;
        } else if (table.hostTotalS || !text.contains(time)) {
            continue;
        } else if (auto row = readRow(table, text)) {
            row->place = line->place;
            row->source = excerpt(line->bytes);
            table.rows += *row;
        } else {
            input.reportLoss(Tr::tr("the row is damaged or cut off, and was skipped"), line->place);
        }
    }
    return tables;
}

QList<Row> kernelRows(const Table &table)
{
    // A range that is mirrored on the device spans the kernels inside it.
    QSet<QString> onHost;
    for (const Row &row : table.rows) {
        if (!row.isOnDevice())
            onHost.insert(row.name);
    }
    QList<Row> kernels = table.rows;
    kernels.removeIf([&](const Row &row) {
        return !row.isOnDevice() || row.name.startsWith("ProfilerStep")
               || row.name.endsWith(" Sync") || onHost.contains(row.name);
    });
    return kernels;
}

double deviceTime(const QList<Row> &rows)
{
    double sum = 0;
    for (const Row &row : rows)
        sum += row.selfDeviceS;
    return sum;
}

// The kernels that no operator launched. The table does not say which they are, so they are named
// only if they add up to the time that the operators leave over.
QList<Row> unclaimedKernels(const Table &table, const QList<Row> &operators)
{
    QList<Row> kernels = kernelRows(table);
    const double allS = std::min(deviceTime(kernels), table.deviceTotalS.value_or(1e9));
    const double unclaimedS = allS - deviceTime(operators);
    const double roundingS = 2e-3 * allS;
    if (!table.listsAllHostRows() || unclaimedS <= roundingS)
        return {};
    QSet<double> claimed;
    for (const Row &row : operators)
        claimed.insert(row.selfDeviceS);
    std::ranges::stable_sort(kernels, std::greater(), &Row::selfDeviceS);
    QList<Row> named;
    double leftS = unclaimedS;
    for (const Row &kernel : std::as_const(kernels)) {
        if (leftS > roundingS && kernel.selfDeviceS <= leftS + roundingS
            && !claimed.contains(kernel.selfDeviceS)) {
            named += kernel;
            leftS -= kernel.selfDeviceS;
        }
    }
    // Many small kernels could add up to it by chance.
    constexpr qsizetype mostNamed = 3;
    if (leftS <= roundingS && named.size() <= mostNamed)
        return named;
    return {{.name = "(kernels that no operator launched)",
             .selfDeviceS = unclaimedS,
             .place = table.place}};
}

// GPU time is listed twice, on the operator and on its kernel, so only one kind may be kept.
QList<Row> layerRows(const Table &table, bool isOnDevice)
{
    // The calls of CUDA, HIP, oneAPI, Ascend, MUSA and MTIA are no operators.
    static const QRegularExpression noLayer(
        R"(^(ProfilerStep|(cuda?|hip|ur|ze|pi|sycl|acl|aclrt|musa|mtia)[A-Z]|\[memory\]))");
    // PyTorch credits CUPTI's own work with the kernels of other rows, and leaves that out of its
    // total.
    static const QStringList overheads = {"Activity Buffer Request",
                                          "Buffer Flush",
                                          "Command Buffer Full",
                                          "Driver Compiler",
                                          "Instrumentation",
                                          "Lazy Function Loading",
                                          "Resource",
                                          "Runtime Triggered Module Loading",
                                          "Unknown",
                                          "Unrecognized"};
    QList<Row> host = table.rows;
    host.removeIf([&](const Row &row) {
        return row.isOnDevice() || row.name.contains(noLayer)
               || (isOnDevice && (row.selfDeviceS == 0 || overheads.contains(row.name)));
    });
    if (!isOnDevice)
        return host;
    return host.isEmpty() ? kernelRows(table) : host + unclaimedKernels(table, host);
}

// After the last step() the profiler begins one more step, which is empty. The device never sees
// it, and the operators' calls do not divide by it.
std::optional<double> stepCount(const Table &table)
{
    std::optional<double> onHost;
    std::optional<double> onDevice;
    for (const Row &row : table.rows) {
        if (row.name.startsWith("ProfilerStep"))
            (row.isOnDevice() ? onDevice : onHost) = row.calls;
    }
    if (!onHost || *onHost < 2)
        return onHost;
    const auto rowsDividedBy = [&](double steps) {
        return std::ranges::count_if(table.rows, [=](const Row &row) {
            return !row.name.startsWith("ProfilerStep") && std::fmod(row.calls, steps) == 0;
        });
    };
    const bool endsEmpty = onDevice ? *onDevice == *onHost - 1
                                    : rowsDividedBy(*onHost - 1) > 2 * rowsDividedBy(*onHost);
    return *onHost - (endsEmpty ? 1 : 0);
}

void addRun(const Table &table, ParseContext &context, Run &run)
{
    const auto marked = stepCount(table);
    const double given = marked ? *marked : context.iterations();
    const double steps = std::max(given, 1.0);
    if (given == 0)
        run.notes += Tr::tr(
            "The table does not say how many iterations it covers, so times are for all of them.");
    run.notes += Tr::tr("A row is all calls of an operator, not one layer.");

    const bool isOnDevice =
        std::ranges::any_of(table.rows, [](const Row &row) { return row.selfDeviceS > 0; });
    for (const Row &row : layerRows(table, isOnDevice)) {
        run.layers.push_back(
            {.name = row.shapes.isEmpty() ? row.name : row.name + ' ' + row.shapes,
             .type = row.name,
             .timeS = (isOnDevice ? row.selfDeviceS : row.selfHostS) / steps,
             .calls = row.calls > 0 ? std::optional(row.calls / steps) : std::nullopt,
             .role = namesCollective(row.name) ? Role::Collective : Role::Operator,
             .place = row.place,
             .sourceText = row.source});
    }
    if (const auto totalS = isOnDevice ? table.deviceTotalS : table.hostTotalS)
        run.statedTimeS = *totalS / steps;
    // Whoever turns a table into Markdown mostly leaves its totals behind.
    if (!table.hostTotalS && !(table.isMarkdown && table.listsAllHostRows()))
        context.input().reportLoss(
            Tr::tr("the table is cut off: it has no total, and may lack rows"), table.place);
    if (std::ranges::any_of(table.rows, [](const Row &row) {
            return !row.isOnDevice() && namesBackwardWork(row.name);
        }))
        run.conditions.set(Condition::Pass, trainingPass, Origin::Inferred);
    run.conditions.set(Condition::Clock, isOnDevice ? deviceClock : hostClock);
    run.conditions.set(Condition::Runtime, "PyTorch");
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
        return {"pytorch-table", tr("PyTorch’s printed key_averages() table")};
    }

    Match probe(QByteArrayView head) const override
    {
        LineSplitter lines(head);
        while (const auto line = lines.next()) {
            if (line->bytes.contains("Self")
                && withoutMarkdown(plainText(line->bytes)).simplified().contains("Name Self CPU"))
                return Match::Certain;
        }
        return Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        const QList<Table> tables = readTables(context.input());
        for (qsizetype index = 0; index < tables.size(); ++index) {
            Run &run = builder.addRun(RunKind::Network);
            addRun(tables[index], context, run);
            if (tables.size() > 1)
                run.variant = QString("table %1").arg(index + 1);
        }
    }
};

} // namespace Layerscope::PyTorchTable

#include "pytorchtableparser.moc"
