#include "rowindex.h"

#include <QHash>

#include <numeric>
#include <ranges>

namespace Layerscope::Sql {
namespace {

RowIndex allRows(const Table &table, size_t runs)
{
    RowIndex index;
    for (quint32 run = 0; run < runs; ++run) {
        for (quint32 row = 0, rows = quint32(table.rows(run)); row < rows; ++row)
            index.push_back({0, {run, row}});
    }
    return index;
}

// Numbers the distinct values of a column as they come.
class Dictionary
{
public:
    size_t numberOf(const Value &value)
    {
        if (const auto *number = std::get_if<qint64>(&value))
            return numberIn(m_numbers, *number);
        const auto *view = std::get_if<QByteArrayView>(&value);
        const auto *text = std::get_if<QString>(&value);
        if (view && !view->isEmpty())
            return numberIn(m_texts, QByteArray::fromRawData(view->data(), view->size()));
        return text && !text->isEmpty() ? numberIn(m_texts, text->toUtf8()) : 0;
    }

    // By their numbers: the places of the values in SQLite's order.
    std::vector<size_t> places() const
    {
        std::vector<size_t> order(m_values.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, [this](size_t a, size_t b) { return m_values[a] < m_values[b]; });
        std::vector<size_t> places(order.size());
        for (size_t place = 0; place < order.size(); ++place)
            places[order[place]] = place;
        return places;
    }

private:
    template<typename Key>
    size_t numberIn(QHash<Key, size_t> &numbers, const Key &key)
    {
        size_t &number = numbers[key];
        if (number == 0) {
            number = m_values.size();
            m_values.emplace_back(key);
        }
        return number;
    }

    std::vector<std::variant<std::monostate, qint64, QByteArray>> m_values = {
        std::monostate()}; // Null is number 0.
    QHash<qint64, size_t> m_numbers;
    QHash<QByteArray, size_t> m_texts;
};

} // namespace

size_t hashOf(const Value &value)
{
    const auto ofText = [](QByteArrayView text) { return qHashBits(text.data(), text.size(), 1); };
    if (const auto *text = std::get_if<QString>(&value))
        return ofText(text->toUtf8());
    if (const auto *view = std::get_if<QByteArrayView>(&value))
        return ofText(*view);
    const auto *number = std::get_if<qint64>(&value);
    return number ? size_t(*number) : 0;
}

RowIndex indexByHash(const Table &table, size_t runs, int column)
{
    RowIndex index = allRows(table, runs);
    for (auto &[key, position] : index)
        key = hashOf(table.columns[column].cell(position.run, position.row));
    // Ids are in order as they are.
    if (!std::ranges::is_sorted(index))
        std::ranges::sort(index);
    return index;
}

RowIndex indexByValues(const Table &table, size_t runs, const QList<int> &columns)
{
    RowIndex index = allRows(table, runs);
    for (const int column : std::views::reverse(columns)) {
        Dictionary dictionary;
        for (auto &[key, position] : index)
            key = dictionary.numberOf(table.columns[column].cell(position.run, position.row));
        const std::vector<size_t> places = dictionary.places();
        std::ranges::stable_sort(index, {}, [&](const auto &entry) { return places[entry.first]; });
    }
    return index;
}

} // namespace Layerscope::Sql
