#pragma once

#include <QByteArrayView>

// Finds events in text without parsing it.
namespace Layerscope::Trace {

// Where the next or the last event probably starts: at an object after "},", whose first key is one
// that events have. It can be wrong, as inside a string. -1 if there is none.
qsizetype nextEventStart(QByteArrayView text, qsizetype from);
qsizetype lastEventStart(QByteArrayView text);

// The length of the object at the start of valid JSON; -1 if it does not end.
qsizetype objectLength(QByteArrayView text);

qint64 countByte(QByteArrayView text, char byte);

} // namespace Layerscope::Trace
