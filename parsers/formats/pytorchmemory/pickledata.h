#pragma once

#include <QHash>
#include <QSet>

#include <deque>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <unordered_map>

namespace Layerscope::Pickle {

// Four bytes, since a large snapshot holds hundreds of millions. Floats count as None.
struct Value
{
    enum Kind : quint32 { Container, SmallNumber, LargeNumber, String };
    static constexpr quint32 mostPayload = (1U << 30) - 1;

    Value() = default; // None
    Value(Kind kind, quint32 payload)
        : bits(payload << 2 | kind)
    {}
    Kind kind() const { return Kind(bits & 3); }
    quint32 payload() const { return bits >> 2; }
    bool operator==(const Value &) const = default;

    quint32 bits = 0;
};

// The objects of one pickle. Values refer to them, so what the file shares stays shared. Equal
// strings, equal lists and equal sets of keys are stored once. Adding throws ParseError once a
// Value could refer to no more.
class Data
{
public:
    Data();

    Value addNumber(qint64 number);
    Value addString(std::string_view text);
    Value addList();
    Value addDictionary();
    void append(Value list, std::span<const Value> items);
    void setItems(Value dictionary, std::span<const Value> keysAndValues);
    void markCutOff(Value container) { m_cutOff.insert(container.bits); }

    bool isList(Value value) const { return isContainer(value) && partsOf(value).keys == noKeys; }
    bool isDictionary(Value value) const { return isContainer(value) && !isList(value); }

private:
    friend class Node;

    // Where some values lie: after their count in m_values, or else in a vector of m_grown.
    using Range = quint32;
    static constexpr Range grownFlag = 1U << 31;
    static constexpr Range noKeys = ~Range();

    struct Parts
    {
        Range keys = 0;
        Range values = 0;
    };

    static bool isContainer(Value value)
    {
        return value.kind() == Value::Container && value.bits != 0;
    }
    const Parts &partsOf(Value container) const { return m_containers[container.payload()]; }
    std::span<const Value> valuesIn(Range range) const
    {
        if (range >= grownFlag)
            return m_grown[range - grownFlag];
        return {m_values.constData() + range + 1, m_values[range].bits};
    }
    Range store(std::span<const Value> values);
    Range storeOnce(std::span<const Value> values);
    Range grown(Range range, std::span<const Value> more);

    // A QList grows in place, where a vector would need twice the memory for a moment.
    QList<Value> m_values;
    QList<Parts> m_containers;
    QList<qint64> m_numbers;
    std::vector<std::vector<Value>> m_grown;
    std::deque<std::string> m_strings;
    std::unordered_map<std::string_view, Value> m_stringValues;
    QHash<size_t, Range> m_rangesByHash;
    QSet<quint32> m_cutOff;
    std::vector<Value> m_keys; // Buffers of setItems(), as is the next.
    std::vector<Value> m_items;
};

// A value with the interface of Json, so that one reader serves both. It never recurses, so a list
// that holds itself does no harm.
class Node
{
public:
    Node(const Data &data, Value value)
        : m_data(&data)
        , m_value(value)
    {}

    bool isObject() const { return m_data->isDictionary(m_value); }
    bool isArray() const { return m_data->isList(m_value); }
    bool isCutOff() const { return m_data->m_cutOff.contains(m_value.bits); }
    Node operator[](std::string_view key) const;
    qsizetype size() const { return std::ssize(items()); }
    auto elements() const
    {
        return items()
               | std::views::transform([data = m_data](Value item) { return Node(*data, item); });
    }
    std::optional<qint64> integer() const;
    std::string_view utf8() const;
    // Of a list. Equal only for equal ones.
    size_t hash() const { return isArray() ? m_data->partsOf(m_value).values : 0; }

private:
    std::span<const Value> items() const
    {
        return m_data->valuesIn(isArray() ? m_data->partsOf(m_value).values : 0);
    }

    const Data *m_data;
    Value m_value;
};

} // namespace Layerscope::Pickle
