// Parsing each record with simdjson instead makes reading a 300 MB log take 2.2 times as long.

#include "outline.h"

#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace Layerscope::Tvm {
namespace {

constexpr qsizetype blockSize = 64;
using Bytes = signed char __attribute__((vector_size(16)));

// One bit for each byte of the block, set where `test` holds.
template<typename Test>
quint64 maskOf(const char *block, Test test)
{
    quint64 mask = 0;
#pragma GCC unroll 4
    for (size_t offset = 0; offset < blockSize; offset += sizeof(Bytes)) {
        Bytes bytes;
        std::memcpy(&bytes, block + offset, sizeof(bytes));
        const auto hits = test(bytes);
#ifdef __SSE2__
        mask |= quint64(_mm_movemask_epi8(std::bit_cast<__m128i>(hits))) << offset;
#else
        for (size_t byte = 0; byte < sizeof(Bytes); ++byte)
            mask |= quint64(hits[byte] & 1) << (offset + byte);
#endif
    }
    return mask;
}

// Sets the bits from each odd set bit up to the next one.
quint64 betweenPairs(quint64 bits)
{
#pragma GCC unroll 6
    for (int step = 0; step < 6; ++step)
        bits ^= bits << (1 << step);
    return bits;
}

} // namespace

std::span<const Mark> outlineOf(QByteArrayView text, std::vector<Mark> &marks)
{
    int depth = 0;
    marks.clear();
    quint64 startsEscaped = 0;
    quint64 startsInString = 0;
    for (qsizetype offset = 0; offset < text.size(); offset += blockSize) {
        const char *block = text.data() + offset;
        const quint64 inText =
            ~quint64(0) >> std::max<qsizetype>(offset + blockSize - text.size(), 0);
        const auto find = [=](auto test) { return maskOf(block, test) & inText; };

        quint64 escaped = std::exchange(startsEscaped, 0);
        // Few blocks have either, so they are looked for together.
        if (const quint64 odd = find([](Bytes b) { return (b < ' ') | (b == '\\'); }); odd != 0) {
            const quint64 backslashes = find([](Bytes b) { return b == '\\'; });
            escaped |= backslashes << 1;
            startsEscaped = backslashes >> 63;
            if ((backslashes & escaped) != 0 || odd != backslashes)
                return {};
        }
        const quint64 quotes = find([](Bytes b) { return b == '"'; }) & ~escaped;
        const quint64 inString = betweenPairs(quotes) ^ startsInString;
        startsInString = 0 - (inString >> 63);

        // The two kinds of bracket differ in one bit.
        const quint64 opens = find([](Bytes b) { return (b | 0x20) == '{'; }) & ~inString;
        const quint64 closes = find([](Bytes b) { return (b | 0x20) == '}'; }) & ~inString;

        // Without branches, which a processor could not predict here.
        const quint64 startsDeep = depth > 2 ? ~quint64(0) : 0;
        int outerDepth = std::min(depth, 2);
        quint64 borders = 0;
        for (quint64 left = opens | closes; left != 0; left &= left - 1) {
            const quint64 bit = left & (0 - left);
            const int isOpen = (opens & bit) != 0 ? 1 : 0;
            borders |= bit & (0 - quint64(depth + isOpen == 3));
            depth += 2 * isOpen - 1;
        }
        const quint64 deep = (betweenPairs(borders) ^ startsDeep) | borders;
        if (deep == ~quint64(0))
            continue;
        const quint64 commas = find([](Bytes b) { return b == ','; }) & ~inString;
        for (quint64 left = (opens | closes | commas) & ~deep; left != 0; left &= left - 1) {
            const int bit = std::countr_zero(left);
            outerDepth += int(opens >> bit & 1);
            marks.push_back({block + bit, outerDepth});
            outerDepth -= int(closes >> bit & 1);
        }
    }
    return std::span(marks).first(depth == 0 && startsInString == 0 ? marks.size() : 0);
}

Tally tallyOf(QByteArrayView text)
{
    using Counts = quint8 __attribute__((vector_size(sizeof(Bytes))));
    Counts closed{};
    Counts objects{};
    Bytes quotes{};
    Bytes odd{};
    // A comparison gives -1 where it holds.
    const auto add = [&](Bytes b) {
        closed += Counts((b | 0x20) == '{') - Counts((b | 0x20) == '}');
        objects -= Counts(b == '{');
        quotes ^= b == '"';
        odd |= (b < ' ') | (b == '\\');
    };
    constexpr auto width = qsizetype(sizeof(Bytes));
    Bytes bytes;
    for (; text.size() >= width; text = text.sliced(width)) {
        std::memcpy(&bytes, text.data(), width);
        add(bytes);
    }
    constexpr Bytes positions = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    std::memcpy(&bytes, text.data(), width);
    add(positions < static_cast<signed char>(text.size()) ? bytes : Bytes() + ' ');

    const auto sumOf = [](auto counts) {
        const auto lanes = std::bit_cast<std::array<quint8, width>>(counts);
        return quint8(std::reduce(lanes.begin(), lanes.end(), 0));
    };
    return {sumOf(closed), sumOf(objects), sumOf(quotes) % 2 == 0 && sumOf(odd) == 0};
}

} // namespace Layerscope::Tvm
