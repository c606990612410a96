// A ViewPage's row of controls.

#include "answertables.h"
#include "captionbar.h"
#include "chartview.h"
#include "chipbar.h"
#include "optioncontrols.h"
#include "viewpage.h"

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTabBar>
#include <QToolButton>

namespace Layerscope {

QWidget *ViewPage::createControl(const QString &key)
{
    return m_controls->create(m_view.option(key));
}

QWidget *ViewPage::addOption(const QString &key, Label label)
{
    const Option &option = m_view.option(key);
    const bool namesItself =
        option.kind == Option::Kind::Switch || option.kind == Option::Kind::Text;
    return addOption(option, namesItself ? Label::Hidden : label);
}

void ViewPage::addListedControls()
{
    if (m_view.takes == View::Takes::CurrentRun)
        addOption({.key = currentRunKey, .title = tr("&Run"), .kind = Option::Kind::Run},
                  Label::Shown);
    for (const View::Control &control : std::as_const(m_view.controls)) {
        addOption(control.key, control.showsTitle ? Label::Shown : Label::Hidden);
        if (control.showsOnlyIfOffered)
            m_conditions[control.key] = [key = control.key](const auto &applied) {
                return applied.value(key).isOffered;
            };
        if (control.onlyWith)
            m_conditions[control.key] = [this, other = *control.onlyWith](const auto &) {
                return m_options[other.first].toString() == other.second;
            };
    }
}

QWidget *ViewPage::addOption(const Option &option, Label label)
{
    QWidget *control = m_controls->create(option);
    QWidgetList widgets = {control};
    if (label == Label::Shown) {
        auto *title = new QLabel(option.title);
        title->setBuddy(control);
        widgets.prepend(title);
    }
    for (QWidget *widget : std::as_const(widgets)) {
        addControl(widget);
        m_widgets.insert(option.key, widget);
        if (option.kind == Option::Kind::Run)
            widget->hide();
    }
    if (option.kind == Option::Kind::Run)
        showOnlyWithRuns(option.key);
    return control;
}

void ViewPage::showOnlyWithRuns(const QString &key)
{
    m_conditions[key] = [key](const auto &applied) { return !applied.value(key).runs.isEmpty(); };
}

void ViewPage::addControl(QWidget *control)
{
    m_controlRow->addWidget(control);
}

void ViewPage::addBelowControls(QWidget *widget)
{
    m_belowControls = widget;
    static_cast<QBoxLayout *>(layout())->insertWidget(1, widget);
}

// A canvas is hidden until its first answer, and cannot take the focus before.
void ViewPage::takeFocus()
{
    m_awaitsFocus = m_firstFocus && !m_firstFocus->isVisible();
    if (m_firstFocus && !m_awaitsFocus)
        m_firstFocus->setFocus(Qt::OtherFocusReason);
}

void ViewPage::addFindButtons(QLineEdit *field, const std::function<void(int)> &showMatch,
                              const std::function<bool()> &hasMatches)
{
    for (const int step : {-1, 1}) {
        auto *button = new QToolButton;
        button->setArrowType(step < 0 ? Qt::LeftArrow : Qt::RightArrow);
        button->setShortcut(step < 0 ? QKeySequence::FindPrevious : QKeySequence::FindNext);
        button->setAccessibleName(step < 0 ? tr("Previous match") : tr("Next match"));
        button->setToolTip(button->accessibleName() + " ("
                           + button->shortcut().toString(QKeySequence::NativeText) + ')');
        addControl(button);
        connect(button, &QToolButton::clicked, this, [=] { showMatch(step); });
        for (const auto signal : {&ViewPage::answered, &ViewPage::selectionShown})
            connect(this, signal, button, [=] { button->setEnabled(hasMatches()); });
    }
    connect(field, &QLineEdit::returnPressed, this, [=] { showMatch(1); });
}

void ViewPage::putTablesBesideChart()
{
    m_splitter->setOrientation(Qt::Horizontal);
    m_splitter->setSizes({2100, 1000});
}

void ViewPage::replaceTables(QWidget *above, QWidget *below)
{
    auto *page = static_cast<QBoxLayout *>(layout());
    page->insertWidget(page->indexOf(m_splitter), above);
    m_splitter->addWidget(below);
    m_tables->hide();
}

// Controls are added after the chart and the tables, but should be reached before them.
void ViewPage::orderTabs()
{
    QWidgetList order;
    for (int item = 0; item < m_controlRow->count(); ++item)
        order += m_controlRow->itemAt(item)->widget();
    order += m_exportButton;
    if (m_belowControls)
        order += m_belowControls;
    for (int item = 0; item < m_chips->layout()->count(); ++item)
        order += m_chips->layout()->itemAt(item)->widget();
    order += m_caption->findChildren<QWidget *>("remedy");
    order += {m_chart, m_tables->tabBar()};
    if (const QWidget *corner = m_tables->cornerWidget())
        order += corner->findChildren<QWidget *>(Qt::FindDirectChildrenOnly);
    for (int tab = 0; tab < m_tables->count(); ++tab)
        order += m_tables->widget(tab);
    order.removeIf([](const QWidget *widget) { return widget->focusPolicy() == Qt::NoFocus; });
    for (qsizetype i = 1; i < order.size(); ++i)
        setTabOrder(order[i - 1], order[i]);
}

void ViewPage::focusFilter()
{
    if (auto *filter = findChild<QLineEdit *>("filter")) {
        filter->setFocus(Qt::ShortcutFocusReason);
        filter->selectAll();
    }
}

} // namespace Layerscope
