#pragma once

#include "json.h"

#include <cstring>
#include <vector>

namespace Layerscope::Trace {

// Text that is put together from many short pieces. Appending to a std::string takes a call each.
class Pieces
{
public:
    void clear() { m_size = 0; }
    std::string_view text() const { return {m_bytes.data(), m_size}; }

    // It reads up to a stride past the piece, so that must lie in padded text, as text() does.
    Q_ALWAYS_INLINE void append(std::string_view piece, char after)
    {
        if (const size_t room = m_size + piece.size() + 2 * stride; m_bytes.size() < room)
            m_bytes.resize(2 * room);
        char *out = m_bytes.data() + m_size;
        for (size_t at = 0; at < piece.size(); at += stride)
            std::memcpy(out + at, piece.data() + at, stride);
        out[piece.size()] = after;
        m_size += piece.size() + 1;
    }

private:
    static constexpr size_t stride = 32;
    static_assert(stride <= JsonParser::padding);

    std::vector<char> m_bytes;
    size_t m_size = 0;
};

} // namespace Layerscope::Trace
