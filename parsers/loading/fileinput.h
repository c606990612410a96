#pragma once

#include "bytesource.h"
#include "loadoptions.h"

namespace Layerscope {

// A file, a pipe or pasted text, unpacked and decoded.
class FileInput final : public Input
{
public:
    // Throws ParseError if the file cannot be opened.
    FileInput(QString path, LoadOptions options);

    const QString &path() const override { return m_path; }
    const Limits &limits() const override { return m_options.limits; }
    bool keepsEvents() const override { return m_options.keepsEvents; }
    QByteArrayView head() const override { return m_head; }
    bool appendChunk(QByteArray &buffer) override;
    void checkCancelled() const override;
    bool isStoredAsIs() const override;
    void reportProgress(double fraction) const override;

private:
    void checkUnpackedSize() const;

    QString m_path;
    LoadOptions m_options;
    std::unique_ptr<PeekSource> m_source;
    const FileSource *m_file = nullptr; // At the bottom of m_source.
    QByteArrayView m_head;
    qint64 m_offset = 0;
    bool m_hasEnded = false;
};

} // namespace Layerscope
