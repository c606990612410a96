#pragma once

#include <QString>

#include <optional>

namespace Layerscope {

// A cell split into its number, still as written, and whatever follows: "1,5" and "ms".
struct CellNumber
{
    explicit CellNumber(const QString &typed);

    // The decimal mark, if this number shows which it is. "1,234" does not.
    std::optional<QChar> decimalMark() const;
    // Nothing if it is no number under that convention.
    std::optional<double> value(QChar decimalMark) const;

    QString digits;
    QString suffix;
};

} // namespace Layerscope
