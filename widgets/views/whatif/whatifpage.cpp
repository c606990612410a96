#include "whatifpage.h"

#include "answertables.h"
#include "chartview.h"
#include "criticalpath.h"
#include "datatable.h"
#include "eventinspection.h"
#include "fieldkeys.h"
#include "whatif/changes.h"
#include "whatif/whatifview.h"

#include <QLabel>
#include <QLineEdit>
#include <QSlider>

namespace Layerscope {
namespace {

constexpr std::array sliderFactors = {1.0, 1.1, 1.2, 1.3, 1.5, 1.75, 2.0, 2.5,
                                      3.0, 4.0, 5.0, 6.0, 8.0, 12.0, 16.0};

int sliderPositionOf(double factor)
{
    return int(std::ranges::lower_bound(sliderFactors, factor) - sliderFactors.begin());
}

// The text that picks what is selected there. Empty if it is nothing that could be changed.
QString textOfPick(const ViewPage &page, const Selection &selection)
{
    const RunView *run = selection.run();
    if (!run || !whatIfView().fits({*run}))
        return {};
    if (const auto &moment = selection.moment(); moment && moment->timeline) {
        if (moment->event == EventId::None)
            return {};
        const EventLabel &label = moment->timeline->labelOf(moment->timeline->event(moment->event));
        return label.kind == EventKind::Idle || label.kind == EventKind::Sample
                   ? QString()
                   : displayName(label);
    }
    if (selection.layers().size() == 1 && !selection.moment())
        return pathOfLayer(run->layers()[selection.layers().first()]);
    const DataTable *table = page.tables()->front();
    const QList<int> rows = table->pickedRows();
    if (rows.size() != 1 || (selection.layers().isEmpty() && !selection.moment()))
        return {};
    const Column &first = table->tableModel()->columns().first();
    const QString name = first.textOf(first.cell(rows.first()));
    return name.startsWith(u'(') ? QString() : name;
}

} // namespace

WhatIfPage::WhatIfPage(Workspace *workspace, Selection *selection)
    : ViewPage(whatIfView(), workspace, selection)
    , m_name(new QLineEdit)
    , m_slider(new QSlider(Qt::Horizontal))
    , m_factor(new QLabel)
{
    m_name->setObjectName("faster");
    m_name->setPlaceholderText(tr("Make faster"));
    m_name->setAccessibleName(m_name->placeholderText());
    m_name->setToolTip(tr("A kernel, category, layer, range or function, or a part of its name"));
    m_name->setClearButtonEnabled(true);
    adaptKeys(m_name);
    m_slider->setObjectName("factor");
    m_slider->setAccessibleName(tr("Factor"));
    m_slider->setRange(0, int(sliderFactors.size()) - 1);
    m_slider->setPageStep(2);
    m_slider->setValue(sliderPositionOf(2));
    m_factor->setMinimumWidth(fontMetrics().horizontalAdvance("1.75×"));
    for (QWidget *control : QWidgetList{m_name, m_slider, m_factor})
        addControl(control);
    showSpeedup();

    connect(m_name, &QLineEdit::textEdited, this, &WhatIfPage::takeSpeedup);
    connect(m_slider, &QSlider::valueChanged, this, &WhatIfPage::takeSpeedup);
    connect(this, &ViewPage::stateChanged, this, &WhatIfPage::showSpeedup);
}

void WhatIfPage::takeSpeedup()
{
    QStringList spellings = state()["faster"].toStringList();
    if (m_editsLast)
        spellings.removeLast();
    if (const QString name = m_name->text().trimmed(); !name.isEmpty())
        spellings += NamedSpeedup{name, sliderFactors[m_slider->value()]}.spelling();
    setOptions({{"faster", spellings}});
}

void WhatIfPage::showSpeedup()
{
    const QStringList spellings = state()["faster"].toStringList();
    const auto last = NamedSpeedup::parse(spellings.value(spellings.size() - 1));
    m_editsLast = last.has_value();
    if (const QString name = last ? last->text : QString(); name != m_name->text().trimmed())
        m_name->setText(name);
    const double factor = last ? *last->factor : sliderFactors[m_slider->value()];
    const QSignalBlocker blocker(m_slider);
    m_slider->setValue(sliderPositionOf(factor));
    m_slider->setEnabled(m_editsLast);
    m_factor->setEnabled(m_editsLast);
    m_factor->setText(QString::number(factor) + u'×');
}

void WhatIfPage::addChange(const QString &key, const QString &spelling)
{
    QStringList spellings = state()[key].toStringList();
    spellings.removeAll(spelling);
    setOptions({{key, spellings << spelling}});
    emit frontWanted();
}

void WhatIfPage::showFixes(const QStringList &keys)
{
    setOptions({{"fix", keys}, {"assume", {}}, {"faster", {}}, {"remove", {}}});
    emit frontWanted();
}

void WhatIfPage::offerChangesIn(ViewPage *page, Selection *selection)
{
    const auto offer = [&](const QString &title, const QString &key, std::optional<double> factor) {
        auto *action = new QAction(title, page);
        action->setVisible(false);
        connect(action, &QAction::triggered, this, [=, this] {
            if (const QString text = textOfPick(*page, *selection); !text.isEmpty())
                addChange(key, NamedSpeedup{text, factor}.spelling());
        });
        connect(page, &ViewPage::selectionShown, action,
                [=] { action->setVisible(!textOfPick(*page, *selection).isEmpty()); });
        page->tables()->addRowAction(action);
        if (page->view().showsEvents)
            page->chart()->addAction(action);
    };
    offer(tr("What If It Were Twice as Fast?"), "faster", 2);
    offer(tr("What If It Were Removed?"), "remove", std::nullopt);
}

} // namespace Layerscope
