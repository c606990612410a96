#include "eventdecoder.h"

#include "eventscanner.h"
#include "json.h"
#include "pieces.h"

#include <QtEndian>
#include <simdjson.h>

#include <charconv>
#include <cmath>

namespace Layerscope::Trace {
namespace {

namespace ondemand = simdjson::ondemand;
using std::string_view;

constexpr qint64 latestNs = 4'000'000'000'000'000'000; // Leaves room to add a duration.
constexpr qint64 longestNs = 1'000'000'000'000'000;

Q_ALWAYS_INLINE bool isKey(const char *key, string_view wanted)
{
    return std::memcmp(key, wanted.data(), wanted.size()) == 0 && key[wanted.size()] == '"';
}

template<typename Container>
bool readWhole(ondemand::value &value, string_view &text)
{
    Container container;
    return value.get(container) == simdjson::SUCCESS
           && container.raw_json().get(text) == simdjson::SUCCESS;
}

// The value's own text, whatever its type. Empty if it is invalid.
Q_ALWAYS_INLINE string_view rawText(ondemand::value &value)
{
    string_view text = value.raw_json_token();
    if ((text.front() == '[' && !readWhole<ondemand::array>(value, text))
        || (text.front() == '{' && !readWhole<ondemand::object>(value, text)))
        return {};
    while (!text.empty() && uchar(text.back()) <= ' ')
        text.remove_suffix(1);
    return text;
}

constexpr char paddedNull[JsonParser::padding] = "null";

// What may follow a number in its token: a closing quote, or white space.
bool endsNumber(const char *at, string_view token)
{
    return at == token.data() + token.size() || *at == '"' || uchar(*at) <= ' ';
}

// 0 for none, which is written as a text, a negative number or null. Nothing for a damaged number.
Q_ALWAYS_INLINE std::optional<quint32> parseId(string_view token)
{
    const char *start = token.data() + (token.front() == '"' ? 1 : 0);
    quint64 id = 0;
    const char *end = std::from_chars(start, token.data() + token.size(), id).ptr;
    const bool isSound = end == start ? string_view("\"-n").find(token.front()) != string_view::npos
                                      : endsNumber(end, token) || *end == '.';
    return isSound ? std::optional(quint32(id)) : std::nullopt;
}

// Nothing unless all are digits. Neighbours are joined in one word, in three steps.
Q_ALWAYS_INLINE std::optional<quint32> eightDigitsAt(const char *text)
{
    constexpr quint64 eachByte = 0x0101010101010101;
    const auto bytes = qFromLittleEndian<quint64>(text);
    quint64 word = bytes - '0' * eachByte;
    if (((word | (bytes + (0x7f - '9') * eachByte)) & 0x80 * eachByte) != 0)
        return std::nullopt;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    return quint32(word * 10'000 + (word >> 32));
}

std::optional<qint64> parseWithExponent(string_view token)
{
    double microseconds = 0;
    const auto [end, error] =
        std::from_chars(token.data(), token.data() + token.size(), microseconds);
    if (error != std::errc() || !endsNumber(end, token) || std::abs(microseconds) * 1000 > latestNs)
        return std::nullopt;
    return std::llround(microseconds * 1000);
}

} // namespace

std::optional<qint64> parseNanoseconds(string_view token)
{
    if (token.starts_with('"'))
        token.remove_prefix(1);
    const bool isNegative = token.starts_with('-');
    const char *at = token.data() + (isNegative ? 1 : 0);
    const char *const end = token.data() + token.size();
    const auto isDigit = [&] { return at < end && uchar(*at - '0') <= 9; };
    if (!isDigit())
        return std::nullopt;

    qint64 value = 0;
    if (const auto leading = end - at >= 8 ? eightDigitsAt(at) : std::nullopt) {
        value = *leading;
        at += 8;
    }
    for (; isDigit(); ++at) {
        value = value * 10 + (*at - '0');
        if (value > latestNs / 1000)
            return std::nullopt;
    }
    at += at < end && *at == '.' ? 1 : 0;
    for (int decimal = 0; decimal < 3; ++decimal)
        value = value * 10 + (isDigit() ? *at++ - '0' : 0);
    value += isDigit() && *at >= '5' ? 1 : 0;
    while (isDigit())
        ++at;
    if (at < end && (*at == 'e' || *at == 'E'))
        return parseWithExponent(token);
    if (!endsNumber(at, token))
        return std::nullopt;
    return isNegative ? -value : value;
}

struct EventDecoder::State
{
    struct Fields
    {
        string_view phase;
        string_view category = paddedNull;
        string_view name = paddedNull;
        string_view process = paddedNull;
        string_view thread = paddedNull;
        string_view start;
        string_view duration;
    };

    bool readObject(ondemand::value &value, qint64 line);
    bool readArguments(ondemand::value &value, Event &event);
    quint32 intern(const Fields &fields);
    const std::string *wantedAs(const char *key) const;

    std::array<std::vector<std::string>, 256> wantedByInitial;
    QByteArray instantPhases;
    const char *textEnd = nullptr;
    char lineEnd = '\n';
    ondemand::parser parser;
    Batch batch;
    SignatureTable *signatures = nullptr;
    // By hash. They spare most events the lock.
    std::array<const SignatureTable::Entry *, 8192> recent{};
    Pieces arguments; // Each with a comma after it.
    Pieces signature;
    bool hasDamagedId = false;
};

Q_ALWAYS_INLINE const std::string *EventDecoder::State::wantedAs(const char *key) const
{
    for (const std::string &name : wantedByInitial[uchar(key[0])]) {
        if (key[name.size()] == '"' && isKey(key, name))
            return &name;
    }
    return nullptr;
}

bool EventDecoder::State::readArguments(ondemand::value &value, Event &event)
{
    ondemand::object object;
    if (value.get_object().get(object) != simdjson::SUCCESS)
        return true; // They may be null.
    for (auto member : object) {
        ondemand::field field;
        if (std::move(member).get(field) != simdjson::SUCCESS)
            return false;
        const char *key = field.key().raw();
        const bool isCorrelation = isKey(key, "correlation");
        if (isCorrelation || isKey(key, "External id") || isKey(key, "external id")) {
            const auto id = parseId(field.value().raw_json_token());
            hasDamagedId = hasDamagedId || !id;
            (isCorrelation ? event.correlation : event.externalId) = id.value_or(0);
        } else if (isKey(key, "correlation_id") && !wantedAs(key)) {
            event.correlation = parseId(field.value().raw_json_token()).value_or(0);
        } else if (isKey(key, "wait_on_cuda_event_record_corr_id")) {
            event.externalId = parseId(field.value().raw_json_token()).value_or(0);
        } else if (isKey(key, "Sequence number")) {
            const string_view token = field.value().raw_json_token();
            if (const auto number = parseId(token); number && token.front() != '-')
                event.correlation = *number + 1;
        } else if (const std::string *found = wantedAs(key)) {
            const string_view text = rawText(field.value());
            if (text.empty())
                return false;
            arguments.append({key - 1, found->size() + 2}, ':'); // With its quotes.
            arguments.append(text, ',');
        }
    }
    return true;
}

bool EventDecoder::State::readObject(ondemand::value &value, qint64 line)
{
    const char *textStart = value.raw_json_token().data();
    ondemand::object object;
    if (value.get_object().get(object) != simdjson::SUCCESS)
        return false;
    Fields fields;
    Event event{.line = quint32(line)};
    arguments.clear();
    hasDamagedId = false;
    for (auto member : object) {
        ondemand::field field;
        if (std::move(member).get(field) != simdjson::SUCCESS)
            return false;
        const char *key = field.key().raw();
        string_view *text = nullptr;
        switch (key[0]) {
        case 'p':
            text = isKey(key, "ph") ? &fields.phase : isKey(key, "pid") ? &fields.process : nullptr;
            break;
        case 't':
            text = isKey(key, "ts") ? &fields.start : isKey(key, "tid") ? &fields.thread : nullptr;
            break;
        case 'c': text = isKey(key, "cat") ? &fields.category : nullptr; break;
        case 'n': text = isKey(key, "name") ? &fields.name : nullptr; break;
        case 'd': text = isKey(key, "dur") ? &fields.duration : nullptr; break;
        default:
            if (isKey(key, "args") && !readArguments(field.value(), event))
                return false;
        }
        if (!text)
            continue;
        *text = rawText(field.value());
        if (text->empty())
            return false;
    }

    const bool isRange = fields.phase == R"("X")";
    if (!isRange && fields.phase != R"("B")" && fields.phase != R"("E")") {
        if (fields.phase.size() == 3 && instantPhases.contains(fields.phase[1])) {
            const qsizetype length = std::max<qsizetype>(objectLength({textStart, textEnd}), 0);
            batch.instants.push_back(
                {std::string(textStart, length), parseNanoseconds(fields.start), event.line});
        }
        return true;
    }
    const auto start = parseNanoseconds(fields.start);
    const auto duration = isRange ? parseNanoseconds(fields.duration) : 0;
    if (!start || !duration || hasDamagedId || *duration < 0 || *duration > longestNs) {
        batch.untimedLines.push_back(event.line);
        return true;
    }
    event.startNs = *start;
    event.durationNs = *duration;
    event.signature = intern(fields);
    batch.events.push_back(event);
    return true;
}

quint32 EventDecoder::State::intern(const Fields &fields)
{
    signature.clear();
    signature.append({}, '[');
    for (const string_view part :
         {fields.phase, fields.category, fields.name, fields.process, fields.thread})
        signature.append(part, ',');
    signature.append({}, '{');
    signature.append(arguments.text().substr(0, arguments.text().size() - 1), '}');
    signature.append({}, ']');

    const string_view text = signature.text();
    // With a seed, Qt hashes with the processor's AES instructions.
    const auto *&entry = recent[qHashBits(text.data(), text.size(), 1) % recent.size()];
    if (!entry || entry->first != text)
        entry = &signatures->intern(text);
    return entry->second;
}

EventDecoder::EventDecoder(const Request &request, SignatureTable &signatures, char lineEnd)
    : m_state(std::make_unique<State>())
{
    m_state->signatures = &signatures;
    for (const QByteArray &key : request.arguments)
        m_state->wantedByInitial[uchar(key.front())].push_back(key.toStdString());
    m_state->instantPhases = request.instantPhases + 'M';
    m_state->lineEnd = lineEnd;
}

EventDecoder::~EventDecoder() = default;

std::optional<qint64> EventDecoder::decodeArray(QByteArrayView text)
{
    ondemand::document document;
    ondemand::array array;
    if (m_state->parser.iterate(text.data(), text.size(), text.size() + JsonParser::padding)
                .get(document)
            != simdjson::SUCCESS
        || document.get_array().get(array) != simdjson::SUCCESS)
        return std::nullopt;
    constexpr qsizetype usualEventBytes = 150;
    m_state->batch.events.reserve(size_t(text.size() / usualEventBytes));
    m_state->textEnd = text.end();
    const char *counted = text.begin();
    qint64 line = 0;
    for (auto element : array) {
        ondemand::value value;
        if (std::move(element).get(value) != simdjson::SUCCESS)
            return std::nullopt;
        const char *start = value.raw_json_token().data();
        line += countByte({std::exchange(counted, start), start}, m_state->lineEnd);
        if (!m_state->readObject(value, line))
            return std::nullopt;
    }
    // The array must not have closed before the end of the text.
    if (document.current_location().error() != simdjson::OUT_OF_BOUNDS)
        return std::nullopt;
    return line + countByte({counted, text.end()}, m_state->lineEnd);
}

bool EventDecoder::decodeObject(QByteArrayView text, qint64 line)
{
    ondemand::document document;
    ondemand::value value;
    m_state->textEnd = text.end();
    return m_state->parser.iterate(text.data(), text.size(), text.size() + JsonParser::padding)
                   .get(document)
               == simdjson::SUCCESS
           && document.get_value().get(value) == simdjson::SUCCESS
           && m_state->readObject(value, line);
}

Batch EventDecoder::takeBatch()
{
    return std::exchange(m_state->batch, {});
}

} // namespace Layerscope::Trace
