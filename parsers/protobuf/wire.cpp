#include "wire.h"

#include "loadoptions.h"

#include "tr.h"

#include <limits>

namespace Layerscope::Protobuf {
namespace {

template<typename NextByte>
std::optional<quint64> readVarint(NextByte nextByte)
{
    quint64 value = 0;
    for (unsigned shift = 0; shift < 70; shift += 7) {
        const std::optional<uchar> byte = nextByte();
        if (!byte)
            break;
        value |= quint64(*byte & 0x7FU) << shift;
        if (*byte < 0x80)
            return value;
    }
    return std::nullopt;
}

void appendVarint(QByteArray &out, quint64 value)
{
    for (; value >= 0x80; value >>= 7U)
        out += char(value | 0x80U);
    out += char(value);
}

struct FieldHeader
{
    quint64 tag = 0;
    quint64 value = 0; // Of a varint, or the size of any other payload.

    int number() const { return int(tag >> 3U); }
    int type() const { return int(tag & 7U); }
    quint64 payloadSize() const { return type() == Varint ? 0 : value; }
};

template<typename NextByte>
std::optional<FieldHeader> readHeader(NextByte nextByte)
{
    FieldHeader header{readVarint(nextByte).value_or(0)};
    if (header.tag < 8 || header.tag > std::numeric_limits<quint32>::max())
        return std::nullopt;
    std::optional<quint64> value;
    if (header.type() == Varint || header.type() == Delimited)
        value = readVarint(nextByte);
    else if (header.type() == Fixed32 || header.type() == Fixed64)
        value = header.type() == Fixed32 ? 4 : 8;
    return value ? std::optional(FieldHeader{header.tag, *value}) : std::nullopt;
}

class Siever
{
public:
    explicit Siever(Input &input)
        : m_input(input)
    {}

    QByteArray run(const Sieve &sieve)
    {
        QByteArray out;
        if (!copyMessage(sieve, toEndOfInput, out, 0)) {
            const qint64 offset = m_offset;
            m_input.reportLoss(hasByte()
                                   ? Tr::tr("the data is damaged; the rest of the file was skipped")
                                   : Tr::tr("the file is cut off"),
                               {.offset = offset});
        }
        return out;
    }

private:
    static constexpr qint64 toEndOfInput = std::numeric_limits<qint64>::max();
    static constexpr quint64 largestKeptBulk = 1024;
    static constexpr int deepestNesting = 90; // The library stops at 100.

    bool hasByte()
    {
        if (m_at < m_buffer.size())
            return true;
        m_buffer.resize(m_at = 0);
        return m_input.appendChunk(m_buffer);
    }

    std::optional<uchar> nextByte()
    {
        if (!hasByte())
            return std::nullopt;
        ++m_offset;
        return uchar(m_buffer.at(m_at++));
    }

    bool take(quint64 size, QByteArray *out)
    {
        while (size > 0 && hasByte()) {
            const auto part = qsizetype(std::min<quint64>(size, m_buffer.size() - m_at));
            if (out)
                out->append(m_buffer.constData() + m_at, part);
            m_at += part;
            m_offset += part;
            size -= part;
        }
        return size == 0;
    }

    // Leaves only whole fields in `out`, and returns whether it reached `end`.
    bool copyMessage(const Sieve &sieve, qint64 end, QByteArray &out, int depth)
    {
        while (m_offset < end) {
            if (end == toEndOfInput && !hasByte())
                return true;
            const auto header = readHeader([this] { return nextByte(); });
            if (!header || m_offset > end
                || header->payloadSize() >= quint64(end - m_offset) + (end == toEndOfInput ? 0 : 1))
                return false;
            const quint64 size = header->payloadSize();
            const Sieve *nested =
                header->type() == Delimited ? sieve.nested.value(header->number()) : nullptr;
            if (sieve.bulk.contains(header->number()) && size > largestKeptBulk) {
                if (!take(size, nullptr))
                    return false;
                continue;
            }
            QByteArray payload;
            const bool isWhole =
                nested ? depth < deepestNesting
                             && copyMessage(*nested, m_offset + qint64(size), payload, depth + 1)
                       : size < quint64(m_input.limits().documentBytes) && take(size, &payload);
            if (isWhole || (nested && nested->isKeptWhenCut)) {
                appendVarint(out, header->tag);
                if (header->type() == Varint || header->type() == Delimited)
                    appendVarint(out, header->type() == Varint ? header->value : payload.size());
                out += payload;
            }
            if (!isWhole)
                return false;
        }
        return true;
    }

    Input &m_input;
    QByteArray m_buffer;
    qsizetype m_at = 0;
    qint64 m_offset = 0;
};

} // namespace

QList<WireField> leadingFields(QByteArrayView message, qsizetype most)
{
    qsizetype at = 0;
    const auto nextByte = [&] {
        return at < message.size() ? std::optional(uchar(message[at++])) : std::nullopt;
    };
    QList<WireField> fields;
    while (fields.size() < most) {
        const auto header = readHeader(nextByte);
        if (!header)
            break;
        const auto size = qsizetype(std::min<quint64>(header->payloadSize(), message.size() - at));
        fields += WireField{header->number(), header->type(), message.sliced(at, size)};
        at += size;
    }
    return fields;
}

bool hasField(const QList<WireField> &fields, int number, int type)
{
    return std::ranges::any_of(fields, [=](const WireField &field) {
        return field.number == number && field.type == type;
    });
}

QByteArray readMessage(Input &input, const Sieve &sieve)
{
    return Siever(input).run(sieve);
}

} // namespace Layerscope::Protobuf
