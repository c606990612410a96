#include "decompression.h"

#include "parseerror.h"
#include "tr.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <span>

namespace Layerscope {
namespace {

// Feeds a decoder, and holds back a failure until the bytes before it have been delivered.
class Decompressor : public ByteSource
{
public:
    explicit Decompressor(std::unique_ptr<ByteSource> source)
        : m_source(std::move(source))
    {}

    qsizetype read(char *data, qsizetype capacity) final
    {
        std::span out(data, size_t(capacity));
        while (!out.empty() && m_failure.isEmpty()) {
            if (m_in.empty())
                m_in = std::span(m_buffer).first(
                    m_source->read(m_buffer.data(), std::ssize(m_buffer)));
            const bool hasInput = !m_in.empty();
            const size_t room = out.size();
            if (!hasInput && m_state == State::BetweenFrames)
                break;
            m_state = decode(m_in, out);
            if (m_state == State::Damaged)
                m_failure =
                    Tr::tr("the compressed data is damaged; the rest of the file was skipped");
            else if (!hasInput && out.size() == room && m_state == State::InFrame)
                m_failure = Tr::tr("the compressed data is cut off");
        }
        const qsizetype size = capacity - std::ssize(out);
        if (size == 0 && !m_failure.isEmpty())
            throw ParseError(m_failure);
        return size;
    }

protected:
    enum class State { InFrame, BetweenFrames, Damaged };
    // Advances both spans.
    virtual State decode(std::span<char> &in, std::span<char> &out) = 0;

private:
    std::unique_ptr<ByteSource> m_source;
    std::vector<char> m_buffer = std::vector<char>(size_t(128) << 10U);
    std::span<char> m_in;
    State m_state = State::InFrame;
    QString m_failure;
};

// ISA-L inflates over twice as fast as zlib.
class GzipSource : public Decompressor
{
public:
    explicit GzipSource(std::unique_ptr<ByteSource> source)
        : Decompressor(std::move(source))
    {
        isal_inflate_init(&m_stream);
    }

private:
    State decode(std::span<char> &in, std::span<char> &out) override
    {
        if (m_stream.block_state == ISAL_BLOCK_FINISH) {
            // Another member may follow, or the zeros that some tools pad with.
            in = {std::ranges::find_if(in, [](char c) { return c != 0; }), in.end()};
            if (in.empty())
                return State::BetweenFrames;
            isal_inflate_reset(&m_stream);
        }
        m_stream.crc_flag = ISAL_GZIP;
        m_stream.next_in = reinterpret_cast<uint8_t *>(in.data());
        m_stream.avail_in = uint32_t(in.size());
        m_stream.next_out = reinterpret_cast<uint8_t *>(out.data());
        m_stream.avail_out = uint32_t(out.size());
        const int status = isal_inflate(&m_stream);
        in = in.last(m_stream.avail_in);
        out = out.last(m_stream.avail_out);
        if (status != ISAL_DECOMP_OK)
            return State::Damaged;
        return m_stream.block_state == ISAL_BLOCK_FINISH ? State::BetweenFrames : State::InFrame;
    }

    inflate_state m_stream{};
};

class ZstdSource : public Decompressor
{
public:
    explicit ZstdSource(std::unique_ptr<ByteSource> source)
        : Decompressor(std::move(source))
    {
        // "zstd --long" writes windows that the library takes only when it is told to.
        ZSTD_DCtx_setParameter(m_stream.get(), ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    }

private:
    State decode(std::span<char> &in, std::span<char> &out) override
    {
        ZSTD_inBuffer input{in.data(), in.size(), 0};
        ZSTD_outBuffer output{out.data(), out.size(), 0};
        const size_t status = ZSTD_decompressStream(m_stream.get(), &output, &input);
        in = in.subspan(input.pos);
        out = out.subspan(output.pos);
        if (ZSTD_isError(status) != 0)
            return State::Damaged;
        return status == 0 ? State::BetweenFrames : State::InFrame;
    }

    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> m_stream{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

} // namespace

std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> source)
{
    auto peekable = std::make_unique<PeekSource>(std::move(source));
    const QByteArrayView start = peekable->peek(4);
    if (start.startsWith("\x1f\x8b"))
        return std::make_unique<GzipSource>(std::move(peekable));
    // The second is a skippable frame, with which the parallel zstd starts.
    if (start == "\x28\xb5\x2f\xfd" || start == "\x50\x2a\x4d\x18")
        return std::make_unique<ZstdSource>(std::move(peekable));
    return peekable;
}

} // namespace Layerscope
