#pragma once

#include "capturefiles.h"
#include "fileinput.h"
#include "parsecontext.h"
#include "parserregistry.h"

namespace Layerscope {

// Thrown by reconsiderFormat().
struct OtherFormat
{
    QString id;
};

// The context that load() gives a parser.
class FileContext final : public ParseContext
{
public:
    // Throws ParseError if the file cannot be opened.
    FileContext(const QString &path, LoadOptions options);

    Input &input() override { return m_input; }
    void setPreview(const TablePreview &preview) override { m_preview = preview; }
    bool findCompanion(const QStringList &namePatterns,
                       const std::function<bool(Input &)> &take) override;
    void reconsiderFormat(QByteArrayView sample) override;

    // Without this call reconsiderFormat() does nothing, as for a format that the user chose.
    void allowOtherFormats(const ParserRegistry &registry, const ParserPlugin &current);
    // Adds the diagnostics, settings and companions to the profile.
    void describe(Profile &profile) const;

private:
    QString offer(Setting setting) override;
    void offerCaptures(TraceOptions &options) override;
    QStringList companionCandidates(const QStringList &namePatterns) const;

    LoadOptions m_options;
    FileInput m_input;
    CaptureFiles m_captures;
    const ParserRegistry *m_registry = nullptr;
    const ParserPlugin *m_parser = nullptr;
    QList<Setting> m_offeredSettings;
    TablePreview m_preview;
    QStringList m_companions;
    QList<Diagnostic> m_companionDiagnostics;
};

} // namespace Layerscope
