#include "counters.h"

#include "text.h"

#include <QRegularExpression>

namespace Layerscope::OpenVino {

std::optional<double> millisecondsIn(QString cell)
{
    static const QRegularExpression clock(R"(^(\d+):(\d\d):(\d\d(?:\.\d+)?)$)");
    const auto match = clock.match(cell.replace(u',', u'.'));
    if (!match.hasMatch())
        return parseNumber(cell);
    const double minutes = match.captured(1).toDouble() * 60 + match.captured(2).toDouble();
    return (minutes * 60 + match.captured(3).toDouble()) * 1000;
}

} // namespace Layerscope::OpenVino
