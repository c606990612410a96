// Values become integers that sort alike, and those are sorted by radix, which for a million rows
// is much quicker than the standard sorts.

#include "roworder.h"

#include "foldcase.h"
#include "slices.h"

#include <QMutex>

#include <bit>
#include <numeric>
#include <span>

namespace Layerscope {
namespace {

// Without initial values, since clearing a million takes as long as a pass of the sort.
struct Entry
{
    quint64 key;
    int place; // Before sorting.
    bool isKnown;
};

using Entries = std::span<Entry>;

// Stable, and quick where entries are few or near their places.
void sortByInsertion(Entries entries)
{
    for (auto next = entries.begin(); next != entries.end(); ++next) {
        const Entry entry = *next;
        auto place = next;
        for (; place != entries.begin() && entry.key < (place - 1)->key; --place)
            *place = *(place - 1);
        *place = entry;
    }
}

// A stable radix sort, from the highest bit in which the keys differ. After the first digit, the
// buckets fit a core's cache. `spare` is as large as `entries`.
void sortByKey(Entries entries, Entries spare)
{
    constexpr size_t mostInserted = 24;
    if (entries.size() <= mostInserted) {
        sortByInsertion(entries);
        return;
    }
    quint64 differing = 0;
    for (const Entry &entry : entries)
        differing |= entry.key ^ entries.front().key;
    if (differing == 0)
        return;
    const int digitBits = std::min(int(std::bit_width(entries.size())), 11);
    const int shift = std::max(int(std::bit_width(differing)) - digitBits, 0);
    const auto digitOf = [=](const Entry &entry) {
        return (entry.key >> shift) & ((1U << digitBits) - 1);
    };

    std::vector<int> ends(1 << digitBits);
    for (const Entry &entry : entries)
        ++ends[digitOf(entry)];
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0);
    for (const Entry &entry : entries)
        spare[ends[digitOf(entry)]++] = entry;

    const auto sortBuckets = [&](qsizetype begin, qsizetype end) {
        int first = begin == 0 ? 0 : ends[begin - 1];
        std::ranges::copy(spare.subspan(first, ends[end - 1] - first), entries.begin() + first);
        for (qsizetype digit = begin; digit < end; first = ends[digit++]) {
            if (const int size = ends[digit] - first; size > 1)
                sortByKey(entries.subspan(first, size), spare.subspan(first, size));
        }
    };
    forSlices(std::ssize(ends), sortBuckets, sliceSizeFor(std::ssize(ends), std::ssize(entries)));
}

quint64 numberKey(double number)
{
    const auto bits = std::bit_cast<quint64>(number + 0.0); // Adding zero turns -0 into 0.
    return number < 0 ? ~bits : bits | (quint64(1) << 63);
}

// In lower case, and with its length before each run of digits.
std::string naturalKey(const QString &text)
{
    const auto isDigit = [](QChar c) { return c >= u'0' && c <= u'9'; };
    std::string key;
    for (const QChar *at = text.begin(); at != text.end(); ++at) {
        if (isDigit(*at) && (at == text.begin() || !isDigit(at[-1]))) {
            const auto digits = std::find_if_not(at, text.end(), isDigit) - at;
            key += '0';
            key += char(std::min<qsizetype>(digits, 255));
        }
        const char16_t lower = foldCase(*at).unicode();
        if (lower < 0x80)
            key += char(lower);
        else
            key += {'\x80', char(lower >> 8), char(lower)};
    }
    return key;
}

// Takes the eight bytes at `offset`. True if a text has more.
bool takeBytesAsKeys(Entries entries, const std::vector<std::string> &texts, size_t offset,
                     quint64 flip)
{
    bool hasMore = false;
    for (Entry &entry : entries) {
        const std::string &text = texts[entry.place];
        quint64 key = 0;
        for (size_t at = offset; at < offset + sizeof(key); ++at)
            key = key << 8 | (at < text.size() ? uchar(text[at]) : 0);
        entry.key = key ^ flip;
        hasMore = hasMore || text.size() > offset + sizeof(key);
    }
    return hasMore;
}

// Each run of two or more entries with one key.
void addTies(Entries entries, std::vector<Entries> &ties)
{
    for (auto first = entries.begin(); first != entries.end();) {
        const auto end = std::find_if(first, entries.end(),
                                      [&](const Entry &entry) { return entry.key != first->key; });
        if (end - first > 1)
            ties.emplace_back(first, end);
        first = end;
    }
}

// Eight bytes at a time, for as long as rows agree.
void sortByText(Entries entries, Entries spare, const std::vector<std::string> &texts, quint64 flip)
{
    std::vector<Entries> ties{entries};
    QMutex mutex;
    for (size_t offset = 0; !ties.empty(); offset += sizeof(quint64)) {
        const std::vector<Entries> unsorted = std::exchange(ties, {});
        const auto sortSome = [&](qsizetype begin, qsizetype end) {
            std::vector<Entries> found;
            for (const Entries tie : std::span(unsorted).subspan(begin, end - begin)) {
                const bool hasMore = takeBytesAsKeys(tie, texts, offset, flip);
                sortByKey(tie, spare.subspan(tie.data() - entries.data(), tie.size()));
                if (hasMore)
                    addTies(tie, found);
            }
            const QMutexLocker lock(&mutex);
            ties.insert(ties.end(), found.begin(), found.end());
        };
        forSlices(std::ssize(unsorted), sortSome,
                  sliceSizeFor(std::ssize(unsorted), std::ssize(entries)));
    }
}

} // namespace

std::vector<int> sortedRows(const std::vector<int> &rows, const Column &column, Qt::SortOrder order)
{
    const bool isText = column.unit == Unit::None;
    const quint64 flip = order == Qt::AscendingOrder ? 0 : ~quint64(0);
    const auto memory = std::make_unique_for_overwrite<Entry[]>(2 * rows.size());
    const Entries all(memory.get(), rows.size());
    std::vector<std::string> texts(isText ? rows.size() : 0);
    forSlices(std::ssize(rows), [&](qsizetype begin, qsizetype end) {
        for (int place = int(begin); place < end; ++place) {
            const Cell cell = column.cell(rows[place]);
            all[place] = {isText ? 0 : numberKey(cell.value.toDouble()) ^ flip, place,
                          cell.value.isValid()};
            if (isText)
                texts[place] = naturalKey(cell.value.toString());
        }
    });

    std::vector<int> unknown;
    size_t known = 0;
    for (const Entry entry : all) {
        if (entry.isKnown)
            all[known++] = entry;
        else
            unknown.push_back(rows[entry.place]);
    }
    const Entries entries = all.first(known);
    const Entries spare(memory.get() + rows.size(), known);
    if (isText)
        sortByText(entries, spare, texts, flip);
    else
        sortByKey(entries, spare);

    std::vector<int> sorted(rows.size());
    std::ranges::copy(unknown, sorted.begin() + qsizetype(known));
    std::ranges::transform(entries, sorted.begin(), [&](const Entry &e) { return rows[e.place]; });
    return sorted;
}

} // namespace Layerscope
