#pragma once

#include <QString>

#include <string_view>

namespace Layerscope {

// Marks the objects that a repair had to close. See Json::isCutOff().
constexpr std::string_view cutOffKey = "layerscope:cut-off";

struct RepairedJson
{
    QByteArray text;
    qsizetype bytesUsed = 0; // Of the original: up to the end of the value, or to where it broke.
    bool isWhole = false; // If not, `text` holds what came before the break.
    bool isTooDeep = false; // If that is why it broke.
    bool hasDamagedNumber = false; // It became null, like a NaN.
};

// What to tell the user of a text that is too deep.
QString nestingLimitCause();

// Rewrites the object or array at the start of `text` as strict JSON. It mends what profilers that
// print JSON by hand get wrong: bare quotes, backslashes, control characters and Windows-1252 in
// strings; NaN and other bare words, which become null; and commas before a closing bracket.
RepairedJson repairJson(QByteArrayView text);

} // namespace Layerscope
