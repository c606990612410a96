#include "layerkey.h"
#include "linereader.h"
#include "parserplugin.h"
#include "text.h"

#include <QRegularExpression>

namespace Layerscope::DeepPool {
namespace {

// Each pattern allows a pasted line number first.
const QRegularExpression
    rowPattern(R"(^\s*(?:\d+[\s:|]+)?(\w+)(\{.*\})\[(\d+)\]\[?([\d,]+)\]?\s+(.*)$)");
const QRegularExpression totalPattern(R"(^\s*(?:\d+[\s:|]+)?(?:sum:|SUM\(avg\))\s*(\S*))");
const QRegularExpression labelPattern(R"(^\s*(?:\d+[\s:|]+)?#(\w\S*))");

constexpr double millisecond = 1e-3;

// The file records neither device nor network. Their names come from a title or the file name.
struct Names
{
    QString device;
    QString model;

    void learnFrom(const QString &title)
    {
        static const QRegularExpression gpu(
            "(?<![A-Z0-9])([AVHP]100|H200|A10G?|A40|L40S?|T4)(?!\\d)");
        static const QRegularExpression network(
            R"((?|([A-Za-z0-9]+)LayerGpuProfile|[A-Z]\d+_(\w+)\.prof))");
        if (device.isEmpty())
            device = gpu.match(title).captured(1);
        if (device.isEmpty())
            device = gpu.match(title.toUpper()).captured(1);
        if (model.isEmpty())
            model = network.match(title).captured(1);
    }
};

class TableReader
{
public:
    TableReader(ParseContext &context, ProfileBuilder &builder)
        : m_context(context)
        , m_input(context.input())
        , m_builder(builder)
    {}

    void read()
    {
        LineReader lines(m_input);
        while (const auto line = lines.next()) {
            readLine(*line);
            m_lastPlace = line->place;
        }
        if (m_run)
            m_input.reportLoss(
                Tr::tr("the file is cut off: its last block has no total, and may lack layers"),
                m_lastPlace);
    }

private:
    void readLine(const Line &line)
    {
        const QString text = plainText(line.bytes);
        if (const auto row = rowPattern.match(text); row.hasMatch()) {
            readRow(row, line);
        } else if (const auto total = totalPattern.match(text); total.hasMatch()) {
            endBlock(total.captured(1), line);
        } else if (text.contains("{\"") || text.contains("}[")) {
            m_input.reportLoss(Tr::tr("the row is damaged or cut off, and was skipped"),
                               line.place);
        } else if (const auto label = labelPattern.match(text); label.hasMatch()) {
            if (label.captured(1) != u"config")
                m_label = label.captured(1);
        } else if (m_columns == 0) {
            m_names.learnFrom(text);
        }
    }

    void readRow(const QRegularExpressionMatch &row, const Line &line)
    {
        const QStringList numbers = words(row.captured(5));
        const auto settings = m_json.parse(row.captured(2).toUtf8());
        const auto sample = parseShape(row.captured(4));
        const auto milliseconds = parseNumber(numbers.value(0));
        const qint64 batch = row.captured(3).toLongLong();
        // A file ends with a total, so a row at its very end may have lost digits.
        const bool mayBeCut =
            !line.isTerminated && (numbers.size() == 1 || numbers.size() < m_columns);
        if (!settings || !sample || batch < 1 || mayBeCut) {
            m_input.reportLoss(Tr::tr("the row is damaged or cut off, and was skipped"),
                               line.place);
            return;
        }
        m_columns = numbers.size();
        if (m_run && m_run->conditions.batch() != batch) {
            m_input.reportLoss(
                Tr::tr("the block before this row has no total, and may lack layers"), line.place);
            m_run = nullptr;
        }
        if (!m_run)
            startBlock(batch);

        const LayerKey key{row.captured(1), *settings, batch, *sample};
        Layer layer{
            .name = m_builder.intern(key.type + '_' + QString::number(m_run->layers.size() + 1)),
            .type = m_builder.intern(key.type),
            .inputs = {{.shape = Shape{batch} + *sample}},
            .workload = m_builder.intern(key.workload()),
            .parameters = key.parameters(),
            .place = line.place,
            .sourceText = excerpt(line.bytes)};
        if (milliseconds && isPlausibleTime(*milliseconds * millisecond))
            layer.timeS = *milliseconds * millisecond;
        else
            m_input.reportLoss(Tr::tr("the time is impossible; the layer is kept without one"),
                               line.place);
        addFurtherColumns(layer, numbers);
        m_run->layers.push_back(std::move(layer));
    }

    void addFurtherColumns(Layer &layer, const QStringList &numbers)
    {
        const QString section = Tr::tr("Further columns");
        if (numbers.size() == 3) {
            layer.details = {{section, Tr::tr("Forward"), numbers[1] + " µs"},
                             {section, Tr::tr("Backward"), numbers[2] + " µs"}};
            if (layer.type.startsWith("ReLU") && !m_run->layers.empty()) {
                m_run->addNote(
                    Tr::tr("A ReLU row includes the backward time of the layer before it."));
                layer.phase = Phase::Mixed;
                if (Layer &before = m_run->layers.back(); before.phase == Phase::Whole)
                    before.phase = Phase::Forward;
            }
        } else if (numbers.size() == 4 && numbers.count(numbers[0]) < 4) {
            // These are differences of cumulative percentiles, and so no spread of the layer.
            layer.details = {{section, Tr::tr("p50, p90, p99 (no spread)"),
                              numbers.sliced(1).join(", ") + " ms"}};
            m_run->addNote(Tr::tr("Times include the idle gaps between kernel launches."));
        }
    }

    void startBlock(qint64 batch)
    {
        m_names.learnFrom(m_context.fileName());
        m_run = &m_builder.addRun(RunKind::Network);
        Conditions &conditions = m_run->conditions;
        conditions.set(Condition::Device, m_names.device, Origin::Inferred);
        if (m_label.isEmpty())
            conditions.set(Condition::Model, m_names.model, Origin::Inferred);
        else
            conditions.set(Condition::Model, m_label);
        conditions.setBatch(batch);
        conditions.set(Condition::Pass, trainingPass, Origin::Inferred);
        conditions.set(Condition::Clock, deviceClock, Origin::Inferred);
        conditions.set(Condition::Runtime, "DeepPool");
    }

    void endBlock(const QString &total, const Line &line)
    {
        Run *run = std::exchange(m_run, nullptr);
        if (!run)
            return;
        // Rows are printed to 0.001 ms, and the total to 0.01 ms or better.
        static const QRegularExpression wholeTotal(R"(\.\d\d)");
        const auto milliseconds = parseNumber(total);
        if (!milliseconds || !isPlausibleTime(*milliseconds * millisecond)
            || (!line.isTerminated && !total.contains(wholeTotal))) {
            m_input.reportLoss(Tr::tr("the block's total is damaged or cut off"), line.place);
            return;
        }
        run->statedTimeS = *milliseconds * millisecond;
        run->statedRoundingS = (0.0005 * run->layers.size() + 0.005) * millisecond;
    }

    ParseContext &m_context;
    Input &m_input;
    ProfileBuilder &m_builder;
    JsonParser m_json;
    Names m_names;
    QString m_label;
    Run *m_run = nullptr; // The open block.
    qsizetype m_columns = 0; // Of the last row.
    Place m_lastPlace;
};

} // namespace

class Parser : public QObject, public ParserPlugin
{
    Q_OBJECT
    Q_PLUGIN_METADATA(IID LAYERSCOPE_PARSER_IID FILE "plugin.json")
    Q_INTERFACES(Layerscope::ParserPlugin)

public:
    Format format() const override
    {
        return {"deeppool", tr("DeepPool layer timings of a training step")};
    }

    Match probe(QByteArrayView head) const override
    {
        LineSplitter lines(head);
        while (const auto line = lines.next()) {
            if (line->bytes.contains("}[") && rowPattern.match(plainText(line->bytes)).hasMatch())
                return Match::Certain;
        }
        return Match::No;
    }

    void parse(ParseContext &context, ProfileBuilder &builder) const override
    {
        TableReader(context, builder).read();
    }
};

} // namespace Layerscope::DeepPool

#include "deeppoolparser.moc"
