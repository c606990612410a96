#pragma once

#include "signaturetable.h"
#include "trace.h"

#include <string>

namespace Layerscope::Trace {

// The events of one block of text. Their signatures are numbers in the SignatureTable, and their
// lines count within the batch.
struct Batch
{
    struct Instant
    {
        std::string text;
        std::optional<qint64> timeNs;
        quint32 line = 0;
    };

    std::vector<Event> events;
    std::vector<Instant> instants; // And metadata.
    std::vector<quint32> untimedLines; // Of events with a missing or impossible time.
};

// Turns JSON into events. It is the hot loop of reading a trace.
class EventDecoder
{
public:
    EventDecoder(const Request &request, SignatureTable &signatures, char lineEnd);
    ~EventDecoder();

    // Both need JsonParser::padding readable bytes after the text. If it is not valid, they fail,
    // and decodeArray() leaves the batch in no useful state. It gives the number of line ends.
    std::optional<qint64> decodeArray(QByteArrayView text);
    bool decodeObject(QByteArrayView text, qint64 line);

    Batch takeBatch();

private:
    struct State;
    std::unique_ptr<State> m_state;
};

// From microseconds as JSON writes them, perhaps in quotes, without passing through a double.
std::optional<qint64> parseNanoseconds(std::string_view token);

} // namespace Layerscope::Trace
