#include "fileinput.h"

#include "decompression.h"
#include "pastedtext.h"
#include "quantity.h"
#include "tr.h"

#include <QFileInfo>

namespace Layerscope {
namespace {

// Enough to get past a long preamble or a first record with a large payload.
constexpr qsizetype headBytes = qsizetype(256) << 10;

} // namespace

void FileInput::checkUnpackedSize() const
{
    const Limits &limits = m_options.limits;
    if (m_offset > limits.unpackedBytes)
        throw ParseError(Tr::tr("the data is over the limit of %1; the rest was skipped")
                             .arg(formatRoundQuantity(limits.unpackedBytes, Unit::Bytes)));
    if (m_offset > limits.tightlyPackedBytes
        && m_offset / limits.tightestPacking > m_file->bytesRead())
        throw ParseError(Tr::tr("the file unpacks to over %1 and over %2 times its size, which is "
                                "the limit; the rest was skipped")
                             .arg(formatRoundQuantity(limits.tightlyPackedBytes, Unit::Bytes),
                                  formatCount(limits.tightestPacking)));
}

FileInput::FileInput(QString path, LoadOptions options)
    : m_path(std::move(path))
    , m_options(std::move(options))
{
    auto file = m_options.content ? std::make_unique<FileSource>(*m_options.content)
                                  : std::make_unique<FileSource>(m_path);
    m_file = file.get();
    m_source =
        std::make_unique<PeekSource>(cleanPastedText(decodeUnicode(decompress(std::move(file)))));
    m_head = m_source->peek(headBytes);
    // With no bytes at all, a failure that peeking held back is the whole story.
    if (char byte = 0; m_head.isEmpty())
        m_source->read(&byte, 1);
}

bool FileInput::appendChunk(QByteArray &buffer)
{
    checkCancelled();
    if (m_hasEnded)
        return false;
    const qsizetype start = buffer.size();
    const qsizetype wanted = m_options.chunkBytes;
    // With room for a parser's padding, so that adding it copies nothing.
    constexpr qsizetype spare = 128;
    if (buffer.capacity() < start + wanted + spare)
        buffer.reserve(2 * start + wanted + spare);
    buffer.resize(start + wanted);
    qsizetype size = 0;
    try {
        checkUnpackedSize();
        size = m_source->read(buffer.data() + start, wanted);
    } catch (const ParseError &error) {
        reportLoss(error.cause, {.offset = m_offset});
    }
    buffer.resize(start + size);
    m_offset += size;
    m_hasEnded = size == 0;
    if (const QString change = size == 0 ? m_file->describeChange() : QString(); !change.isEmpty())
        warn(change);
    return size > 0;
}

void FileInput::checkCancelled() const
{
    reportProgress(m_file->fractionRead());
}

bool FileInput::isStoredAsIs() const
{
    QFile file(path());
    return !m_options.content && QFileInfo(file).isFile() && file.open(QIODevice::ReadOnly)
           && file.read(head().size()) == head();
}

void FileInput::reportProgress(double fraction) const
{
    if (m_options.progress && !m_options.progress(fraction))
        throw Cancelled();
}

} // namespace Layerscope
