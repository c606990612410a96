#include "pickledata.h"

#include "parseerror.h"
#include "quantity.h"
#include "tr.h"

namespace Layerscope::Pickle {
namespace {

// Keys are searched one by one.
constexpr qsizetype mostKeys = 1000;

quint32 nextPosition(qsizetype size)
{
    if (size >= Value::mostPayload)
        throw ParseError(
            Tr::tr("the pickle holds over %1 values, which is the limit").arg(formatCount(size)));
    return quint32(size);
}

} // namespace

Data::Data()
    : m_values(1)
    , m_containers(1)
{}

Value Data::addNumber(qint64 number)
{
    if (number >= 0 && number <= Value::mostPayload)
        return {Value::SmallNumber, quint32(number)};
    const Value value(Value::LargeNumber, nextPosition(m_numbers.size()));
    m_numbers.append(number);
    return value;
}

Value Data::addString(std::string_view text)
{
    if (const auto known = m_stringValues.find(text); known != m_stringValues.end())
        return known->second;
    const Value value(Value::String, nextPosition(std::ssize(m_strings)));
    return m_stringValues[m_strings.emplace_back(text)] = value;
}

Value Data::addDictionary()
{
    const Value value(Value::Container, nextPosition(m_containers.size()));
    m_containers.emplace_back();
    return value;
}

Value Data::addList()
{
    const Value value = addDictionary();
    m_containers.last().keys = noKeys;
    return value;
}

void Data::append(Value list, std::span<const Value> items)
{
    Range &range = m_containers[list.payload()].values;
    range = range == 0 ? storeOnce(items) : grown(range, items);
}

void Data::setItems(Value dictionary, std::span<const Value> keysAndValues)
{
    m_keys.resize(keysAndValues.size() / 2);
    m_items.resize(m_keys.size());
    for (size_t index = 0; index < m_keys.size(); ++index) {
        m_keys[index] = keysAndValues[2 * index];
        m_items[index] = keysAndValues[2 * index + 1];
    }
    Parts &parts = m_containers[dictionary.payload()];
    if (std::ssize(valuesIn(parts.keys)) + std::ssize(m_keys) > mostKeys)
        throw ParseError(
            Tr::tr("a dictionary has over %1 keys, which is the limit").arg(formatCount(mostKeys)));
    parts = parts.keys == 0 ? Parts{storeOnce(m_keys), store(m_items)}
                            : Parts{grown(parts.keys, m_keys), grown(parts.values, m_items)};
}

Data::Range Data::store(std::span<const Value> values)
{
    if (values.empty())
        return 0;
    const qsizetype start = m_values.size();
    m_values.resize(nextPosition(start + 1 + std::ssize(values)));
    Value *target = m_values.data() + start;
    target->bits = quint32(values.size());
    std::ranges::copy(values, target + 1);
    return Range(start);
}

Data::Range Data::storeOnce(std::span<const Value> values)
{
    Range &known = m_rangesByHash[qHashBits(values.data(), values.size_bytes())];
    if (!std::ranges::equal(valuesIn(known), values))
        known = store(values);
    return known;
}

Data::Range Data::grown(Range range, std::span<const Value> more)
{
    if (range < grownFlag) {
        const std::span<const Value> first = valuesIn(range);
        range = grownFlag + nextPosition(std::ssize(m_grown));
        m_grown.emplace_back(first.begin(), first.end());
    }
    std::vector<Value> &values = m_grown[range - grownFlag];
    values.insert(values.end(), more.begin(), more.end());
    return range;
}

Node Node::operator[](std::string_view key) const
{
    if (!isObject())
        return {*m_data, {}};
    const Data::Parts &parts = m_data->partsOf(m_value);
    const std::span<const Value> keys = m_data->valuesIn(parts.keys);
    for (size_t index = 0; index < keys.size(); ++index) {
        if (Node(*m_data, keys[index]).utf8() == key)
            return {*m_data, m_data->valuesIn(parts.values)[index]};
    }
    return {*m_data, {}};
}

std::optional<qint64> Node::integer() const
{
    if (m_value.kind() == Value::LargeNumber)
        return m_data->m_numbers[m_value.payload()];
    return m_value.kind() == Value::SmallNumber ? std::optional<qint64>(m_value.payload())
                                                : std::nullopt;
}

std::string_view Node::utf8() const
{
    return m_value.kind() == Value::String ? m_data->m_strings[m_value.payload()]
                                           : std::string_view();
}

} // namespace Layerscope::Pickle
