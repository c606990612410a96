#include "consolelog.h"

#include "invocation.h"
#include "layerinfo.h"
#include "linereader.h"
#include "text.h"
#include "tr.h"

#include <QRegularExpression>

#include <span>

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
            const QString text = whole.sliced(match.capturedLength()).trimmed();
            // A star marks trtexec's warnings about its own results.
            if (match.hasMatch() && match.captured(1) != u"I"
                && (m_isInTable || !text.startsWith(u"* ")))
                continue;
            m_place = line->place;
            if (m_invocation.endsBefore(text))
                endInvocation();
            if (std::ssize(m_runs) > m_input.limits().runs)
                break; // The loader says so.
            if (const auto header = tableHeader().match(text); header.hasMatch())
                beginTable(header);
            else if (m_isInTable)
                readRow(text, *line);
            else
                readFact(text);
        }
        if (m_state == State::Running && m_firstOfInvocation == m_runs.size())
            m_input.markOpenEnded();
        endInvocation();
        return std::move(m_runs);
    }

private:
    enum class State { Unknown, Running, Passed, Failed };

    void endInvocation()
    {
        endTable();
        const auto tables = std::span(m_runs).subspan(m_firstOfInvocation);
        for (Run &run : tables)
            m_invocation.describe(run);
        if (tables.empty() && m_invocation.hasLatency())
            m_runs.push_back(m_invocation.wholeNetwork());
        else if (tables.empty() && m_state == State::Running)
            m_input.reportLoss(Tr::tr("a call of trtexec is cut off before its times"), m_start);
        else if (tables.empty() && m_state == State::Failed)
            m_input.warn(Tr::tr("a call of trtexec failed, and has no times"), m_start);
        m_firstOfInvocation = m_runs.size();
        m_invocation = {};
        m_state = State::Unknown;
    }

    void readFact(const QString &text)
    {
        static const QRegularExpression count(R"(=== Profile \((\d+) iterations)");
        if (text.contains(u"&&&& RUNNING")) {
            m_state = State::Running;
            m_start = m_place;
        } else if (text.startsWith(u"&&&& ")) {
            m_state = text.startsWith(u"&&&& FAILED") ? State::Failed : State::Passed;
        } else if (text.startsWith(u"=== Profile")) {
            m_iterations = count.match(text).captured(1).toLongLong();
            if (m_iterations == 0)
                m_input.reportLoss(
                    Tr::tr(
                        "the number of iterations is unreadable, so times are the rounded means"),
                    m_place);
        }
        if (!m_invocation.read(text, m_place))
            m_input.reportLoss(Tr::tr("a time is unreadable, and was skipped"), m_place);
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
        if (m_runs.size() > m_firstOfInvocation && m_runs.back().layers.empty())
            m_runs.pop_back();
    }

    Input &m_input;
    std::vector<Run> m_runs;
    size_t m_firstOfInvocation = 0;
    Invocation m_invocation;
    State m_state = State::Unknown;
    Place m_start; // Of the invocation.
    qint64 m_iterations = 0;
    Place m_place;
    qsizetype m_numbers = 0;
    bool m_isInTable = false;
    bool m_namesFirst = false;
};

} // namespace

bool isConsoleLog(QByteArrayView head)
{
    return head.contains("&&&& RUNNING TensorRT.trtexec") || head.contains("=== Profile (")
           || head.contains("GPU Compute Time: min = ")
           || (head.contains("Average over ") && head.contains(" runs is "))
           || (head.contains("Avg.") && QString::fromLatin1(head).contains(tableHeader()));
}

std::vector<Run> readConsoleLog(Input &input)
{
    std::vector<Run> runs = LogReader(input).read();
    if (runs.empty())
        throw ParseError(Tr::tr("this log of trtexec has no times; the call failed, was cut off or "
                                "only built an engine"));
    return runs;
}

} // namespace Layerscope::TensorRt
