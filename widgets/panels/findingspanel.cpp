#include "findingspanel.h"

#include "advice.h"
#include "jobreplay.h"
#include "jobs.h"
#include "straggler.h"
#include "tablewriter.h"

namespace Layerscope {

FindingsPanel::FindingsPanel(const Workspace *workspace, Selection *selection, QWidget *parent)
    : WrappingList(parent)
    , m_workspace(workspace)
    , m_selection(selection)
{
    setAccessibleName(tr("Findings"));
    connect(this, &QListWidget::itemClicked, this, &FindingsPanel::selectCurrent);
    connect(this, &QListWidget::itemActivated, this, &FindingsPanel::selectCurrent);
    connect(selection, &Selection::describedRunsChanged, this, [this] { m_job.request(); });
    connect(&m_job, &LatestJob::tookLong, this, [this] { list(std::nullopt); });
}

void FindingsPanel::showFindingsOfView(const std::optional<Findings> &findings)
{
    const bool showedView = std::exchange(m_showsView, findings.has_value());
    if (findings) {
        m_job.cancel();
        list(findings);
    } else if (showedView) {
        m_job.request();
    }
}

QSize FindingsPanel::sizeHint() const
{
    return {39 * fontMetrics().averageCharWidth(), 9 * fontMetrics().height()};
}

void FindingsPanel::keyPressEvent(QKeyEvent *event)
{
    const int before = currentRow();
    QListWidget::keyPressEvent(event);
    if (currentRow() != before)
        selectCurrent();
}

LatestJob::Work FindingsPanel::search()
{
    if (m_showsView)
        return {};
    if (!m_selection->run()) {
        list(Findings());
        return {};
    }
    return [this, runs = m_selection->describedRuns(),
            all = m_workspace->runs()](const std::stop_token &stop) {
        Findings findings =
            jobFindings(jobOf(all, runs.first().id), stop) + findingsOf(runs, findSeries(all));
        sortFindings(findings);
        const auto advice = runs.size() == 1 && canBeReplayed(runs.first())
                                ? adviceFor(runs.first(), all, std::nullopt, stop)
                                : nullptr;
        return [this, advice, findings = advice ? withAdvice(findings, *advice) : findings] {
            m_advice = advice;
            list(findings);
        };
    };
}

void FindingsPanel::list(const std::optional<Findings> &findings)
{
    const Findings before = std::exchange(m_findings, findings.value_or(Findings()));
    if (!before.isEmpty()
        && std::ranges::equal(before, m_findings, {}, &Finding::text, &Finding::text))
        return;
    clear();
    for (const Finding &finding : std::as_const(m_findings))
        addItem(printable(finding.fullText()));
    if (m_findings.isEmpty()) {
        addItem(findings ? tr("Nothing stands out.") : tr("Looking…"));
        item(0)->setFlags(Qt::ItemIsEnabled);
    }
}

void FindingsPanel::selectCurrent()
{
    if (const int position = currentRow(); position >= 0 && position < m_findings.size()) {
        const LayerSet pick = m_findings[position].layers;
        m_selection->select(pick);
        if (pick.moment)
            emit timelineWanted();
    }
}

} // namespace Layerscope
