#include "skim.h"

#include <charconv>
#include <cstring>

namespace Layerscope::Tvm {
namespace {

// An array's opening bracket, the commas between its items, and its closing bracket.
using Array = std::span<const Mark>;

// An outlined text has no other white space than this.
QByteArrayView between(const char *before, const char *after)
{
    const char *first = std::find_if(before + 1, after, [](char c) { return c != ' '; });
    while (after > first && after[-1] == ' ')
        --after;
    return {first, after};
}

// Reads the start of [[costs], error, seconds spent, timestamp] in one pass.
class ResultReader
{
public:
    explicit ResultReader(QByteArrayView text)
        : m_at(text.begin())
        , m_end(text.end())
    {}

    std::optional<Measurement> read(size_t task)
    {
        if (!skip('[') || !skip('['))
            return std::nullopt;
        double sumS = 0;
        int count = 0;
        do {
            double seconds = 0;
            if (!take(seconds) || seconds < 0)
                return std::nullopt;
            sumS += seconds;
            ++count;
        } while (skip(','));
        qint64 error = 0;
        double spentS = 0;
        const bool isWhole =
            skip(']') && skip(',') && take(error) && skip(',') && take(spentS) && skip(',');
        return isWhole ? measurementOf(sumS / count, error, spentS, task) : std::nullopt;
    }

private:
    // The text ends with a brace, which nothing here steps over.
    bool skip(char mark)
    {
        if (*m_at != mark)
            return false;
        m_at += m_at[1] == ' ' ? 2 : 1;
        return true;
    }

    template<typename Number>
    bool take(Number &number)
    {
        const auto [end, error] = std::from_chars(m_at, m_end, number);
        m_at = end;
        return error == std::errc();
    }

    const char *m_at;
    const char *m_end;
};

// The text from the bracket that ends the last `key`. Empty if there is none.
QByteArrayView fromLastKey(QByteArrayView text, QByteArrayView key)
{
    // The key's first letter is rarer than its quote.
    const char *at = text.end();
    do {
        at = static_cast<const char *>(memrchr(text.begin(), key[1], at - text.begin()));
    } while (at && !std::string_view(at - 1, text.end()).starts_with({key.begin(), key.end()}));
    return at ? QByteArrayView(at + key.size() - 2, text.end()) : QByteArrayView();
}

struct Members
{
    Array input;
    QByteArrayView resultKey; // Up to its array's bracket.
};

// Empty unless the marks run to `end` as those of one object do.
Members membersOf(std::span<const Mark> marks, const char *end)
{
    Members members;
    const auto isOuter = [](const Mark &mark) { return mark.depth < 2; };
    for (auto member = std::ranges::find_if(marks, isOuter); marks.end() - member > 1;) {
        const auto next = std::find_if(member + 1, marks.end(), isOuter);
        if (next == marks.end() || *next->at != (next->at == end - 1 ? '}' : ','))
            return {};
        const Array value(member + 1, next);
        if (!value.empty() && *value.front().at == '[' && *value.back().at == ']') {
            const QByteArrayView key = between(member->at, value.front().at);
            if (key.startsWith(R"("i":)") || key.startsWith(R"("input":)")) {
                members.input = value;
            } else if (key.startsWith(R"("r":)") || key.startsWith(R"("result":)")) {
                members.resultKey = QByteArrayView(key.begin(), value.front().at + 1);
            }
        }
        member = next;
    }
    return members;
}

} // namespace

std::optional<Measurement> Skimmer::operator()(QByteArrayView text)
{
    text = text.trimmed();
    if (m_taskItems == 0 || !text.startsWith('{') || !text.endsWith('}'))
        return std::nullopt;
    // Punctuation like the last record's rules out a cut, and two records on one line.
    if (m_rest.isPlain && text.startsWith(m_start)
        && tallyOf(text.sliced(m_start.size())) == m_rest) {
        if (const QByteArrayView result = fromLastKey(text.sliced(m_start.size()), m_resultKey);
            !result.isEmpty())
            return ResultReader(result).read(m_task);
    }
    const Members members = membersOf(outlineOf(text, m_marks), text.end());
    m_resultKey = members.resultKey;
    if (!takeTask(text, members.input) || members.resultKey.isEmpty())
        return std::nullopt;
    return ResultReader({members.resultKey.end() - 1, text.end()}).read(m_task);
}

bool Skimmer::takeTask(QByteArrayView text, Array input)
{
    m_rest = {};
    if (input.size() < 2)
        return false;
    const char *end = input[std::min(m_taskItems, input.size() - 1)].at;
    m_start = QByteArrayView(text.begin(), end + 1);
    m_task = std::hash<std::string_view>()({input.front().at, end});
    if (!m_resultKey.isEmpty())
        m_rest = tallyOf(text.sliced(m_start.size()));
    return true;
}

} // namespace Layerscope::Tvm
