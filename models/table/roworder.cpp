#include "roworder.h"

namespace Layerscope {
namespace {

// In lower case, and with its length before each run of digits.
QString naturalKey(const QString &text)
{
    const auto isDigit = [](QChar c) { return c >= u'0' && c <= u'9'; };
    QString key;
    for (const QChar *at = text.begin(); at != text.end(); ++at) {
        if (isDigit(*at) && (at == text.begin() || !isDigit(at[-1])))
            key.append(u'0').append(
                QChar(char16_t(std::find_if_not(at, text.end(), isDigit) - at)));
        key += at->toCaseFolded();
    }
    return key;
}

template<typename KeyOf>
std::vector<int> sortedBy(const std::vector<int> &rows, const Column &column, Qt::SortOrder order,
                          const KeyOf &keyOf)
{
    using Entry = std::pair<std::invoke_result_t<KeyOf, QVariant>, int>;
    std::vector<Entry> known;
    std::vector<int> unknown;
    for (const int row : rows) {
        if (const QVariant value = column.cell(row).value; value.isValid())
            known.emplace_back(keyOf(value), row);
        else
            unknown.push_back(row);
    }
    std::ranges::stable_sort(known, [=](const Entry &a, const Entry &b) {
        return order == Qt::AscendingOrder ? a.first < b.first : b.first < a.first;
    });
    std::vector<int> sorted;
    sorted.reserve(rows.size());
    std::ranges::transform(known, std::back_inserter(sorted), &Entry::second);
    sorted.insert(sorted.end(), unknown.begin(), unknown.end());
    return sorted;
}

} // namespace

std::vector<int> sortedRows(const std::vector<int> &rows, const Column &column, Qt::SortOrder order)
{
    if (column.unit != Unit::None)
        return sortedBy(rows, column, order,
                        [](const QVariant &value) { return value.toDouble(); });
    return sortedBy(rows, column, order,
                    [](const QVariant &value) { return naturalKey(value.toString()); });
}

} // namespace Layerscope
