#include "skim.h"

#include "outline.h"

#include <charconv>

namespace Layerscope::Tvm {
namespace {

// An array's opening bracket, the commas between its items, and its closing bracket.
using Array = std::span<const Mark>;

QByteArrayView itemOf(Array array, size_t index)
{
    return QByteArrayView(array[index].at + 1, array[index + 1].at).trimmed();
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
        const auto seconds = numberIn<double>(QByteArrayView(at + 1, end).trimmed());
        if (!seconds || *seconds < 0)
            return std::nullopt;
        sum += *seconds;
        at = end;
    }
    return sum / count;
}

std::optional<Measurement> read(Array input, Array result, size_t taskItems)
{
    if (input.size() < 2 || result.size() != 5)
        return std::nullopt;
    const auto meanS = meanOf(itemOf(result, 0));
    const auto error = numberIn<qint64>(itemOf(result, 1));
    const auto spentS = numberIn<double>(itemOf(result, 2));
    if (!meanS || !error || !spentS)
        return std::nullopt;
    const QByteArrayView task(input.front().at, input[std::min(taskItems, input.size() - 1)].at);
    return measurementOf(*meanS, *error, *spentS, ::qHash(task));
}

} // namespace

std::optional<Measurement> skimRecord(QByteArrayView text, int taskItems)
{
    text = text.trimmed();
    if (!text.startsWith('{') || !text.endsWith('}'))
        return std::nullopt;
    const auto marks = outlineOf(text);
    Array input;
    Array result;
    for (auto member = marks.begin(); marks.end() - member > 1;) {
        const auto next =
            std::find_if(member + 1, marks.end(), [](const Mark &mark) { return mark.depth < 2; });
        if (next == marks.end() || *next->at != (next->at == text.end() - 1 ? '}' : ','))
            return std::nullopt;
        const Array value(member + 1, next);
        if (!value.empty() && *value.front().at == '[' && *value.back().at == ']') {
            const QByteArrayView key = QByteArrayView(member->at + 1, value.front().at).trimmed();
            if (key.startsWith(R"("i":)") || key.startsWith(R"("input":)"))
                input = value;
            else if (key.startsWith(R"("r":)") || key.startsWith(R"("result":)"))
                result = value;
        }
        member = next;
    }
    return read(input, result, taskItems);
}

} // namespace Layerscope::Tvm
