#include "input.h"

#include "decompression.h"
#include "tr.h"

namespace Layerscope {
namespace {

// Enough to get past a long preamble or a first record with a large payload.
constexpr qsizetype headBytes = qsizetype(256) << 10;
constexpr qsizetype mostCauses = 100;

} // namespace

Input::Input(const QString &path, Progress progress, qsizetype chunkBytes,
             const std::optional<QByteArray> &content)
    : m_path(path)
    , m_progress(std::move(progress))
    , m_chunkBytes(chunkBytes)
{
    auto file =
        content ? std::make_unique<FileSource>(*content) : std::make_unique<FileSource>(path);
    m_file = file.get();
    m_source = std::make_unique<PeekSource>(decodeUnicode(decompress(std::move(file))));
    m_head = m_source->peek(headBytes);
    // With no bytes at all, a failure that peeking held back is the whole story.
    if (char byte = 0; m_head.isEmpty())
        m_source->read(&byte, 1);
}

Input::~Input() = default;

bool Input::appendChunk(QByteArray &buffer)
{
    checkCancelled();
    if (m_ended)
        return false;
    const qsizetype start = buffer.size();
    // With room for a parser's padding, so that adding it copies nothing.
    constexpr qsizetype spare = 128;
    if (buffer.capacity() < start + m_chunkBytes + spare)
        buffer.reserve(2 * start + m_chunkBytes + spare);
    buffer.resize(start + m_chunkBytes);
    qsizetype size = 0;
    try {
        size = m_source->read(buffer.data() + start, m_chunkBytes);
    } catch (const ParseError &error) {
        reportLoss(error.cause, {.offset = m_offset});
    }
    buffer.resize(start + size);
    m_offset += size;
    m_ended = size == 0;
    return !m_ended;
}

QByteArray Input::readAll()
{
    QByteArray bytes;
    while (appendChunk(bytes)) {
        if (bytes.size() > Limits::documentBytes)
            throw ParseError(Tr::tr("the file is over 2 GiB, the limit for this format"));
    }
    return bytes;
}

void Input::checkCancelled() const
{
    if (m_progress && !m_progress(m_file->fractionRead()))
        throw Cancelled();
}

void Input::warn(const QString &cause, Place place)
{
    report(Diagnostic::Severity::Warning, cause, place);
}

void Input::reportLoss(const QString &cause, Place place)
{
    report(Diagnostic::Severity::Loss, cause, place);
}

void Input::report(Diagnostic::Severity severity, const QString &cause, Place place)
{
    // Causes can quote the file, so a badly damaged one could have millions of them.
    const QString listed = m_diagnostics.size() < mostCauses ? cause : Tr::tr("further problems");
    for (Diagnostic &known : m_diagnostics) {
        if (known.severity == severity && (known.cause == cause || known.cause == listed)) {
            ++known.count;
            return;
        }
    }
    m_diagnostics += Diagnostic{severity, m_path, place, listed};
}

} // namespace Layerscope
