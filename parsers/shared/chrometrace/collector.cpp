#include "collector.h"

#include "jsonrepair.h"
#include "tr.h"

namespace Layerscope::Trace {

// What stands in place of a signature's number.
constexpr quint32 unseenSignature = std::numeric_limits<quint32>::max();
constexpr quint32 damagedSignature = unseenSignature - 1;
constexpr quint32 unwantedSignature = unseenSignature - 2;

Collector::Collector(Input &input, const Request &request, const SignatureTable &signatures)
    : m_input(input)
    , m_request(request)
    , m_signatures(signatures)
{}

void Collector::add(const Batch &batch, qint64 firstLine)
{
    for (const Event &event : batch.events) {
        const quint32 number = numberOf(event.signature);
        if (number == damagedSignature) {
            m_input.reportLoss(Tr::tr("a number is damaged; event skipped"),
                               {firstLine + event.line});
        } else if (number != unwantedSignature) {
            Event &kept =
                (m_recording.signatures[number].phase == 'X' ? m_recording.events : m_edges)
                    .emplace_back(event);
            kept.signature = number;
            kept.line += firstLine;
        }
    }
    for (const Batch::Instant &instant : batch.instants)
        takeInstant(instant, firstLine);
    for (const quint32 line : batch.untimedLines)
        m_input.reportLoss(
            Tr::tr("the time is missing or impossible, or an id is damaged; event skipped"),
            {firstLine + line});
}

void Collector::takeInstant(const Batch::Instant &instant, qint64 firstLine)
{
    const auto parsed = m_parser.parse(instant.text);
    const Json event =
        (parsed ? parsed : m_parser.parse(repairJson(instant.text).text)).value_or(Json());
    if (event["ph"].utf8() == "M") {
        if (event["name"].utf8() == "thread_name")
            m_threadNames[{event["pid"].text(), event["tid"].text()}] =
                event["args"]["name"].string().simplified();
        else if (event["name"].utf8() == "process_name")
            m_recording.processNames[event["pid"].text()] = event["args"]["name"].string();
    } else if (instant.timeNs && m_request.takeInstant) {
        m_request.takeInstant(event, *instant.timeNs, quint32(firstLine + instant.line));
    }
}

Recording Collector::finish() &&
{
    pairEdges();
    m_recording.laneNumbers = m_lanes;
    m_recording.laneNames.resize(m_lanes.size());
    for (const auto &[key, lane] : m_lanes.asKeyValueRange()) {
        const QString name = m_threadNames.value(key);
        m_recording.laneNames[lane] = name.isEmpty() ? Tr::tr("thread %1").arg(key.second) : name;
        if (!name.isEmpty())
            m_recording.namedLanes += lane;
    }
    return std::move(m_recording);
}

quint32 Collector::numberOf(quint32 inTable)
{
    if (inTable >= m_numbers.size())
        m_numbers.resize(inTable + 1, unseenSignature);
    if (m_numbers[inTable] == unseenSignature)
        m_numbers[inTable] = define(m_signatures.textOf(inTable));
    return m_numbers[inTable];
}

quint32 Collector::define(const std::string &text)
{
    auto parsed = m_parser.parse(text);
    if (!parsed) {
        const RepairedJson repaired = repairJson(text);
        // Read without that field, the event would land on another thread or have other shapes.
        if (!repaired.isWhole || repaired.hasDamagedNumber)
            return damagedSignature;
        parsed = m_parser.parse(repaired.text);
    }
    const Json fields = parsed.value_or(Json());
    const QString process = fields[3].text();
    const auto lane =
        m_lanes.insert({process, fields[4].text()},
                       m_lanes.value({process, fields[4].text()}, int(m_lanes.size())));
    const std::string_view phase = fields[0].utf8();
    Signature signature{phase.empty() ? 'X' : phase.front(),
                        shared(fields[1].string()),
                        shared(fields[2].isNull() ? QString() : fields[2].text()),
                        shared(process),
                        *lane,
                        fields[5].text().toUtf8()};
    if (signature.phase == 'X' && m_request.keeps && !m_request.keeps(signature))
        return unwantedSignature;
    m_recording.signatures.push_back(std::move(signature));
    return quint32(m_recording.signatures.size() - 1);
}

void Collector::pairEdges()
{
    if (m_edges.empty())
        return;
    std::ranges::stable_sort(m_edges, {}, &Event::startNs);
    qint64 lastNs = m_edges.back().startNs;
    for (const Event &event : m_recording.events)
        lastNs = std::max(lastNs, event.endNs());

    std::vector<std::vector<Event>> open(m_lanes.size());
    const auto close = [this](std::vector<Event> &stack, qint64 endNs) {
        Event event = stack.back();
        stack.pop_back();
        event.durationNs = endNs - event.startNs;
        m_recording.events.push_back(event);
    };
    for (const Event &edge : m_edges) {
        std::vector<Event> &stack = open[m_recording.signatureOf(edge).lane];
        if (m_recording.signatureOf(edge).phase == 'B')
            stack.push_back(edge);
        else if (!stack.empty())
            close(stack, edge.startNs);
        else
            m_input.warn(Tr::tr("a range ends that never began, and was ignored"), {edge.line});
    }
    for (std::vector<Event> &stack : open) {
        while (!stack.empty()) {
            m_input.warn(Tr::tr("a range never ends, and was ended with the recording"),
                         {stack.back().line});
            close(stack, lastNs);
        }
    }
}

} // namespace Layerscope::Trace
