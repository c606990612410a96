#pragma once

#include "runview.h"

#include <QJsonArray>
#include <QJsonObject>

namespace Layerscope::Testing {

// Writes a memory snapshot as JSON. Sizes are in MiB. A stack is written outermost first, as in
// "train.py:40:main model.py:7:forward".
class MadeSnapshot
{
public:
    // These return an address. Without one, a block gets a segment of its own.
    qint64 reserve(int size, int stream = 0, int pool = 0);
    qint64 allocate(int size, const QString &stack, std::optional<qint64> address = {});
    void free(qint64 address, const QString &stack = "train.py:1:main");
    void fail(int size, int deviceFree, const QString &stack);
    // Drops the events so far, and the stacks of their blocks.
    void startRecording();

    QByteArray json() const;
    RunViews runs() const;

private:
    struct Block
    {
        qint64 bytes = 0;
        QString stack;
    };

    QMap<qint64, Block> m_blocks;
    QList<QJsonObject> m_segments;
    QJsonArray m_events;
};

} // namespace Layerscope::Testing
