#pragma once

#include "latestjob.h"
#include "selection.h"
#include "view.h"

#include <QWidget>

class QBoxLayout;
class QLineEdit;
class QPushButton;
class QSettings;
class QSplitter;

namespace Layerscope {

class AnswerTables;
class CaptionBar;
class ChartView;
class ChipBar;
class ExportMenu;
class OptionControls;

// What the window asks the views about.
Subject subjectOf(const Workspace &workspace, const Selection &selection);

// A view's page: controls, a caption, and a chart above tables. It asks its view off the window's
// thread, and only while it is visible. A subclass adds what the view's list of controls cannot
// say.
class ViewPage : public QWidget
{
    Q_OBJECT

public:
    // Without a canvas of its own, it has a ChartWidget.
    ViewPage(View view, Workspace *workspace, Selection *selection, ChartView *canvas = nullptr);

    const View &view() const { return m_view; }
    // It has no tables until the first one arrives.
    const Answer &answer() const { return m_answer; }
    ChartView *chart() const { return m_chart; }
    AnswerTables *tables() const { return m_tables; }
    ExportMenu *exportMenu() const { return m_exportMenu; }
    void focusFilter();
    // For when the user turns to the view.
    void takeFocus();
    // Gives the chart that zoom, now or with its next answer.
    void restoreZoom(const QVariantMap &zoom);
    // Else every layout of the window wraps the captions of all pages, at several widths.
    bool hasHeightForWidth() const override { return false; }

    // Takes the runs that the view picked by itself as chosen by the user.
    void pinChosenRuns();
    // What a workspace keeps of the view.
    QVariantMap state() const;
    void restoreState(const QVariantMap &state);
    // What is remembered from one launch to the next.
    void saveLayout(QSettings &settings) const;
    void restoreLayout(QSettings &settings);

signals:
    void answered();
    void stateChanged();
    void filesWanted();
    void frontWanted();
    void eventsWanted(); // The selection is best seen in the timeline.
    void placeWanted(); // The user wants to go to the selection, wherever it is best seen.
    void selectionShown();

protected:
    enum class Label { Shown, Hidden };

    // These add to the row of controls. One for a run shows only while the answer offers runs.
    QWidget *addOption(const QString &key, Label label = Label::Shown);
    // It shows only while the answer offers runs for it.
    void showOnlyWithRuns(const QString &key);

    void addControl(QWidget *control);
    void addBelowControls(QWidget *widget);
    // It gets the keyboard when the user turns to the view.
    void setFirstFocus(QWidget *widget) { m_firstFocus = widget; }
    // For going through a search's matches: back with -1, and on with 1 or Enter in the field.
    void addFindButtons(QLineEdit *field, const std::function<void(int step)> &showMatch,
                        const std::function<bool()> &hasMatches);
    // For a chart that is taller than wide.
    void putTablesBesideChart();
    // For a page that lays the tables' content out by itself, above and below the chart.
    void replaceTables(QWidget *above, QWidget *below);
    // For the subclass to place.
    QWidget *createControl(const QString &key);

    void setOptions(const QVariantMap &values, std::chrono::milliseconds delay = {});
    // For options that leave the chart's axes as they are.
    void setOptionsKeepingZoom(const QVariantMap &values);
    void showEvent(QShowEvent *event) override;
    void hideEvent(QHideEvent *event) override;

private:
    // This control stands among a view's options, but sets what all views share.
    static inline const QString currentRunKey = QStringLiteral("run");

    // What the answer on screen is behind with. Each includes those before it.
    enum class Change { None, Selection, Question };

    void invalidate(Change change, std::chrono::milliseconds delay = {});
    LatestJob::Work analysis();
    void showAnswer(const Answer &answer, const ChartSpec &chart);
    void showCaption(const ChartSpec &chart);
    void showControls();
    void chooseRuns(const RunViews &runs);
    void revealChart();
    void showSelection();
    void addListedControls();
    QWidget *addOption(const Option &option, Label label);
    void takePick(const QString &key, const QVariant &value);

    void orderTabs();

    View m_view;
    Workspace *m_workspace;
    Selection *m_selection;
    QVariantMap m_options;
    QVariantMap m_answeredOptions;
    QVariantMap m_savedZoom; // Until the first chart after restoring is shown.
    Answer m_answer;
    Change m_pending = Change::Question;
    LatestJob m_job{[this] { return analysis(); }, this};

    OptionControls *m_controls;
    QBoxLayout *m_controlRow;
    QMultiHash<QString, QWidget *> m_widgets; // The controls and their labels, by key.
    QHash<QString, std::function<bool(const QMap<QString, Answer::Applied> &)>>
        m_conditions; // For showing them.
    ChipBar *m_chips;
    CaptionBar *m_caption;
    QSplitter *m_splitter;
    ChartView *m_chart;
    AnswerTables *m_tables;
    ExportMenu *m_exportMenu;
    QPushButton *m_exportButton;
    QWidget *m_belowControls = nullptr;
    QWidget *m_firstFocus = nullptr;
    bool m_awaitsFocus = false;
};

// One for each of allViews(), in their order.
QList<ViewPage *> createPages(Workspace *workspace, Selection *selection);

} // namespace Layerscope
