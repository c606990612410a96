// What is kept of an AnalysisView, in a workspace and in the settings.

#include "analysisview.h"
#include "datatable.h"

#include <QSettings>
#include <QSplitter>

namespace Layerscope {

QVariantMap AnalysisView::state() const
{
    QVariantMap tables;
    for (const DataTable *table : findChildren<DataTable *>()) {
        const TableModel *model = table->tableModel();
        tables[table->objectName()] =
            QVariantMap{{"columns", table->chosenColumns()},
                        {"sort", model->sortKey()},
                        {"descending", model->sortOrder() == Qt::DescendingOrder}};
    }
    QVariantMap state = m_kept.values();
    state["tables"] = tables;
    state["page"] = QVariantMap{
        {"width", m_page.size.width()}, {"height", m_page.size.height()}, {"scale", m_page.scale}};
    return state;
}

void AnalysisView::restoreState(const QVariantMap &state)
{
    m_kept.restore(state);
    for (DataTable *table : findChildren<DataTable *>()) {
        const QVariantMap saved = state["tables"].toMap().value(table->objectName()).toMap();
        if (saved.contains("columns"))
            table->setChosenColumns(saved["columns"].toMap());
        table->tableModel()->presetSort(saved["sort"].toString(), saved["descending"].toBool()
                                                                      ? Qt::DescendingOrder
                                                                      : Qt::AscendingOrder);
    }
    if (const QVariantMap page = state["page"].toMap(); !page.isEmpty()) {
        m_page.size = QSize(page["width"].toInt(), page["height"].toInt())
                          .expandedTo(ChartPage::smallest)
                          .boundedTo(ChartPage::largest);
        m_page.scale = std::clamp(page["scale"].toDouble(), 1.0, ChartPage::largestScale);
    }
    m_shownValues.clear();
    invalidate();
}

void AnalysisView::saveLayout(QSettings &settings) const
{
    settings.setValue(objectName() + "/splitter", m_splitter->saveState());
    for (const DataTable *table : findChildren<DataTable *>())
        settings.setValue(objectName() + "/columns/" + table->objectName(), table->chosenColumns());
}

void AnalysisView::restoreLayout(const QSettings &settings)
{
    m_splitter->restoreState(settings.value(objectName() + "/splitter").toByteArray());
    for (DataTable *table : findChildren<DataTable *>())
        table->setChosenColumns(
            settings.value(objectName() + "/columns/" + table->objectName()).toMap());
}

} // namespace Layerscope
