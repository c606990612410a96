#include "skim.h"

#include <charconv>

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

QByteArrayView itemOf(Array array, size_t index)
{
    return between(array[index].at, array[index + 1].at);
}

template<typename Number>
std::optional<Number> numberIn(QByteArrayView text)
{
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::optional<double> meanOf(QByteArrayView costs)
{
    if (!costs.startsWith('[') || !costs.endsWith(']'))
        return std::nullopt;
    double sum = 0;
    int count = 0;
    for (const char *at = costs.begin(); at != costs.end() - 1; ++count) {
        const char *end = std::find(at + 1, costs.end() - 1, ',');
        const auto seconds = numberIn<double>(between(at, end));
        if (!seconds || *seconds < 0)
            return std::nullopt;
        sum += *seconds;
        at = end;
    }
    return sum / count;
}

std::optional<Measurement> read(Array result, size_t task)
{
    if (result.size() != 5)
        return std::nullopt;
    const auto meanS = meanOf(itemOf(result, 0));
    const auto error = numberIn<qint64>(itemOf(result, 1));
    const auto spentS = numberIn<double>(itemOf(result, 2));
    return meanS && error && spentS ? measurementOf(*meanS, *error, *spentS, task) : std::nullopt;
}

struct Members
{
    Array input;
    Array result;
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
            if (key.startsWith(R"("i":)") || key.startsWith(R"("input":)"))
                members.input = value;
            else if (key.startsWith(R"("r":)") || key.startsWith(R"("result":)"))
                members.result = value;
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
    if (!m_start.isEmpty() && text.startsWith(m_start)) {
        const Members rest =
            membersOf(outlineOf(text.sliced(m_start.size() - 1), 2, m_marks), text.end());
        if (!rest.result.empty() && rest.input.empty())
            return read(rest.result, m_task);
    }
    const Members members = membersOf(outlineOf(text, 0, m_marks), text.end());
    return takeTask(text, members.input) ? read(members.result, m_task) : std::nullopt;
}

bool Skimmer::takeTask(QByteArrayView text, Array input)
{
    if (input.size() < 2)
        return false;
    const char *end = input[std::min(m_taskItems, input.size() - 1)].at;
    m_start = QByteArrayView(text.begin(), end + 1);
    m_task = std::hash<std::string_view>()({input.front().at, end});
    return true;
}

} // namespace Layerscope::Tvm
