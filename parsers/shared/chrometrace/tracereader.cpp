#include "collector.h"
#include "eventscanner.h"
#include "jsondocument.h"
#include "jsonrepair.h"
#include "linereader.h"
#include "pipeline.h"
#include "tr.h"

#include <map>
#include <mutex>
#include <thread>

namespace Layerscope::Trace {
namespace {

QByteArray padded(QByteArray text)
{
    return std::move(text.append(JsonParser::padding, ' '));
}

struct Block
{
    QByteArray text;
    std::optional<Batch> batch; // If the text is nothing but valid events.
    qint64 lines = 0;
};

// Workers decode blocks on the guess that each is a list of whole, valid events. The guess holds
// if it held for the block before and this one parses. Any other text is gone through here, event
// by event: the start, the end, damage, and a border that fell inside an event.
class Reader
{
public:
    Reader(Input &input, const Request &request)
        : m_input(input)
        , m_request(request)
        , m_lineEnd(lineEndOf(input.head()))
        , m_collector(input, request, m_signatures)
        , m_decoder(request, m_signatures, m_lineEnd)
    {}

    Recording read()
    {
        // A block starts with the comma before an event.
        BlockReader blocks(m_input, [](QByteArrayView text) {
            const qsizetype event = lastEventStart(text);
            return event < 0 ? 0 : text.first(event).lastIndexOf(',');
        });
        try {
            processInOrder([&] { return blocks.next(); },
                           [this](QByteArray text) { return decode(std::move(text)); },
                           [this](const Block &block) { consume(block); });
        } catch (const ParseError &error) {
            m_input.reportLoss(error.cause, error.place);
        }
        scan(true);
        if (m_stage == Stage::Before)
            throw ParseError(m_rest.contains("\":")
                                 ? Tr::tr("the file is cut off before its events, or has none")
                                 : Tr::tr("there are no trace events"));
        readTrailer();
        Recording recording = std::move(m_collector).finish();
        recording.metadata = m_metadata;
        recording.isCutOff =
            m_stage == Stage::Events
            && std::ranges::count(m_input.diagnostics(), Diagnostic::Severity::Loss,
                                  &Diagnostic::severity)
                   > 0;
        return recording;
    }

private:
    enum class Stage { Before, Events, After };

    EventDecoder &decoderOfThisThread()
    {
        const std::scoped_lock lock(m_blockDecodersMutex);
        return m_blockDecoders
            .try_emplace(std::this_thread::get_id(), m_request, m_signatures, m_lineEnd)
            .first->second;
    }

    Block decode(QByteArray text)
    {
        if (!text.startsWith(','))
            return {std::move(text)};
        // For a moment, brackets make the events one document.
        const qsizetype size = text.size();
        text.front() = '[';
        text.append(']').append(JsonParser::padding, ' ');
        EventDecoder &decoder = decoderOfThisThread();
        const auto lines = decoder.decodeArray(QByteArrayView(text).first(size + 1));
        Batch batch = decoder.takeBatch();
        text.front() = ',';
        text.resize(size);
        return {std::move(text), lines ? std::optional(std::move(batch)) : std::nullopt,
                lines.value_or(0)};
    }

    void consume(const Block &block)
    {
        if (block.batch && m_stage == Stage::Events && m_rest.isEmpty()) {
            m_collector.add(*block.batch, m_line);
            m_line += block.lines;
        } else {
            m_input.checkRecordSize(m_rest.size(), {m_line});
            m_rest += block.text;
            // Scanning the same long text after every block would take quadratic time.
            if (m_stage != Stage::After && m_rest.size() >= m_leftOver * 5 / 4)
                scan(false);
        }
    }

    void scan(bool isLast)
    {
        const QByteArray buffer = padded(std::exchange(m_rest, {}));
        QByteArrayView text = QByteArrayView(buffer).chopped(JsonParser::padding);
        const auto advance = [&](qsizetype size) {
            m_line += countByte(text.first(size), m_lineEnd);
            text = text.sliced(size);
        };
        if (m_stage == Stage::Before)
            advance(readPreamble(text));
        while (m_stage == Stage::Events && !text.isEmpty()) {
            const qsizetype size = readItem(text, isLast);
            if (size == 0)
                break;
            advance(size);
        }
        m_rest = text.toByteArray();
        m_leftOver = m_rest.size();
        m_collector.add(m_decoder.takeBatch(), 0);
    }

    // These return how much of the text they used; none if they need more.
    qsizetype readPreamble(QByteArrayView text)
    {
        const qsizetype start = findJsonStart(text);
        if (start < 0)
            return 0;
        m_isBareArray = text[start] == '[';
        const qsizetype key = m_isBareArray ? start : text.indexOf(R"("traceEvents")", start);
        const qsizetype bracket = key < 0 ? -1 : text.indexOf('[', key);
        if (bracket < 0)
            return 0;
        if (!m_isBareArray)
            m_metadata += repairJson(text.sliced(start, key - start).toByteArray() + '}').text;
        m_stage = Stage::Events;
        return bracket + 1;
    }

    qsizetype readItem(QByteArrayView text, bool isLast)
    {
        const char first = text.front();
        if (first == ']')
            m_stage = Stage::After;
        if (first == ']' || first == ',' || uchar(first) <= ' ')
            return 1;

        if (first == '{') {
            if (const qsizetype size = objectLength(text);
                size > 0 && isFollowedWell(text.sliced(size))
                && m_decoder.decodeObject(text.first(size), m_line))
                return size;
            const RepairedJson repaired = repairJson(text);
            if (repaired.isWhole
                && m_decoder.decodeObject(
                    QByteArrayView(padded(repaired.text)).first(repaired.text.size()), m_line))
                return repaired.bytesUsed;
            if (repaired.bytesUsed == text.size() && !isLast)
                return 0;
        }
        const qsizetype next = nextEventStart(text, 1);
        // Text after an open array, such as a Markdown fence, is no loss.
        if (next < 0 && !isLast && first != '{' && !text.contains('"'))
            return 0;
        if (next >= 0 || !isLast)
            m_input.reportLoss(Tr::tr("invalid JSON; event skipped"), {m_line});
        else if (first == '{' || text.contains("\":"))
            m_input.reportLoss(Tr::tr("the last event is damaged or cut off, and was skipped"),
                               {m_line});
        return next < 0 ? text.size() : next;
    }

    static bool isFollowedWell(QByteArrayView rest)
    {
        const QByteArrayView next = rest.first(std::min<qsizetype>(rest.size(), 64)).trimmed();
        return !next.startsWith('"');
    }

    void readTrailer()
    {
        // Only a bare array may legally stay open.
        if (m_stage == Stage::Events && !m_isBareArray)
            m_input.reportLoss(Tr::tr("the file is cut off before the end of its events"),
                               {m_line});
        else if (m_stage == Stage::Events)
            m_input.markOpenEnded();
        const RepairedJson trailer = repairJson('{' + m_rest);
        if (!m_isBareArray)
            m_metadata += trailer.text;
        if (!m_isBareArray && m_stage == Stage::After && !trailer.isWhole)
            m_input.reportLoss(Tr::tr("the file is cut off or damaged after its events, where it "
                                      "may name the device"),
                               {m_line});
        if (hasJsonKey(m_isBareArray ? m_rest : m_rest.mid(trailer.bytesUsed), "ph"))
            m_input.reportLoss(Tr::tr("more events follow the end of the list, and were skipped"),
                               {m_line});
    }

    Input &m_input;
    const Request &m_request;
    char m_lineEnd;
    SignatureTable m_signatures;
    Collector m_collector;
    EventDecoder m_decoder;
    std::map<std::thread::id, EventDecoder> m_blockDecoders;
    std::mutex m_blockDecodersMutex;
    Stage m_stage = Stage::Before;
    bool m_isBareArray = false;
    QByteArray m_rest; // Text that is not used up yet.
    qint64 m_line = 1; // Of its start.
    qsizetype m_leftOver = 0; // Its size after the last scan.
    QByteArrayList m_metadata;
};

} // namespace

Recording readRecording(Input &input, const Request &request)
{
    return Reader(input, request).read();
}

} // namespace Layerscope::Trace
