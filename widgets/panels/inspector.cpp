#include "inspector.h"

#include "eventinspection.h"
#include "eventsearch.h"
#include "inspection.h"
#include "jobs.h"
#include "notices.h"
#include "tablewriter.h"
#include "theme.h"

#include <QFontDatabase>
#include <QScrollBar>
#include <QTextTable>

namespace Layerscope {

Inspector::Inspector(const Workspace *workspace, const Selection *selection, QWidget *parent)
    : QTextBrowser(parent)
    , m_workspace(workspace)
    , m_selection(selection)
{
    setAccessibleName(tr("Inspector"));
    setFont(Theme::unshaped(QFont()));
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    setPlaceholderText(tr("Select a layer to see its details."));
    connect(selection, &Selection::changed, this, [this] { m_job.request(); });
    connect(selection, &Selection::describedRunsChanged, this, [this] { m_job.request(); });
    setOpenLinks(false);
    connect(this, &QTextBrowser::anchorClicked, this, [this] {
        m_unfoldsLibraries = !m_unfoldsLibraries;
        m_keptScroll = verticalScrollBar()->value();
        m_job.request();
    });
    connect(&m_job, &LatestJob::tookLong, this, &Inspector::clear);
}

QSize Inspector::sizeHint() const
{
    return {42 * fontMetrics().averageCharWidth(), 15 * fontMetrics().height()};
}

void Inspector::changeEvent(QEvent *event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        m_job.request();
}

LatestJob::Work Inspector::inspection()
{
    const RunView *run = m_selection->run();
    if (!run) {
        clear();
        return {};
    }
    const auto ofLayers =
        m_selection->describesLayers()
            ? std::function([run = *run, layers = m_selection->layers(),
                             all = m_workspace->runs()] { return inspect(run, layers, all); })
            : std::function([runs = oneRankPerJob(m_selection->describedRuns(), run->id)] {
                  return inspect(runs);
              });
    const std::optional<Moment> &moment = m_selection->moment();
    return [this, ofLayers, moment, hasLayers = m_selection->describesLayers(),
            unfolds = m_unfoldsLibraries,
            timeline = moment && moment->timeline ? moment->timeline
                                                  : run->run->timeline](const std::stop_token &) {
        QList<Detail> details = ofLayers();
        if (const EventId event = moment && timeline ? eventAt(*timeline, *moment) : EventId::None;
            event != EventId::None) {
            // A layer's shapes and roofline say more than the stack, and a run's totals less.
            const QList<Detail> stacks = inspectStacks(*timeline, event, unfolds);
            details =
                inspectEvent(*timeline, event) + (hasLayers ? details + stacks : stacks + details);
        }
        return [this, details] { list(details); };
    };
}

// Built with a cursor and never from HTML, so that a file's text cannot become markup.
void Inspector::list(const QList<Detail> &details)
{
    clear();
    QTextCharFormat heading;
    heading.setFontWeight(QFont::Bold);
    QTextCharFormat name;
    name.setForeground(palette().placeholderText());
    QTextCharFormat source;
    source.setFontFamilies(QFontDatabase::systemFont(QFontDatabase::FixedFont).families());
    source.setFontPointSize(font().pointSizeF() * 0.9);
    QTextCharFormat fold = source;
    fold.setForeground(palette().placeholderText());
    fold.setAnchor(true);
    fold.setAnchorHref("#frames");
    QTextTableFormat columns;
    columns.setBorder(0);
    columns.setCellSpacing(0);
    columns.setCellPadding(1);
    columns.setBottomMargin(6);
    columns.setColumnWidthConstraints({QTextLength(QTextLength::PercentageLength, 40),
                                       QTextLength(QTextLength::PercentageLength, 60)});

    QTextCursor cursor(document());
    cursor.beginEditBlock();
    for (auto first = details.begin(); first != details.end();) {
        const auto end = std::find_if(first, details.end(), [&](const Detail &detail) {
            return detail.section != first->section;
        });
        cursor.insertText(printable(shortened(first->section, 300)), heading);
        QTextTable *table = cursor.insertTable(int(end - first), 2, columns);
        for (int row = 0; first != end; ++first, ++row) {
            const bool isFold = first->name == libraryFrameName;
            const bool isSource = isFold || first->name.isEmpty();
            const bool isWide =
                isSource
                || fontMetrics().horizontalAdvance(first->name) > viewport()->width() * 2 / 5 - 10
                || first->value.size() > 60;
            if (isWide)
                table->mergeCells(row, 0, 1, 2);
            table->cellAt(row, 0).firstCursorPosition().insertText(
                isSource ? QString() : printable(first->name) + (isWide ? "  " : ""), name);
            table->cellAt(row, 1).lastCursorPosition().insertText(
                printable(first->value.simplified()), isFold     ? fold
                                                      : isSource ? source
                                                                 : QTextCharFormat());
        }
        cursor.movePosition(QTextCursor::End);
    }
    cursor.endEditBlock();
    moveCursor(QTextCursor::Start);
    verticalScrollBar()->setValue(std::exchange(m_keptScroll, 0));
}

} // namespace Layerscope
