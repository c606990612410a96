#include "json.h"

#include "jsonrepair.h"

#include <simdjson.h>

#include <bit>
#include <cmath>

namespace Layerscope {

namespace dom = simdjson::dom;

static_assert(JsonParser::padding >= simdjson::SIMDJSON_PADDING);

struct JsonAccess
{
    static Json wrap(dom::element element)
    {
        Json json;
        json.m_element = std::bit_cast<decltype(json.m_element)>(element);
        return json;
    }

    static std::optional<dom::element> unwrap(const Json &json)
    {
        if ((json.m_element[0] | json.m_element[1]) == 0)
            return std::nullopt;
        return std::bit_cast<dom::element>(json.m_element);
    }
};

namespace {

template<typename T>
std::optional<T> as(const Json &json)
{
    const auto element = JsonAccess::unwrap(json);
    T value{};
    if (!element || element->get(value) != simdjson::SUCCESS)
        return std::nullopt;
    return value;
}

Json wrapped(simdjson::simdjson_result<dom::element> result)
{
    return result.error() == simdjson::SUCCESS ? JsonAccess::wrap(result.value_unsafe()) : Json();
}

QString toQString(std::string_view text)
{
    return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

size_t mix(size_t seed, size_t value)
{
    const size_t product = (seed ^ value) * 0x9E3779B97F4A7C15U + 1;
    return product ^ (product >> 29U);
}

size_t hashOf(dom::element element, size_t seed)
{
    const std::hash<std::string_view> hashText;
    const dom::element_type type = element.type();
    seed = mix(seed, size_t(type));
    switch (type) {
    case dom::element_type::ARRAY: {
        const dom::array array = element.get_array().value_unsafe();
        for (const dom::element child : array)
            seed = hashOf(child, seed);
        return mix(seed, ']');
    }
    case dom::element_type::OBJECT: {
        const dom::object object = element.get_object().value_unsafe();
        size_t members = 0; // A sum, since their order has no meaning.
        for (const auto [key, value] : object)
            members += hashOf(value, hashText(key));
        return mix(seed, members);
    }
    case dom::element_type::STRING: return mix(seed, hashText(element.get_string().value_unsafe()));
    case dom::element_type::INT64: return mix(seed, element.get_int64().value_unsafe());
    case dom::element_type::UINT64: return mix(seed, element.get_uint64().value_unsafe());
    case dom::element_type::DOUBLE:
        return mix(seed, std::bit_cast<quint64>(element.get_double().value_unsafe()));
    case dom::element_type::BOOL: return mix(seed, element.get_bool().value_unsafe() ? 1 : 0);
    case dom::element_type::NULL_VALUE: break;
    }
    return seed;
}

} // namespace

bool Json::isNull() const
{
    const auto element = JsonAccess::unwrap(*this);
    return !element || element->is_null();
}

bool Json::isObject() const
{
    return as<dom::object>(*this).has_value();
}

bool Json::isArray() const
{
    return as<dom::array>(*this).has_value();
}

bool Json::isString() const
{
    return as<std::string_view>(*this).has_value();
}

bool Json::isCutOff() const
{
    return !(*this)[cutOffKey].isNull();
}

Json Json::operator[](std::string_view key) const
{
    const auto object = as<dom::object>(*this);
    return object ? wrapped(object->at_key(key)) : Json();
}

Json Json::operator[](qsizetype index) const
{
    const auto array = as<dom::array>(*this);
    return array && index >= 0 ? wrapped(array->at(index)) : Json();
}

qsizetype Json::size() const
{
    const auto array = as<dom::array>(*this);
    return array ? qsizetype(array->size()) : 0;
}

QList<Json> Json::elements() const
{
    QList<Json> elements;
    if (const auto array = as<dom::array>(*this)) {
        elements.reserve(qsizetype(array->size()));
        for (const dom::element element : *array)
            elements += JsonAccess::wrap(element);
    }
    return elements;
}

QList<Json::Member> Json::members() const
{
    QList<Member> members;
    if (const auto object = as<dom::object>(*this)) {
        for (const auto [key, value] : *object) {
            if (key != cutOffKey)
                members += Member{toQString(key), JsonAccess::wrap(value)};
        }
    }
    return members;
}

std::optional<double> Json::number() const
{
    if (const auto value = as<double>(*this))
        return value;
    // Some writers put numbers in quotes.
    bool isNumber = false;
    const double value = QByteArrayView(utf8()).toDouble(&isNumber);
    return isNumber && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<qint64> Json::integer() const
{
    if (const auto value = as<int64_t>(*this))
        return *value;
    if (const auto flag = as<bool>(*this))
        return *flag ? 1 : 0;
    const auto value = number();
    if (value && std::abs(*value) < 0x1p53 && *value == std::round(*value))
        return qint64(*value);
    return std::nullopt;
}

std::string_view Json::utf8() const
{
    return as<std::string_view>(*this).value_or(std::string_view());
}

QString Json::string() const
{
    return toQString(utf8());
}

std::optional<Shape> Json::integers() const
{
    Shape values;
    values.reserve(size());
    for (const Json &element : isArray() ? elements() : QList{*this}) {
        const auto value = element.integer();
        if (!value)
            return std::nullopt;
        values += *value;
    }
    return values;
}

QString Json::text() const
{
    const auto element = JsonAccess::unwrap(*this);
    return !element || isString() ? string() : toQString(simdjson::minify(*element));
}

size_t Json::hash(size_t seed) const
{
    const auto element = JsonAccess::unwrap(*this);
    return element ? hashOf(*element, seed) : mix(seed, 0);
}

struct JsonParser::State
{
    dom::parser parser;
    simdjson::error_code error = simdjson::SUCCESS;

    std::optional<Json> parse(QByteArrayView text, bool needsCopy)
    {
        dom::element root;
        error = text.isEmpty() ? simdjson::EMPTY
                               : parser.parse(text.data(), text.size(), needsCopy).get(root);
        return error == simdjson::SUCCESS ? std::optional(JsonAccess::wrap(root)) : std::nullopt;
    }
};

JsonParser::JsonParser()
    : m_state(std::make_unique<State>())
{}

JsonParser::JsonParser(JsonParser &&) noexcept = default;
JsonParser::~JsonParser() = default;

std::optional<Json> JsonParser::parse(QByteArrayView text)
{
    return m_state->parse(text, true);
}

std::optional<Json> JsonParser::parsePadded(QByteArrayView text)
{
    return m_state->parse(text, false);
}

QString JsonParser::error() const
{
    return QString::fromUtf8(simdjson::error_message(m_state->error));
}

} // namespace Layerscope
