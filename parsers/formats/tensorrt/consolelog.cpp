#include "consolelog.h"

#include "layerinfo.h"
#include "linereader.h"
#include "text.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope::TensorRt {
namespace {

// In older releases the name comes first, and the oldest have no median.
const QRegularExpression &tableHeader()
{
    static const QRegularExpression header(
        R"((Layer\s+)?Time ?\(ms\)\s+Avg\.( Time )?\(ms\)\s+(Median( Time )?\(ms\)\s+)?Time ?\(?%)");
    return header;
}

class LogReader
{
public:
    explicit LogReader(Input &input)
        : m_input(input)
    {}

    std::vector<Run> read() &&
    {
        static const QRegularExpression prefix(R"(^.*?\[([IWEV])\] ?)");
        LineReader lines(m_input);
        while (const auto line = lines.next()) {
            const QString whole = plainText(line->bytes);
            const auto match = prefix.match(whole);
            if (match.hasMatch() && match.captured(1) != u"I")
                continue;
            const QString text = whole.sliced(match.capturedLength()).trimmed();
            m_place = line->place;
            if (const auto header = tableHeader().match(text); header.hasMatch())
                beginTable(header);
            else if (text.startsWith(u"&&&& RUNNING"))
                beginLog();
            else if (m_isInTable)
                readRow(text, *line);
            else
                readFact(text);
        }
        endTable();
        for (size_t index = m_firstOfLog; index < m_runs.size(); ++index)
            describe(m_runs[index]);
        return std::move(m_runs);
    }

private:
    void beginLog()
    {
        endTable();
        for (; m_firstOfLog < m_runs.size(); ++m_firstOfLog)
            describe(m_runs[m_firstOfLog]);
        m_conditions = {};
        m_latencyS.reset();
    }

    void readFact(const QString &text)
    {
        static const QRegularExpression count(R"(=== Profile \((\d+) iterations)");
        static const QRegularExpression batch(
            R"(^(?:Batch: |Input inference shapes? ?: \S+?=|(?:Created input|Input) binding for .* with dimensions )(\d+)(x|$))");
        static const QRegularExpression latency(
            R"(^GPU Compute(?: Time:)? .*\bmean(?: =|:) (\S+) ms)");
        // TensorRT 7 gives each statistic a line, under a heading.
        const bool isStatistic =
            text.startsWith(u"min: ") || text.startsWith(u"max: ") || text.startsWith(u"mean: ");
        if (!isStatistic)
            m_heading = text;
        if (text.startsWith(u"=== Profile")) {
            m_iterations = count.match(text).captured(1).toLongLong();
            if (m_iterations == 0)
                m_input.reportLoss(
                    Tr::tr(
                        "the number of iterations is unreadable, so times are the rounded means"),
                    m_place);
        } else if (text.startsWith(u"Selected Device: ")) {
            m_conditions.set(Condition::Device, text.section(u':', 1).trimmed());
        } else if (text.startsWith(u"Precision: FP32")) {
            // These are only allowed, and the builder takes the fastest.
            for (const auto &[flag, type] : {std::pair("FP32", "float32"),
                                             {"BF16", "bfloat16"},
                                             {"FP16", "float16"},
                                             {"INT8", "int8"}}) {
                if (text.contains(flag) && !m_isLoaded)
                    m_conditions.set(Condition::Precision, type, Origin::Inferred);
            }
        } else if (text.startsWith(u"Format: ")) {
            m_isLoaded = text.endsWith(u'*');
        } else if (const auto size = batch.match(text); size.hasMatch() && !m_conditions.batch()) {
            m_conditions.setBatch(size.captured(1).toLongLong(), Origin::Inferred);
        } else if (const auto mean = parseNumber(
                       latency.match(isStatistic ? m_heading + ' ' + text : text).captured(1))) {
            m_latencyS = *mean / 1000;
        }
    }

    void beginTable(const QRegularExpressionMatch &header)
    {
        endTable();
        m_isInTable = true;
        m_namesFirst = !header.captured(1).isEmpty();
        m_numbers = header.captured(3).isEmpty() ? 3 : 4;
        m_runs.emplace_back();
    }

    void readRow(const QString &text, const Line &line)
    {
        static const QRegularExpression filler(R"(^[-=\s]*$)");
        if (text.contains(filler))
            return;
        const QStringList parts = words(text);
        const QStringList numbers =
            m_namesFirst ? parts.mid(parts.size() - m_numbers) : parts.mid(0, m_numbers);
        const auto isNumber = [](const QString &part) { return parseNumber(part).has_value(); };
        if (parts.size() <= m_numbers || !std::ranges::all_of(numbers, isNumber)) {
            if (std::ranges::any_of(numbers, isNumber) || !line.isTerminated)
                m_input.reportLoss(Tr::tr("the row is damaged or cut off, and was skipped"),
                                   m_place);
            return;
        }
        const QString name =
            (m_namesFirst ? parts.first(parts.size() - m_numbers) : parts.sliced(m_numbers))
                .join(u' ');
        // The total has more digits than the mean.
        const double timeS = (m_iterations > 0 ? numbers[0].toDouble() / double(m_iterations)
                                               : numbers[1].toDouble())
                             / 1000;
        Run &run = m_runs.back();
        if (name == u"Total") {
            run.statedTimeS = timeS;
            run.statedRoundingS =
                double(run.layers.size()) * 0.5e-5 / double(std::max<qint64>(m_iterations, 1));
            m_isInTable = false;
            m_iterations = 0;
            return;
        }
        Layer &layer = run.layers.emplace_back(layerNamed(name));
        layer.timeS = timeS;
        layer.samples = m_iterations > 0 ? std::optional(m_iterations) : std::nullopt;
        layer.place = m_place;
        layer.sourceText = excerpt(line.bytes);
        m_input.checkLayerCount(std::ssize(run.layers));
    }

    void endTable()
    {
        if (std::exchange(m_isInTable, false))
            m_input.reportLoss(Tr::tr("the table has no total, so it may lack layers"), m_place);
    }

    void describe(Run &run) const
    {
        run.conditions = m_conditions;
        if (m_latencyS > 0 && isPlausibleTime(*m_latencyS))
            run.stepTimeS = m_latencyS;
    }

    Input &m_input;
    std::vector<Run> m_runs;
    size_t m_firstOfLog = 0;
    Conditions m_conditions;
    std::optional<double> m_latencyS;
    QString m_heading;
    qint64 m_iterations = 0;
    Place m_place;
    qsizetype m_numbers = 0;
    bool m_isInTable = false;
    bool m_namesFirst = false;
    bool m_isLoaded = false; // An engine that was built earlier, with other flags.
};

} // namespace

bool isConsoleLog(QByteArrayView head)
{
    return head.contains("&&&& RUNNING TensorRT.trtexec") || head.contains("=== Profile (")
           || (head.contains("Avg.") && QString::fromLatin1(head).contains(tableHeader()));
}

std::vector<Run> readConsoleLog(Input &input)
{
    std::vector<Run> runs = LogReader(input).read();
    std::erase_if(runs, [](const Run &run) { return run.layers.empty(); });
    if (runs.empty())
        throw ParseError(Tr::tr("this log of trtexec has no times of layers; run it with "
                                "--dumpProfile, or with --exportProfile=FILE and open that"));
    return runs;
}

} // namespace Layerscope::TensorRt
