#pragma once

#include <QStringList>

namespace Layerscope {

// The cells of a CSV row, without their quotes and the spaces around them.
QStringList splitCells(QStringView line, QChar separator, bool *hasOpenQuote = nullptr);
// Whichever of comma, semicolon and tab a header row has most of.
QChar likelySeparator(const QString &header);

// "Total" and the like, which no operator is called. "Sum" may be either.
bool isTotalLabel(QStringView text);
bool isSumLabel(QStringView text);

} // namespace Layerscope
