#include "pages.h"

#include "cells.h"
#include "consoletext.h"
#include "text.h"
#include "tr.h"

#include <QRegularExpression>
#include <QSet>

namespace Layerscope::Ncu {
namespace {

QStringList titlesIn(const QString &header)
{
    QStringList titles = splitCells(header.toLower(), likelySeparator(header));
    for (QString &title : titles)
        title = title.trimmed();
    return titles;
}

std::optional<qint64> callsIn(QString cell)
{
    static const QRegularExpression grouping(R"([,.\s](?=\d{3}))");
    const int calls = cell.remove(grouping).toInt();
    return calls > 0 ? std::optional(calls) : std::nullopt;
}

class PageReader
{
public:
    PageReader(Input &input, const LaunchSink &sink)
        : m_input(input)
        , m_sink(sink)
        , m_pending(input, sink)
        , m_console(input, sink)
    {}

    void read()
    {
        LineReader lines(m_input);
        while (const auto line = lines.next()) {
            const QString text = plainText(line->bytes);
            if (text.startsWith(u"==ERROR==")) {
                m_input.reportLoss(
                    Tr::tr("the profiler reported an error, so kernels may be missing"),
                    line->place);
            } else if (isHeader(line->bytes)) {
                m_console.finish();
                flush();
                endRecording();
                readHeader(text);
            } else if (m_titles.isEmpty()) {
                m_console.read(text, *line);
            } else {
                readRow(text, *line);
            }
            if (!line->isTerminated)
                m_input.markOpenEnded();
        }
        m_console.finish();
        flush();
    }

private:
    void endRecording()
    {
        if (!std::exchange(m_seenIds, {}).isEmpty())
            m_sink.endRecording();
    }

    void readHeader(const QString &text)
    {
        m_separator = likelySeparator(text);
        m_titles = titlesIn(text);
        m_columns.clear();
        m_metricColumns.clear();
        m_units.clear();
        for (qsizetype column = 0; column < m_titles.size(); ++column) {
            const QString &title = m_titles[column];
            m_columns.insert(title.contains(u"push/pop_range") ? "range" : title, column);
            if (Launch::isUsed(title))
                m_metricColumns += column;
        }
    }

    void readRow(const QString &text, const Line &line)
    {
        bool hasOpenQuote = false;
        const QStringList cells = splitCells(text, m_separator, &hasOpenQuote);
        const auto cell = [&](const char *title) {
            return cells.value(m_columns.value(title, -1));
        };
        const bool isRaw = !m_columns.contains("metric name");
        const bool isSummary = !m_columns.contains("id");
        const char *idTitle = isSummary ? "process id" : "id";
        const char *valueTitle = isSummary ? "average" : "metric value";
        const bool isLaunch = parseNumber(cell(idTitle)).has_value();
        const bool isWide = cells.size() == m_titles.size();
        if (isWide && isRaw && m_units.isEmpty() && cell("id").isEmpty())
            m_units = cells;
        // The program's own output may come between, and a rule's advice may span lines.
        const bool isCut = !line.isTerminated && hasOpenQuote;
        const bool hasBadId = isWide && !isLaunch && !cell(idTitle).isEmpty();
        const bool isShort =
            cells.size() < (isRaw ? m_titles.size() : m_columns.value(valueTitle) + 1);
        // "--print-details all" embeds tables, such as one of the GPUs by their numbers.
        const bool isOfOtherTable =
            isShort && line.isTerminated && !parseNumber(cell("process id"));
        if (!isCut && !hasBadId && (!isLaunch || cells.size() < 2 || isOfOtherTable))
            return;
        if (isCut || hasBadId || isShort || (isSummary && !callsIn(cell("invocations")))) {
            m_input.reportLoss(Tr::tr("the row is damaged or cut off, and was skipped"),
                               line.place);
            return;
        }
        const QString id = isSummary ? cells.first(m_columns["invocations"]).join(u'\n')
                                     : cell("id") + ' ' + cell("process id");
        if (id != m_id) {
            flush();
            if (m_seenIds.contains(id))
                endRecording(); // It was appended without its header.
            m_seenIds += id;
            m_id = id;
            describe(m_pending.begin(), cell, line.place);
        }
        for (const qsizetype column : std::as_const(m_metricColumns))
            m_pending.add(m_titles[column], m_units.value(column), cells.value(column), line.place);
        if (isRaw)
            return;
        const QString metric = cell("metric name");
        if (metric == u"device__attribute_display_name")
            m_pending.launch()->device = cell(valueTitle);
        else
            m_pending.add(metric, cell("metric unit"), cell(valueTitle), line.place);
        if (isSummary && Launch::isTime(metric)) {
            m_pending.add(shortestTime, cell("metric unit"), cell("minimum"), line.place);
            m_pending.add(longestTime, cell("metric unit"), cell("maximum"), line.place);
        }
    }

    static void describe(Launch &launch, const std::function<QString(const char *)> &cell,
                         Place place)
    {
        static const QRegularExpression punctuation(R"([()\s])");
        static const QRegularExpression innermost(R"(:([^:"]+)(?::[^:"]*){6}"?\s*$)");
        const auto sizes = [&](const char *title, const QByteArray &metric) {
            const QString own = cell(title).remove(punctuation).replace(u',', u'×');
            return own.isEmpty() && !cell(metric + 'x').isEmpty()
                       ? cell(metric + 'x') + u'×' + cell(metric + 'y') + u'×' + cell(metric + 'z')
                       : own;
        };
        launch.kernel = cell("kernel name");
        launch.range = innermost.match(cell("range")).captured(1);
        launch.device = cell("device__attribute_display_name");
        launch.shape = {sizes("grid size", "launch__grid_dim_"),
                        sizes("block size", "launch__block_dim_")};
        launch.calls = callsIn(cell("invocations")).value_or(1);
        launch.place = place;
    }

    void flush()
    {
        m_id.clear();
        m_pending.flush();
    }

    Input &m_input;
    const LaunchSink &m_sink;
    QChar m_separator;
    QStringList m_titles;
    QStringList m_units;
    QHash<QString, qsizetype> m_columns;
    QList<qsizetype> m_metricColumns;
    QString m_id; // Of the launch that is being read.
    QSet<QString> m_seenIds; // In this recording.
    PendingLaunch m_pending;
    ConsoleReader m_console; // Takes all that comes before a header.
};

} // namespace

bool isHeader(QByteArrayView line)
{
    // Quicker than decoding the line.
    if (!line.contains("rocess") && !line.contains("ROCESS"))
        return false;
    const QStringList titles = titlesIn(plainText(line));
    const bool isSummary = titles.contains("invocations") && titles.contains("metric name");
    return titles.contains("process id") && (titles.contains("id") || isSummary);
}

void readLaunches(Input &input, const LaunchSink &sink)
{
    PageReader(input, sink).read();
}

} // namespace Layerscope::Ncu
