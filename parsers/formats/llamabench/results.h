#pragma once

#include "input.h"

namespace Layerscope::LlamaBench {

// One test of one configuration, whichever form it was printed in.
struct Result
{
    QString model; // With its quantisation: "qwen2 7B Q4_K - Medium".
    QString backend;
    QStringList gpus;
    QString cpu;
    qint64 prompt = 0; // These three count tokens.
    qint64 generated = 0;
    qint64 depth = 0;
    double tokensPerS = 0;
    double spreadPerS = 0;
    qint64 repetitions = 0; // 0 if not known.
    QMap<QString, QString> settings; // By the titles of the Markdown table.
    Place place;
    QString sourceText;
};

bool holdsResults(QByteArrayView head);
// Reads Markdown, CSV, JSON or JSON lines.
std::vector<Result> readResults(Input &input);

} // namespace Layerscope::LlamaBench
