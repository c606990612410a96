#include "consoletext.h"

#include "text.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope::Ncu {
namespace {

// The kernel, and what follows it: since 2022.3 the launch's shape, and before that its date.
QRegularExpressionMatch matchLaunch(const QString &text)
{
    static const QRegularExpression launch(
        R"(^(.+?)((?: \(\d+, \d+, \d+\)x\(\d+, \d+, \d+\)|, \d{4}-\S+ [\d:]+), Context \d+, Stream \d+.*)"
        R"(|(?: \(\d+, \d+, \d+\)x\(\d+, \d+, \d+\)|, Block Size \d+, Grid Size \d+),(?: Device \d+.*)? [Ii]nvocations.*)$)");
    const bool mayMatch = text.contains(u", Stream ") || text.contains(u"nvocations");
    return mayMatch ? launch.match(text) : QRegularExpressionMatch();
}

} // namespace

bool hasConsoleLaunch(QByteArrayView text)
{
    LineSplitter lines(text);
    while (const auto line = lines.next()) {
        if (matchLaunch(plainText(line->bytes).simplified()).hasMatch())
            return true;
    }
    return false;
}

ConsoleReader::ConsoleReader(Input &input, const LaunchSink &sink)
    : m_input(input)
    , m_sink(sink)
    , m_pending(input, sink)
{}

void ConsoleReader::read(const QString &text, const Line &line)
{
    static const QRegularExpression rule("^-{5}[- ]*$");
    static const QRegularExpression range(R"(^<\d+,(.+)>$)");
    static const QRegularExpression comment("^(//|#)( |$)"); // People keep results in their source.
    const QString simple = text.simplified().remove(comment);
    if (const auto launch = matchLaunch(simple); launch.hasMatch()) {
        beginLaunch(launch.captured(1), launch.captured(2), line.place);
    } else if (simple.startsWith(u"==PROF== Connected")) {
        finish();
        m_sink.endRecording();
    } else if (simple.contains(rule)) {
        m_isInTable = true;
        m_isInRanges = false;
    } else if (simple.startsWith(u"NVTX Push/Pop")) {
        m_isInRanges = true;
    } else if (const auto name = range.match(simple);
               m_isInRanges && name.hasMatch() && m_pending.launch()) {
        m_pending.launch()->range = name.captured(1);
    } else if (!line.isTerminated && !simple.isEmpty()) {
        // A table ends with a rule, so a value here may have lost digits.
        m_input.markOpenEnded();
    } else if (m_isInTable) {
        readMetric(simple, line.place);
    }
}

void ConsoleReader::finish()
{
    m_pending.flush();
}

void ConsoleReader::beginLaunch(const QString &kernel, const QString &facts, Place place)
{
    static const QRegularExpression shape(R"(\(([\d, ]+)\)x\(([\d, ]+)\))");
    static const QRegularExpression totals(R"(Block Size (\d+), Grid Size (\d+))");
    static const QRegularExpression calls(R"([Ii]nvocations (\d+)|(\d+) [Ii]nvocations)");
    Launch &launch = m_pending.begin();
    launch.kernel = kernel;
    launch.place = place;
    const auto sizes = shape.match(facts);
    const auto sums = totals.match(facts);
    launch.shape = {sizes.captured(1).replace(", ", "×") + sums.captured(2),
                    sizes.captured(2).replace(", ", "×") + sums.captured(1)};
    const auto count = calls.match(facts);
    launch.calls = std::max((count.captured(1) + count.captured(2)).toInt(), 1);
    m_isSummary = count.hasMatch();
    m_timeRows.clear();
    m_isInTable = false;
    m_isInRanges = false;
}

// One space may be all that parts a name from its unit, so the row is taken from its end.
void ConsoleReader::readMetric(const QString &text, Place place)
{
    QStringList parts = words(QString(text).remove("(!) "));
    Launch *launch = m_pending.launch();
    if (launch && parts.value(0) == u"device__attribute_display_name") {
        launch->device = parts.sliced(1).join(u' ');
        return;
    }
    const qsizetype count = m_isSummary ? 3 : 1;
    if (parts.size() <= count)
        return;
    const QStringList values = parts.last(count);
    parts.resize(parts.size() - count);
    const QString whole = parts.join(u' ');
    if (launch && whole == u"Grid Size" && launch->shape.grid.isEmpty())
        launch->shape.grid = values.last();
    if (launch && whole == u"Block Size" && launch->shape.block.isEmpty())
        launch->shape.block = values.last();

    const QString unit = Launch::isUsed(whole) ? QString() : parts.takeLast();
    const QString metric = parts.join(u' ');
    // The advice between the tables has numbers too, in no locale.
    if (!Launch::isUsed(metric))
        return;
    if (Launch::isTime(metric) && (!launch || m_timeRows.value(metric, text) != text)) {
        m_input.reportLoss(
            Tr::tr("the line that names the kernel is damaged, so its launch was skipped"), place);
        m_pending.flush();
    }
    if (!m_pending.launch())
        return;
    if (Launch::isTime(metric))
        m_timeRows[metric] = text;
    m_pending.add(metric, unit, values.last(), place);
    if (m_isSummary && Launch::isTime(metric)) {
        m_pending.add(shortestTime, unit, values[0], place);
        m_pending.add(longestTime, unit, values[1], place);
    }
}

} // namespace Layerscope::Ncu
