#pragma once

#include <QStringView>

#include <algorithm>

namespace Layerscope {

// Ignores case, and puts "conv2" before "conv10". QCollator does so only in some locales.
inline bool naturalLess(QStringView a, QStringView b)
{
    const auto digitsAt = [](QStringView text, qsizetype from) {
        const auto isDigit = [](QChar c) { return c >= u'0' && c <= u'9'; };
        return std::find_if_not(text.begin() + from, text.end(), isDigit) - text.begin() - from;
    };
    for (qsizetype i = 0; i < std::min(a.size(), b.size()); ++i) {
        if (a[i] == b[i] || a[i].toLower() == b[i].toLower())
            continue;
        const qsizetype aDigits = digitsAt(a, i);
        const qsizetype bDigits = digitsAt(b, i);
        const bool isInNumber = (aDigits > 0 && bDigits > 0) || (i > 0 && digitsAt(a, i - 1) > 0);
        return isInNumber && aDigits != bDigits ? aDigits < bDigits
                                                : a[i].toLower() < b[i].toLower();
    }
    return a.size() < b.size();
}

} // namespace Layerscope
