#pragma once

#include "input.h"

#include <QHash>
#include <QSet>

#include <functional>

namespace Layerscope::Protobuf {

enum WireType { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };

struct WireField
{
    int number = 0;
    int type = Varint;
    QByteArrayView bytes; // The payload of a delimited field, as far as it is there.
    quint64 value = 0; // Of a varint.
};

// The fields at the start of a message, up to where it ends or stops making sense. Protobuf files
// have no magic value, so probing goes by their structure.
QList<WireField> leadingFields(QByteArrayView message, qsizetype most = 64);
bool hasField(const QList<WireField> &fields, int number, int type);

// Of a whole message in memory. Returns false, after the fields before it, at any damage.
bool forEachField(QByteArrayView message, const std::function<void(const WireField &)> &take);

// Says which fields of a message are not copied as they are.
struct FieldFilter
{
    QHash<int, const FieldFilter *> nested; // Messages that are filtered in turn.
    QSet<int> bulk; // Dropped when they are large, as weights are.
    bool isKeptWhenCut = false;
};

// Streams a message, and gives it back without its bulk. The library refuses all of a damaged
// message, so this also ends it cleanly at the damage, and reports the loss.
QByteArray readMessage(Input &input, const FieldFilter &filter);

// Takes the fields of a streamed message one by one. The outermost have depth 0.
class FieldVisitor
{
public:
    virtual ~FieldVisitor() = default;

    // Whether to stream the fields of this nested message too, rather than take it whole.
    virtual bool enter(int depth, int number) = 0;
    // Only a message that was whole is left.
    virtual void leave(int depth) = 0;
    virtual void take(int depth, const WireField &field) = 0;
};

// Stops at any damage, and reports the loss.
void visitMessage(Input &input, FieldVisitor &visitor);

} // namespace Layerscope::Protobuf
