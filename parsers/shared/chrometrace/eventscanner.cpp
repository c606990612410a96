#include "eventscanner.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace Layerscope::Trace {
namespace {

bool startsEvent(QByteArrayView text, qsizetype brace)
{
    constexpr qsizetype reach = 64;
    const QByteArrayView before = text.first(brace).last(std::min(brace, reach)).trimmed();
    if (!before.endsWith(',') || !before.chopped(1).trimmed().endsWith('}'))
        return false;
    const QByteArrayView after =
        text.sliced(brace + 1, std::min(text.size() - brace - 1, reach)).trimmed();
    static constexpr std::array keys = {R"("ph")",   R"("cat")", R"("name")",
                                        R"("args")", R"("pid")", R"("tid")",
                                        R"("ts")",   R"("dur")", R"("id")"};
    return std::ranges::any_of(keys, [&](const char *key) { return after.startsWith(key); });
}

} // namespace

qsizetype nextEventStart(QByteArrayView text, qsizetype from)
{
    qsizetype brace = text.indexOf('{', from);
    while (brace >= 0 && !startsEvent(text, brace))
        brace = text.indexOf('{', brace + 1);
    return brace;
}

qsizetype lastEventStart(QByteArrayView text)
{
    qsizetype brace = text.size() - 1;
    while (brace >= 0 && (text[brace] != '{' || !startsEvent(text, brace)))
        --brace;
    return brace;
}

qsizetype objectLength(QByteArrayView text)
{
    int depth = 0;
    bool isInString = false;
    for (qsizetype at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (isInString && c == '\\')
            ++at;
        else if (c == '"')
            isInString = !isInString;
        else if (isInString && c == '\n')
            break;
        else if (!isInString && c == '{')
            ++depth;
        else if (!isInString && c == '}' && --depth == 0)
            return at + 1;
    }
    return -1;
}

qint64 countByte(QByteArrayView text, char byte)
{
    // Compilers turn a loop of fixed length into vector instructions, and std::count not.
    constexpr qsizetype stride = 32;
    qint64 count = 0;
    const auto countAt = [=](const char *at, uchar skipped) {
        uchar some = 0;
        for (uchar index = 0; index < stride; ++index)
            some += uchar(at[index] == byte) & uchar(index >= skipped);
        return some;
    };
    if (text.size() < stride)
        return std::ranges::count(text, byte);
    const char *at = text.begin();
    for (; text.end() - at > stride; at += stride)
        count += countAt(at, 0);
    // The last stride overlaps the one before.
    return count + countAt(text.end() - stride, uchar(stride - (text.end() - at)));
}

} // namespace Layerscope::Trace
