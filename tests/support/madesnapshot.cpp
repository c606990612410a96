#include "madesnapshot.h"

#include "testing.h"

#include <QJsonDocument>

namespace Layerscope::Testing {
namespace {

qint64 bytesOf(int mebibytes)
{
    return qint64(mebibytes) << 20;
}

QJsonArray framesOf(const QString &stack)
{
    QJsonArray frames;
    for (const QString &frame : stack.split(u' ', Qt::SkipEmptyParts))
        frames.prepend(QJsonObject{{"filename", frame.section(u':', 0, 0)},
                                   {"line", frame.section(u':', 1, 1).toInt()},
                                   {"name", frame.section(u':', 2)}});
    return frames;
}

QJsonObject eventOf(const char *action, qint64 address, qint64 bytes, const QString &stack = {})
{
    return {{"action", action}, {"addr", address}, {"size", bytes}, {"frames", framesOf(stack)}};
}

} // namespace

qint64 MadeSnapshot::reserve(int size, int stream, int pool)
{
    const qint64 address = qint64(m_segments.size() + 1) << 36;
    m_segments += {{"address", address},
                   {"total_size", bytesOf(size)},
                   {"stream", stream},
                   {"segment_type", "large"},
                   {"segment_pool_id", QJsonArray{0, pool}}};
    m_events += eventOf("segment_alloc", address, bytesOf(size));
    return address;
}

qint64 MadeSnapshot::allocate(int size, const QString &stack, std::optional<qint64> address)
{
    const qint64 start = address ? *address : reserve(size);
    m_blocks[start] = {bytesOf(size), stack};
    m_events += eventOf("alloc", start, bytesOf(size), stack);
    return start;
}

void MadeSnapshot::free(qint64 address, const QString &stack)
{
    m_events += eventOf("free_completed", address, m_blocks.take(address).bytes, stack);
}

void MadeSnapshot::fail(int size, int deviceFree, const QString &stack)
{
    QJsonObject event = eventOf("oom", 0, bytesOf(size), stack);
    event["device_free"] = bytesOf(deviceFree);
    m_events += event;
}

void MadeSnapshot::startRecording()
{
    m_events = {};
    for (Block &block : m_blocks)
        block.stack.clear();
}

QByteArray MadeSnapshot::json() const
{
    QJsonArray segments;
    for (QJsonObject segment : m_segments) {
        QJsonArray blocks;
        qint64 next = segment["address"].toInteger();
        const qint64 end = next + segment["total_size"].toInteger();
        for (auto block = m_blocks.lowerBound(next); block != m_blocks.end() && block.key() < end;
             ++block) {
            blocks += QJsonObject{{"size", block.key() - next}, {"state", "inactive"}};
            blocks += QJsonObject{{"size", block->bytes},
                                  {"state", "active_allocated"},
                                  {"frames", framesOf(block->stack)}};
            next = block.key() + block->bytes;
        }
        segment["blocks"] = blocks << QJsonObject{{"size", end - next}, {"state", "inactive"}};
        segments += segment;
    }
    QJsonArray devices;
    devices.append(m_events);
    return QJsonDocument({{"segments", segments}, {"device_traces", devices}})
        .toJson(QJsonDocument::Compact);
}

RunViews MadeSnapshot::runs() const
{
    return runsOf({loadText(json()).profile});
}

} // namespace Layerscope::Testing
