// What is kept of a ViewPage, in a workspace and from one launch to the next.

#include "answertables.h"
#include "chartview.h"
#include "exportmenu.h"
#include "viewpage.h"

#include <QSettings>
#include <QSplitter>

namespace Layerscope {

QVariantMap ViewPage::state() const
{
    QVariantMap state = m_options;
    state["tables"] = m_tables->state();
    state["page"] = m_exportMenu->pageState();
    state["zoom"] = m_savedZoom.isEmpty() && m_answeredOptions == m_options
                        ? zoomState(m_chart->spec(), m_chart->zoom())
                        : m_savedZoom;
    return state;
}

void ViewPage::setOptionsKeepingZoom(const QVariantMap &values)
{
    m_savedZoom = zoomState(m_chart->spec(), m_chart->zoom());
    setOptions(values);
}

void ViewPage::restoreZoom(const QVariantMap &zoom)
{
    if (m_pending == Change::None)
        m_chart->setZoom(zoomFor(m_chart->spec(), zoom));
    else
        m_savedZoom = zoom;
}

void ViewPage::restoreState(const QVariantMap &state)
{
    m_tables->restoreState(state["tables"].toMap());
    m_exportMenu->setPageState(state["page"].toMap());
    m_savedZoom = state["zoom"].toMap();
    QVariantMap values;
    const QVariantMap saved = m_view.restorable(state);
    for (const QString &key : m_options.keys())
        values[key] = saved[key];
    m_answeredOptions.clear();
    m_answer.applied.clear();
    m_answer.chips.clear();
    m_answer.otherChips.clear();
    setOptions(values);
    showControls();
}

void ViewPage::saveLayout(QSettings &settings) const
{
    settings.setValue(m_view.name + "/splitter", m_splitter->saveState());
    const QVariantMap tables = m_tables->state();
    for (const auto &[name, table] : tables.asKeyValueRange())
        settings.setValue(m_view.name + "/columns/" + name, table.toMap().value("columns"));
}

void ViewPage::restoreLayout(QSettings &settings)
{
    m_splitter->restoreState(settings.value(m_view.name + "/splitter").toByteArray());
    QVariantMap tables;
    settings.beginGroup(m_view.name + "/columns");
    for (const QString &name : settings.childKeys())
        tables[name] = QVariantMap{{"columns", settings.value(name).toMap()}};
    settings.endGroup();
    m_tables->restoreState(tables);
}

} // namespace Layerscope
