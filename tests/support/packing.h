#pragma once

#include <QByteArray>

namespace Layerscope::Testing {

QByteArray gzipped(QByteArray bytes);
QByteArray zstdPacked(const QByteArray &bytes);

} // namespace Layerscope::Testing
