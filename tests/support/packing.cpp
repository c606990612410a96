#include "packing.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>

namespace Layerscope::Testing {

QByteArray gzipped(QByteArray bytes)
{
    QByteArray packed(2 * bytes.size() + 1024, 0);
    isal_zstream stream{};
    isal_deflate_stateless_init(&stream);
    stream.gzip_flag = IGZIP_GZIP;
    stream.next_in = reinterpret_cast<uint8_t *>(bytes.data());
    stream.avail_in = bytes.size();
    stream.next_out = reinterpret_cast<uint8_t *>(packed.data());
    stream.avail_out = packed.size();
    isal_deflate_stateless(&stream);
    return packed.first(stream.total_out);
}

QByteArray zstdPacked(const QByteArray &bytes)
{
    QByteArray packed(ZSTD_compressBound(bytes.size()), 0);
    return packed.first(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
}

} // namespace Layerscope::Testing
