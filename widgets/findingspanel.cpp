#include "findingspanel.h"

#include "tablewriter.h"

namespace Layerscope {

FindingsPanel::FindingsPanel(Selection *selection, QWidget *parent)
    : QListWidget(parent)
{
    setAccessibleName(tr("Findings"));
    setWordWrap(true);
    setTextElideMode(Qt::ElideNone);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setResizeMode(Adjust);
    setSpacing(3);
    const auto select = [this, selection](const QListWidgetItem *item) {
        if (const int position = row(item); position < m_findings.size())
            selection->select(LayerSet(m_findings[position].layers));
    };
    connect(this, &QListWidget::itemClicked, this, select);
    connect(this, &QListWidget::itemActivated, this, select);
    setFindings({});
}

void FindingsPanel::setFindings(const Findings &findings)
{
    const bool isSame =
        count() > 0 && std::ranges::equal(findings, m_findings, {}, &Finding::text, &Finding::text);
    m_findings = findings;
    if (isSame)
        return;
    clear();
    for (const Finding &finding : findings)
        addItem(printable(finding.text));
    if (findings.isEmpty()) {
        addItem(tr("Nothing stands out."));
        item(0)->setFlags(Qt::ItemIsEnabled);
    }
}

QSize FindingsPanel::sizeHint() const
{
    return {39 * fontMetrics().averageCharWidth(), 300};
}

} // namespace Layerscope
