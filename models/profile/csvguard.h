#pragma once

#include <QString>

namespace Layerscope {

// Spreadsheets run a cell that starts with =, +, - or @. An apostrophe before it keeps it text.
QString withFormulaGuard(const QString &text);
// The exact inverse.
QStringView withoutFormulaGuard(QStringView cell);

} // namespace Layerscope
