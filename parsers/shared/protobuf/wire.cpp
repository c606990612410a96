#include "wire.h"

#include "tr.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <array>
#include <cstring>
#include <limits>

namespace Layerscope::Protobuf {
namespace {

using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

// The format's own limit.
constexpr int largestMessage = std::numeric_limits<int>::max();

struct FieldHeader
{
    std::uint32_t tag = 0;
    std::uint64_t value = 0; // Of a varint, or the size of any other payload.

    int number() const { return int(tag >> 3U); }
    int type() const { return int(tag & 7U); }
    quint64 payloadSize() const { return type() == Varint ? 0 : value; }
};

std::optional<FieldHeader> readHeader(CodedInputStream &stream)
{
    FieldHeader header{stream.ReadTag()};
    if (header.number() == 0)
        return std::nullopt;
    if (header.type() == Fixed32 || header.type() == Fixed64)
        return FieldHeader{header.tag, header.type() == Fixed32 ? 4U : 8U};
    const bool hasValue = header.type() == Varint || header.type() == Delimited;
    return hasValue && stream.ReadVarint64(&header.value) ? std::optional(header) : std::nullopt;
}

void appendField(QByteArray &out, const FieldHeader &header, QByteArrayView payload)
{
    std::array<std::uint8_t, 15> bytes{}; // The longest tag and the longest varint.
    std::uint8_t *end = CodedOutputStream::WriteTagToArray(header.tag, bytes.data());
    if (header.type() == Varint || header.type() == Delimited)
        end = CodedOutputStream::WriteVarint64ToArray(
            header.type() == Varint ? header.value : payload.size(), end);
    out.append(QByteArrayView(bytes.data(), end)).append(payload);
}

// Lets the library read an Input.
class InputStream : public google::protobuf::io::CopyingInputStream
{
public:
    explicit InputStream(Input &input)
        : m_input(input)
    {}

    int Read(void *buffer, int size) override
    {
        if (m_chunk.isEmpty())
            m_input.appendChunk(m_chunk);
        size = int(std::min<qsizetype>(size, m_chunk.size()));
        std::memcpy(buffer, m_chunk.constData(), size);
        m_chunk.remove(0, size);
        return size;
    }

private:
    Input &m_input;
    QByteArray m_chunk;
};

bool hasMore(CodedInputStream &stream)
{
    const void *data = nullptr;
    int size = 0;
    return stream.GetDirectBufferPointer(&data, &size);
}

// Copies the fields up to position `end`, or without one to the end of the stream. Leaves only
// whole fields in `out`, and returns whether it got there.
bool copyMessage(CodedInputStream &stream, const FieldFilter &filter, std::optional<int> end,
                 QByteArray &out, int depth)
{
    constexpr int largestKeptBulk = 1024;
    constexpr int deepestNesting = 90; // The library stops at 100.
    while (end ? stream.CurrentPosition() < *end : hasMore(stream)) {
        const auto header = readHeader(stream);
        const int room = end.value_or(largestMessage) - stream.CurrentPosition();
        if (!header || room < 0 || header->payloadSize() > quint64(room))
            return false;
        const int size = int(header->payloadSize());
        const FieldFilter *nested =
            header->type() == Delimited ? filter.nested.value(header->number()) : nullptr;
        if (filter.bulk.contains(header->number()) && size > largestKeptBulk) {
            if (!stream.Skip(size))
                return false;
        } else if (nested) {
            QByteArray payload;
            const bool isWhole = depth < deepestNesting
                                 && copyMessage(stream, *nested, stream.CurrentPosition() + size,
                                                payload, depth + 1);
            if (isWhole || nested->isKeptWhenCut)
                appendField(out, *header, payload);
            if (!isWhole)
                return false;
        } else {
            std::string payload;
            if (!stream.ReadString(&payload, size))
                return false;
            appendField(out, *header, payload);
        }
    }
    return true;
}

bool visitFields(CodedInputStream &stream, FieldVisitor &visitor, std::optional<int> end, int depth)
{
    std::string payload;
    while (end ? stream.CurrentPosition() < *end : hasMore(stream)) {
        const auto header = readHeader(stream);
        const int room = end.value_or(largestMessage) - stream.CurrentPosition();
        if (!header || room < 0 || header->payloadSize() > quint64(room))
            return false;
        const int size = int(header->payloadSize());
        if (header->type() == Delimited && visitor.enter(depth, header->number())) {
            if (!visitFields(stream, visitor, stream.CurrentPosition() + size, depth + 1))
                return false;
            visitor.leave(depth);
        } else if (stream.ReadString(&payload, size)) {
            visitor.take(depth, {header->number(), header->type(), payload, header->value});
        } else {
            return false;
        }
    }
    return true;
}

// `read` returns whether it got to the end.
void readStream(Input &input, const std::function<bool(CodedInputStream &)> &read)
{
    InputStream source(input);
    google::protobuf::io::CopyingInputStreamAdaptor adaptor(&source);
    CodedInputStream stream(&adaptor);
    if (read(stream))
        return;
    // A skip that meets the end leaves the stream's own position behind.
    const bool isCut = !hasMore(stream);
    input.reportLoss(
        isCut ? Tr::tr("the file is cut off")
              : Tr::tr("the data is damaged or over 2 GB; the rest of the file was skipped"),
        {.offset = isCut ? adaptor.ByteCount() : stream.CurrentPosition()});
}

} // namespace

bool forEachField(QByteArrayView message, const std::function<void(const WireField &)> &take)
{
    CodedInputStream stream(reinterpret_cast<const std::uint8_t *>(message.data()),
                            int(message.size()));
    while (stream.CurrentPosition() < message.size()) {
        const auto header = readHeader(stream);
        const QByteArrayView rest = message.sliced(stream.CurrentPosition());
        if (!header || header->payloadSize() > quint64(rest.size()))
            return false;
        take({header->number(), header->type(), rest.first(qsizetype(header->payloadSize())),
              header->value});
        stream.Skip(int(header->payloadSize()));
    }
    return true;
}

QList<WireField> leadingFields(QByteArrayView message, qsizetype most)
{
    CodedInputStream stream(reinterpret_cast<const std::uint8_t *>(message.data()),
                            int(message.size()));
    QList<WireField> fields;
    while (fields.size() < most) {
        const auto header = readHeader(stream);
        if (!header)
            break;
        const QByteArrayView rest = message.sliced(stream.CurrentPosition());
        const int size = int(std::min<quint64>(header->payloadSize(), rest.size()));
        fields += WireField{header->number(), header->type(), rest.first(size)};
        stream.Skip(size);
    }
    return fields;
}

bool hasField(const QList<WireField> &fields, int number, int type)
{
    return std::ranges::any_of(fields, [=](const WireField &field) {
        return field.number == number && field.type == type;
    });
}

QByteArray readMessage(Input &input, const FieldFilter &filter)
{
    QByteArray out;
    readStream(input, [&](CodedInputStream &stream) {
        return copyMessage(stream, filter, std::nullopt, out, 0);
    });
    return out;
}

void visitMessage(Input &input, FieldVisitor &visitor)
{
    readStream(input, [&](CodedInputStream &stream) {
        return visitFields(stream, visitor, std::nullopt, 0);
    });
}

} // namespace Layerscope::Protobuf
