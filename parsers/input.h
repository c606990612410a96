#pragma once

#include "parseerror.h"

#include <functional>

namespace Layerscope {

class FileSource;
class PeekSource;

// The most that is held in memory at once; docs/formats.md states them.
namespace Limits {
constexpr qsizetype recordBytes = qsizetype(256) << 20;
constexpr qsizetype documentBytes = (qsizetype(2) << 30) - 1;
} // namespace Limits

// One file being read: its decoded bytes, and the problems found in them.
class Input
{
public:
    // Is given the fraction read, and returns false to cancel.
    using Progress = std::function<bool(double)>;
    static constexpr qsizetype defaultChunkBytes = qsizetype(256)
                                                   << 10; // It stays in a core's cache.

    // Reads `content` if there is any. Throws ParseError if the file cannot be opened.
    explicit Input(const QString &path, Progress progress = {},
                   qsizetype chunkBytes = defaultChunkBytes,
                   const std::optional<QByteArray> &content = {});
    ~Input();

    const QString &path() const { return m_path; }
    // The first bytes, which reading does not use up.
    QByteArrayView head() const { return m_head; }

    // Appends the next chunk, and returns false at the end. A read that fails is reported as a
    // loss and ends the input, so parsers keep what came before it.
    bool appendChunk(QByteArray &buffer);
    QByteArray readAll();
    // For long work after the last read. Throws Cancelled.
    void checkCancelled() const;

    // Problems with equal causes are counted, and located at the first.
    void warn(const QString &cause, Place place = {});
    void reportLoss(const QString &cause, Place place = {});
    const QList<Diagnostic> &diagnostics() const { return m_diagnostics; }

private:
    void report(Diagnostic::Severity severity, const QString &cause, Place place);

    QString m_path;
    Progress m_progress;
    qsizetype m_chunkBytes;
    std::unique_ptr<PeekSource> m_source;
    const FileSource *m_file = nullptr; // At the bottom of m_source.
    QByteArrayView m_head;
    qint64 m_offset = 0;
    bool m_ended = false;
    QList<Diagnostic> m_diagnostics;
};

} // namespace Layerscope
