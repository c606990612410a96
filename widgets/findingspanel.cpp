#include "findingspanel.h"

#include "analysisview.h"
#include "tablewriter.h"

namespace Layerscope {

FindingsPanel::FindingsPanel(const Workspace *workspace, Selection *selection, QWidget *parent)
    : QListWidget(parent)
    , m_workspace(workspace)
    , m_selection(selection)
{
    setAccessibleName(tr("Findings"));
    setWordWrap(true);
    setTextElideMode(Qt::ElideNone);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setResizeMode(Adjust);
    setSpacing(3);
    connect(this, &QListWidget::itemClicked, this, &FindingsPanel::selectCurrent);
    connect(this, &QListWidget::itemActivated, this, &FindingsPanel::selectCurrent);
    m_refreshTimer.setSingleShot(true);
    connect(&m_refreshTimer, &QTimer::timeout, this, &FindingsPanel::refresh);
    connect(selection, &Selection::runChanged, &m_refreshTimer, qOverload<>(&QTimer::start));
}

void FindingsPanel::setView(const AnalysisView *view)
{
    if (m_view)
        m_view->disconnect(&m_refreshTimer);
    m_view = view;
    if (view->ownFindings())
        connect(view, &AnalysisView::refreshed, &m_refreshTimer, qOverload<>(&QTimer::start));
    m_refreshTimer.start();
}

QSize FindingsPanel::sizeHint() const
{
    return {39 * fontMetrics().averageCharWidth(), 300};
}

void FindingsPanel::keyPressEvent(QKeyEvent *event)
{
    const int before = currentRow();
    QListWidget::keyPressEvent(event);
    if (currentRow() != before)
        selectCurrent();
}

void FindingsPanel::refresh()
{
    const auto own = m_view ? m_view->ownFindings() : std::nullopt;
    const RunView *run = m_selection->run();
    if (own || !run) {
        m_job.drop();
        list(own.value_or(Findings()));
        return;
    }
    m_job.start(
        *run, [run = *run, all = m_workspace->runs()] { return findingsOf(run, findSeries(all)); },
        [this](const std::optional<Findings> &findings) { list(findings); });
}

void FindingsPanel::list(const std::optional<Findings> &findings)
{
    const Findings before = std::exchange(m_findings, findings.value_or(Findings()));
    if (!before.isEmpty()
        && std::ranges::equal(before, m_findings, {}, &Finding::text, &Finding::text))
        return;
    clear();
    for (const Finding &finding : std::as_const(m_findings))
        addItem(printable(finding.text));
    if (m_findings.isEmpty()) {
        addItem(findings ? tr("Nothing stands out.") : tr("Looking…"));
        item(0)->setFlags(Qt::ItemIsEnabled);
    }
}

void FindingsPanel::selectCurrent()
{
    if (const int position = currentRow(); position >= 0 && position < m_findings.size())
        m_selection->select(LayerSet(m_findings[position].layers));
}

} // namespace Layerscope
