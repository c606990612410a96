#include "viewpage.h"

#include "answertables.h"
#include "captionbar.h"
#include "chartwidget.h"
#include "chipbar.h"
#include "datatable.h"
#include "exportmenu.h"
#include "notices.h"
#include "optioncontrols.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QScrollBar>
#include <QSplitter>
#include <QThread>

namespace Layerscope {
namespace {

constexpr std::chrono::milliseconds typingPause(40);

} // namespace

Subject subjectOf(const Workspace &workspace, const Selection &selection)
{
    return {.runs = workspace.tickedRuns(),
            .openRuns = workspace.runs(),
            .baseline = workspace.baseline(),
            .current = selection.run() ? std::optional(*selection.run()) : std::nullopt,
            .selectedLayers = selection.layers(),
            .anchor = selection.anchor(),
            .peaks = workspace.peakTable()};
}

ViewPage::ViewPage(View view, Workspace *workspace, Selection *selection, ChartView *canvas)
    : m_view(std::move(view))
    , m_workspace(workspace)
    , m_selection(selection)
    , m_controls(new OptionControls(this))
    , m_controlRow(new QHBoxLayout)
    , m_chips(new ChipBar)
    , m_caption(new CaptionBar)
    , m_splitter(new QSplitter(Qt::Vertical))
    , m_chart(canvas ? canvas : new ChartWidget)
    , m_tables(new AnswerTables(selection))
    , m_exportMenu(new ExportMenu(m_view.name, m_chart, m_tables, workspace, this))
    , m_exportButton(new QPushButton(tr("E&xport")))
{
    setObjectName(m_view.name);
    for (const Option &option : std::as_const(m_view.options))
        m_options[option.key] = option.normalized({});
    if (m_view.takes == View::Takes::SeveralRuns)
        m_options[chosenRunsKey] = QVariantList();

    m_exportButton->setMenu(m_exportMenu);
    m_splitter->addWidget(m_chart);
    m_splitter->addWidget(m_tables);
    m_splitter->setSizes({canvas ? 3500 : 1400, 1000}); // Only their ratio counts.
    auto *top = new QHBoxLayout;
    top->addLayout(m_controlRow);
    top->addStretch();
    top->addWidget(m_exportButton);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 0);
    layout->setSpacing(4);
    layout->addLayout(top);
    layout->addWidget(m_chips);
    layout->addWidget(m_caption);
    layout->addWidget(m_splitter, 1);
    layout->addStretch();
    addListedControls();

    connect(workspace, &Workspace::changed, this, [this] { invalidate(Change::Question); });
    if (m_view.takes == View::Takes::CurrentRun)
        connect(selection, &Selection::runChanged, this, [this] { invalidate(Change::Question); });
    else
        connect(selection, &Selection::anchorChanged, this,
                [this] { invalidate(Change::Question); });
    connect(m_chips, &ChipBar::runsChosen, this, &ViewPage::chooseRuns);
    connect(m_chips, &ChipBar::baselineChosen, workspace, &Workspace::setBaseline);
    connect(selection, &Selection::changed, this, [this] {
        // An answer that is on its way was asked with the old selection.
        if (m_answer.followsSelection || m_pending != Change::None)
            invalidate(Change::Selection);
        showSelection();
    });
    connect(m_chart, &ChartView::picked, selection, &Selection::select);
    connect(m_chart, &ChartView::activated, this, &ViewPage::placeWanted);
    connect(m_tables, &AnswerTables::activated, this, &ViewPage::placeWanted);
    connect(m_controls, &OptionControls::picked, this, &ViewPage::takePick);
    connect(m_controls, &OptionControls::typed, this,
            [this](const QString &key, const QVariant &value) {
                setOptions({{key, value}}, typingPause);
            });
    connect(m_tables, &AnswerTables::sorted, this, [this] {
        if (m_pending != Change::None) {
            invalidate(Change::Question);
        } else if (m_answer.chartFollowsOrder) {
            m_chart->setSpec(m_answer.chart());
            revealChart();
        }
    });

    connect(m_tables, &AnswerTables::stateChanged, this, &ViewPage::stateChanged);
    connect(m_exportMenu, &ExportMenu::pageChanged, this, &ViewPage::stateChanged);
    connect(&m_job, &LatestJob::tookLong, this, [this] {
        m_caption->setCaption({.headline = tr("Working… The results below are out of date.")});
    });
}

void ViewPage::setOptions(const QVariantMap &values, std::chrono::milliseconds delay)
{
    for (const auto &[key, value] : values.asKeyValueRange())
        m_options[key] =
            key == chosenRunsKey ? QVariant(value.toList()) : m_view.option(key).normalized(value);
    invalidate(Change::Question, delay);
    emit stateChanged();
}

void ViewPage::takePick(const QString &key, const QVariant &value)
{
    if (key == currentRunKey) {
        m_selection->setRun(runIn(value));

    } else {
        // Picking one run of a pair must not let the view pick the other anew.
        for (const Option &option : std::as_const(m_view.options)) {
            if (option.kind == Option::Kind::Run && m_view.option(key).kind == Option::Kind::Run
                && m_answer.applied.contains(option.key))
                m_options[option.key] = m_answer.applied[option.key].value;
        }
        setOptions({{key, value}});
    }
}

void ViewPage::chooseRuns(const RunViews &runs)
{
    QList<RunId> ids;
    for (const RunView &run : runs)
        ids += run.id;
    m_workspace->setTicked(ids, true);
    // The chips say it all, so an older workspace's "all runs" ends here.
    if (m_options.contains("all"))
        m_options["all"] = false;
    setOptions({{chosenRunsKey, idsOf(runs)}});
}

void ViewPage::pinChosenRuns()
{
    for (const Option &option : std::as_const(m_view.options)) {
        if (option.kind == Option::Kind::Run && runIn(m_options[option.key]) == RunId::None)
            m_options[option.key] = option.normalized(m_answer.applied.value(option.key).value);
    }
}

void ViewPage::invalidate(Change change, std::chrono::milliseconds delay)
{
    m_pending = std::max(m_pending, change);
    if (isVisible())
        m_job.request(delay);
}

void ViewPage::showEvent(QShowEvent *)
{
    orderTabs();
    if (m_pending != Change::None)
        m_job.request();
    showSelection();
}

void ViewPage::hideEvent(QHideEvent *)
{
    m_job.cancel();
}

LatestJob::Work ViewPage::analysis()
{
    const Subject subject = subjectOf(*m_workspace, *m_selection);
    return [this, view = m_view, subject, state = state()](const std::stop_token &stop) {
        const Answer answer = view.answer(subject, state, stop);
        const ChartSpec chart = answer.chart();
        for (const Answer::Table &table : answer.tables) {
            throwIfStopped(stop);
            table.model->prepare();
            table.model->moveToThread(nullptr); // So that the window's thread can take it.
        }
        return [this, answer, chart] { showAnswer(answer, chart); };
    };
}

void ViewPage::showAnswer(const Answer &answer, const ChartSpec &chart)
{
    for (const Answer::Table &table : answer.tables)
        table.model->moveToThread(thread());

    // The same question about newer data, as when a file is read again, keeps the user's place.
    const bool keepsPlace = std::exchange(m_answeredOptions, m_options) == m_options
                            && !m_answer.tables.isEmpty()
                            && m_answer.main().caption().title == answer.main().caption().title;
    const QVariantMap zoom = keepsPlace && m_savedZoom.isEmpty()
                                 ? zoomState(m_chart->spec(), m_chart->zoom())
                                 : std::exchange(m_savedZoom, {});
    const int scrolled = m_tables->front()->verticalScrollBar()->value();

    m_answer = answer;
    m_chart->setSpec(chart); // First, so that making room for the rest does not redraw the old one.
    m_tables->showAnswer(answer, std::exchange(m_pending, Change::None) == Change::Selection);
    showCaption(chart);
    const bool hasRows = answer.main().rowCount() > 0 || m_tables->front()->model()->rowCount() > 0
                         || !chart.isEmpty();
    m_splitter->setVisible(hasRows);
    m_exportMenu->setEnabled(hasRows);
    showControls();

    if (keepsPlace && scrolled > 0)
        m_tables->front()->doItemsLayout();
    m_tables->front()->verticalScrollBar()->setValue(keepsPlace ? scrolled : 0);
    revealChart();
    if (const auto viewport = zoomFor(chart, zoom))
        m_chart->setZoom(viewport);
    orderTabs();
    if (m_awaitsFocus)
        takeFocus();
    m_awaitsFocus = false;
    emit answered();
}

void ViewPage::showCaption(const ChartSpec &chart)
{
    // A chart may add to what its table says, and it may answer a question of its own.
    Caption caption = m_answer.main().caption();
    caption.notices = chart.caption.notices + caption.notices;
    caption.notices.removeDuplicates();
    if (m_answer.leadsWithChart && !chart.caption.headline.isEmpty())
        caption.headline = chart.caption.headline;
    m_caption->setCaption(caption);

    for (const Answer::Remedy &remedy : std::as_const(m_answer.remedies))
        m_caption->addButton(remedy.text, [this, remedy] { setOptions(remedy.state); });
    if (m_answer.main().rowCount() > 0 || m_tables->front()->model()->rowCount() > 0)
        return;
    const RunViews &open = m_workspace->runs();
    const auto fitting =
        std::ranges::find_if(open, [this](const RunView &run) { return m_view.fits({run}); });
    const RunView *current = m_selection->run();
    if (!m_options.value("filter").toString().isEmpty())
        m_caption->addButton(tr("Clear the Filter"), [this] { setOptions({{"filter", {}}}); });
    else if (m_view.takes == View::Takes::CurrentRun && current && m_view.fits({*current}))
        return; // That there are no rows is the answer, as for a trace with nothing to fix.
    else if (fitting != open.end())
        m_caption->addButton(tr("Show %1").arg(shortened(fitting->label, 40)),
                             [this, run = fitting->id] { m_selection->setRun(run); });
    else if (m_view.fits(open) && !m_options.value(chosenRunsKey).toList().isEmpty())
        m_caption->addButton(tr("Reset the Runs"), [this] { chooseRuns({}); });
    else
        m_caption->addButton(tr("Open More Files…"), [this] { emit filesWanted(); });
}

void ViewPage::showControls()
{
    m_chips->showChips(m_answer, !m_options.value(chosenRunsKey).toList().isEmpty()
                                     || m_options.value("all").toBool());
    QMap<QString, Answer::Applied> applied = m_answer.applied;
    // A view that the current run cannot fill may show others, and then must not name that one.
    const RunView *run = m_selection->run();
    const bool isShown =
        run && (m_answer.shownRuns.isEmpty() || findRun(m_answer.shownRuns, run->id));
    applied[currentRunKey] =
        Answer::Applied::run(isShown ? run->id : RunId::None, m_workspace->runs());
    m_controls->show(m_options, applied);
    for (const auto &[key, widget] : m_widgets.asKeyValueRange())
        widget->setVisible(!m_conditions.contains(key) || m_conditions[key](applied));
}

void ViewPage::revealChart()
{
    m_chart->setVisible(!m_chart->spec().isEmpty());
    m_exportMenu->updateActions();
    showSelection();
}

void ViewPage::showSelection()
{
    const RunView *run = m_selection->run();
    if (!run || m_pending == Change::Question || !isVisible())
        return;
    m_tables->showSelection();
    // A ring on the run that the view merely starts from would look like its answer.
    const LayerSet pick = m_selection->picked();
    if (pick.layers.isEmpty() && !pick.moment && run->id == m_selection->anchor())
        m_chart->setSelection({}, {});
    else
        m_chart->setSelection(m_answer.main().rowsOfPick(*run, pick), pick);
    emit selectionShown();
}

} // namespace Layerscope
