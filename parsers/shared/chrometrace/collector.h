#pragma once

#include "eventdecoder.h"
#include "json.h"

#include <QHash>
#include <QSet>

namespace Layerscope::Trace {

// Joins batches into a recording: numbers the signatures in the file's order, and
// pairs B and E events.
class Collector
{
public:
    Collector(Input &input, const Request &request, const SignatureTable &signatures);

    void add(const Batch &batch, qint64 firstLine);
    Recording finish() &&;

private:
    quint32 numberOf(quint32 inTable);
    quint32 define(const std::string &text);
    QString shared(const QString &text) { return *m_strings.insert(text); }
    void takeInstant(const Batch::Instant &instant, qint64 firstLine);
    void pairEdges();

    Input &m_input;
    const Request &m_request;
    const SignatureTable &m_signatures;
    Recording m_recording;
    std::deque<Event> m_edges;
    JsonParser m_parser;
    std::vector<quint32> m_numbers; // By the table's.
    QHash<std::pair<QString, QString>, int> m_lanes; // By process and thread, as is the next.
    QHash<std::pair<QString, QString>, QString> m_threadNames;
    QSet<QString> m_strings;
};

} // namespace Layerscope::Trace
