#include "overviewpage.h"

#include "chartview.h"
#include "flowlayout.h"
#include "optioncontrols.h"
#include "overview/overviewview.h"
#include "tablewriter.h"

#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>

namespace Layerscope {
namespace {

QLabel *plainLabel(const QString &text, double scale = 1, bool isBold = false)
{
    auto *label = new QLabel(printable(text));
    label->setTextFormat(Qt::PlainText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QFont font = label->font();
    font.setPointSizeF(font.pointSizeF() * scale);
    font.setBold(isBold);
    label->setFont(font);
    return label;
}

QLabel *paragraph(const QString &text, bool isBold = false)
{
    QLabel *label = plainLabel(text, 1, isBold);
    label->setWordWrap(true);
    label->setMinimumWidth(1); // Else one long name would widen the window.
    return label;
}

QString textIn(const TableModel &model, int row, const QString &key)
{
    const Column &column = model.columns()[model.columnOf(key)];
    return column.textOf(column.cell(row));
}

QFrame *panel()
{
    auto *frame = new QFrame;
    frame->setFrameShape(QFrame::StyledPanel);
    frame->setBackgroundRole(QPalette::Base);
    frame->setAutoFillBackground(true);
    return frame;
}

} // namespace

OverviewPage::OverviewPage(Workspace *workspace, Selection *selection)
    : ViewPage(overviewView(), workspace, selection)
    , m_selection(selection)
    , m_figures(new QWidget)
    , m_fixes(new QScrollArea)
{
    m_figures->setObjectName("tiles");
    m_figures->setLayout(new FlowLayout);
    m_figures->layout()->setContentsMargins({});
    m_fixes->setObjectName("cards");
    m_fixes->setAccessibleName(tr("Fixes"));
    m_fixes->setWidgetResizable(true);
    m_fixes->setFrameShape(QFrame::NoFrame);
    m_fixes->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    replaceTables(m_figures, m_fixes);
    // A measured step is of one run, and must not rate the others.
    connect(findChild<OptionControls *>(), &OptionControls::typed, this, [this] {
        if (const RunView *run = m_selection->run())
            setOptions({{"measured_run", QVariant::fromValue(run->id)}});
    });
    connect(this, &ViewPage::answered, this, [this] {
        showFigures();
        showFixes();
    });
}

void OverviewPage::showFigures()
{
    qDeleteAll(m_figures->findChildren<QWidget *>(Qt::FindDirectChildrenOnly));
    const TableModel &figures = *answer().table("figures")->model;
    for (const int row : figures.orderedRows()) {
        const bool isEstimated = figures.cell(row, "value").emphasis == Emphasis::Inferred;
        QFrame *tile = panel();
        auto *layout = new QVBoxLayout(tile);
        layout->setContentsMargins(8, 3, 8, 3);
        layout->setSpacing(0);
        layout->addWidget(plainLabel(textIn(figures, row, "figure"), 0.92));
        layout->addWidget(
            plainLabel((isEstimated ? "~" : "") + textIn(figures, row, "value"), 1.35, true));
        layout->addWidget(plainLabel(textIn(figures, row, "note"), 0.92));
        m_figures->layout()->addWidget(tile);
    }
}

void OverviewPage::showFixes()
{
    auto *cards = new QWidget;
    auto *layout = new QVBoxLayout(cards);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    for (const int row : answer().main().orderedRows())
        layout->addWidget(createCard(row));
    layout->addStretch();
    m_fixes->setWidget(cards);
    // The cards get all that the chart's title, legend, rows and axis leave.
    const int line = fontMetrics().height();
    chart()->setFixedHeight(2 * (line + 6) + axisHeight(line)
                            + int(chart()->spec().y.categories.size()) * categoryPixels({}, line));
}

bool OverviewPage::eventFilter(QObject *watched, QEvent *event)
{
    if (event->type() != QEvent::MouseButtonDblClick)
        return false;
    const QObject *card = qobject_cast<QLabel *>(watched) ? watched->parent() : watched;
    card->findChild<QPushButton *>("showFix")->click();
    return true;
}

QWidget *OverviewPage::createCard(int row)
{
    const TableModel &fixes = answer().main();
    const auto text = [&](const char *key) { return textIn(fixes, row, key); };
    auto *words = new QVBoxLayout;
    words->setSpacing(2);
    words->addWidget(paragraph(QString("%1. %2").arg(row + 1).arg(text("title")), true));
    QString evidence = text("text");
    if (!text("place").isEmpty())
        evidence += ' ' + tr("Where: %1.").arg(text("place"));
    if (!text("after").isEmpty())
        evidence += ' ' + tr("Its gain comes after %1.").arg(text("after"));
    if (fixes.cell(row, "may_be_overhead").value.toBool())
        evidence += ' ' + text("may_be_overhead");
    words->addWidget(paragraph(evidence));
    words->addWidget(paragraph("→ " + text("remedy")));

    auto *side = new QGridLayout;
    side->setSpacing(2);
    side->addWidget(plainLabel(tr("Gains about %1").arg(text("gain_s")), 1, true), 0, 0, 1, 2);
    const QString step =
        tr("leaves %1 to %2").arg(text("predicted_low_s"), text("predicted_high_s"));
    side->addWidget(plainLabel(step, 0.92), 1, 0, 1, 2);
    const auto addButton = [&](const QString &title, const QString &name, int column) {
        auto *button = new QPushButton(title);
        button->setObjectName(name);
        button->setAccessibleDescription(text("title"));
        side->addWidget(button, 2, column);
        return button;
    };
    connect(addButton(tr("Timeline"), "showFix", 0), &QPushButton::clicked, this,
            [this, pick = fixes.layersOf(row)] {
                m_selection->select(pick);
                emit eventsWanted();
            });
    QStringList keys = fixes.cell(row, "after").value.toString().split(u' ', Qt::SkipEmptyParts);
    keys += fixes.cell(row, "fix").value.toString();
    connect(addButton(tr("What If"), "replayFix", 1), &QPushButton::clicked, this,
            [this, keys] { emit replayWanted(keys); });

    QFrame *card = panel();
    auto *layout = new QHBoxLayout(card);
    layout->setContentsMargins(8, 4, 8, 4);
    layout->addLayout(words, 1);
    layout->addSpacing(8);
    layout->addLayout(side);
    layout->setAlignment(side, Qt::AlignTop);
    card->installEventFilter(this);
    for (QLabel *label : card->findChildren<QLabel *>())
        label->installEventFilter(this);
    return card;
}

} // namespace Layerscope
