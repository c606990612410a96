#pragma once

#include "invocation.h"

namespace Layerscope {

// Writes the file that -o names. Throws CommandError if that fails, or if it would replace a file
// that is no earlier output of this kind: "-o a.csv b.csv" is more likely a slip than a wish. Four
// bytes at the offset tell the kind.
void writeOutputFile(const QString &path, const QByteArray &content, const Invocation &invocation,
                     qint64 signatureOffset = 0);

} // namespace Layerscope
