#pragma once

#include "launchrecord.h"
#include "loadoptions.h"

namespace Layerscope {

// The folder in which vLLM and SGLang write the traces of their graph captures.
inline const QString captureFolderName = QStringLiteral("capture_traces");

// Finds and reads the files that can give a trace's graphs their layers, and says what came of it.
class CaptureFiles
{
public:
    CaptureFiles(QString tracePath, const LoadOptions &options);

    // The attached trace, or else the captures of this rank that may hold steps of so many tokens.
    // Throws Cancelled.
    std::vector<LaunchSource> sourcesFor(const QList<qint64> &tokens, const Input &trace);
    void takeOutcome(const std::vector<LaunchSource> &sources);
    // Adds the files that were used, and why the others were not.
    void describe(Profile &profile) const;

private:
    QStringList capturesFor(const QList<qint64> &tokens) const;
    QString reasonToRefuse(const QString &path) const;

    QString m_tracePath;
    const LoadOptions &m_options;
    QMap<QString, ProfilePtr> m_read; // By path.
    QStringList m_used;
};

// Why a capture has no run of its own. That is an error unless it is opened with other traces.
Diagnostic explainCapture(const QString &path, const LoadOptions &options);

// By its first bytes, whether the file is a trace, which is attached while the other is read.
bool isTraceFile(const QString &path);

} // namespace Layerscope
