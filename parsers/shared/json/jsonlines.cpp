#include "jsonlines.h"

#include "jsonrepair.h"
#include "text.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope {
namespace {

bool continuesValue(char firstOfLine)
{
    return QByteArrayView(" \t}]").contains(firstOfLine);
}

// Extends a line that holds only an opening bracket over the indented lines after it.
void gatherIndentedValue(Line &line, LineSplitter &lines)
{
    LineSplitter ahead = lines;
    while (const auto next = ahead.next()) {
        if (next->bytes.isEmpty() || !continuesValue(next->bytes.front()))
            return;
        line.bytes = QByteArrayView(line.bytes.begin(), next->bytes.end());
        line.isTerminated = next->isTerminated;
        lines = ahead;
    }
}

} // namespace

bool anyJsonLine(QByteArrayView head, const std::function<bool(Json)> &test)
{
    constexpr qsizetype bytesToTry = qsizetype(64) << 10;
    const char lineEnd = lineEndOf(head);
    const qsizetype end = head.indexOf(lineEnd, bytesToTry);
    bool found = false;
    // Every file is probed, and the events of an indented trace are slow to take for lines.
    int valuesToTry = 25;
    JsonLineBlock((end < 0 ? head : head.first(end)).toByteArray(), lineEnd)
        .scan(
            [&](Json value, const Line &) {
                --valuesToTry;
                return found = test(value);
            },
            [&](const Line &) { return found || valuesToTry == 0; });
    return found;
}

JsonLineBlock::JsonLineBlock(QByteArray text, char lineEnd)
    : m_text(std::move(text))
    , m_lineEnd(lineEnd)
{
    m_text.append(JsonParser::padding, ' ');
}

qsizetype JsonLineBlock::findBorder(QByteArrayView text, char lineEnd)
{
    for (qsizetype end = text.size() - 1; end > 0;) {
        end = text.first(end).lastIndexOf(lineEnd);
        if (end < 0)
            break;
        // Pasted records can all be indented, but only a whole one opens with a key or a number.
        const QByteArrayView next = text.sliced(end + 1);
        if (!continuesValue(next.front()) || next.trimmed().startsWith("{\""))
            return end + 1;
    }
    return 0;
}

void JsonLineBlock::scan(const std::function<bool(Json, const Line &)> &take,
                         const std::function<bool(const Line &)> &takeUnparsed)
{
    JsonParser parser;
    LineSplitter lines(QByteArrayView(m_text).chopped(JsonParser::padding), m_lineEnd, {0, 0});
    while (auto line = lines.next()) {
        if (line->bytes.size() == 1 && (line->bytes.front() == '{' || line->bytes.front() == '['))
            gatherIndentedValue(*line, lines);
        const QByteArrayView content = line->bytes.trimmed();
        if (content.isEmpty() || content.front() == '#' || (takeUnparsed && takeUnparsed(*line)))
            continue;
        auto value = parser.parsePadded(content);
        if (!value || !(value->isObject() || value->isArray()))
            value = recover(parser, *line);
        if (value && !take(*value, *line))
            m_problems.emplace_back(Problem::NoRecord, line->place);
    }
    m_end = lines.nextPlace();
}

std::optional<Json> JsonLineBlock::recover(JsonParser &parser, Line &line)
{
    // A line number or a logger's prefix may stand before a record.
    static const QRegularExpression recordStart(R"(^[^"]*?(\{\s*("|$)|\[\s*(\d+\s*,\s*\[|"\d+")))");
    // Text has none of this; the remains of a record do.
    static const QRegularExpression recordRemains(R"("\s*[:,]\s*[\[{"\d]|\]\s*,\s*\[|\x00)");

    const QString text = plainText(line.bytes);
    const qsizetype start = recordStart.match(text).capturedStart(1);
    if (start < 0) {
        m_problems.emplace_back(
            text.contains(recordRemains) ? Problem::Damaged : Problem::OtherText, line.place);
        return std::nullopt;
    }
    const QByteArray original = text.sliced(start).toUtf8();
    const RepairedJson repaired = repairJson(original);
    const auto value = repaired.isWhole ? parser.parse(repaired.text) : std::nullopt;
    if (repaired.isTooDeep) {
        m_problems.emplace_back(Problem::TooDeep, line.place);
        return std::nullopt;
    }
    // A writer that was killed and restarted leaves two records on one line.
    if (!value || original.indexOf('"', repaired.bytesUsed) >= 0)
        m_problems.emplace_back(line.isTerminated ? Problem::Damaged : Problem::CutOff, line.place);
    if (value)
        line.bytes = m_repairedLines.emplace_back(repaired.text);
    return value;
}

Place JsonLineBlock::report(Input &input, Place start) const
{
    for (const auto &[problem, inBlock] : m_problems) {
        const Place place = placeInFile(inBlock, start);
        switch (problem) {
        case Problem::OtherText:
            input.warn(Tr::tr("text that is not a record was ignored"), place);
            break;
        case Problem::Damaged:
            input.reportLoss(Tr::tr("invalid JSON; record skipped"), place);
            break;
        case Problem::TooDeep: input.reportLoss(nestingLimitCause(), place); break;
        case Problem::CutOff:
            input.reportLoss(
                Tr::tr("the file is cut off in the middle of a record, which was skipped"), place);
            break;
        case Problem::NoRecord:
            input.reportLoss(
                Tr::tr("a field is missing or has an impossible value; record skipped"), place);
            break;
        }
    }
    return placeInFile(m_end, start);
}

} // namespace Layerscope
