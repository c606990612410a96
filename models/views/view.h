#pragma once

#include "answer.h"
#include "option.h"
#include "stop.h"

namespace Layerscope {

// What a view is asked about. The view alone decides which of these runs it shows.
struct Subject
{
    RunViews runs; // Those in use: ticked, or named on the command line.
    RunViews openRuns; // Those too that are not ticked.
    bool areRunsNamed = false; // By --run or by chips, so that none should be left out.
    RunId baseline = RunId::None;
    std::optional<RunView> current; // Without one, a view of the current run takes all in use.
    QList<int> selectedLayers; // Of the current run.
    RunId anchor = RunId::None; // A view across runs starts from those that go with it.
    QList<DevicePeaks> peaks; // Of every known device.

    // For a view of the current run.
    RunViews currentOrAll() const { return current ? RunViews{*current} : runs; }
};

// The key of a view's state that lists the runs of its chips. Without it the view picks them
// itself.
inline const QString chosenRunsKey = QStringLiteral("runs");
QVariantList idsOf(const RunViews &runs);

// The sections of a view that prints each run by itself.
QList<RunViews> eachRunAlone(const Subject &subject);

// The one definition of a view, from which its page, command, charts and part of the report come.
// docs/architecture.md has the steps for adding one.
struct View
{
    enum class Takes { CurrentRun, SeveralRuns };
    // The roles that its command gives its files. Tables may also be written to a database.
    enum class Files { AllAlike, OldAndNew, NetworkAndCatalogs, Tables };

    enum class InReport { AtTheStart, BeforeOthersOfItsRun, InOrder, Never };

    // An option's place in the row above the chart.
    struct Control
    {
        QString key;
        bool showsTitle = true;
        // It shows only while that other option has this value.
        std::optional<std::pair<QString, QString>> onlyWith;
        bool showsOnlyIfOffered = false;
    };

    QString name; // Of its command, its kind of chart and its entry in a workspace.
    QString title;
    QString purpose; // One line of help.
    Takes takes = Takes::SeveralRuns;
    std::optional<int> shortcutDigit; // With Ctrl. A view keeps its digit when others are added.
    bool isHome = false; // The window shows it when no other view is wanted.
    InReport inReport = InReport::InOrder;
    Files files = Files::AllAlike;
    bool usesBaseline = false;
    bool readsEvents = false; // Its command must load them.
    bool showsEvents = false; // A moment of a trace is shown there.
    // Whether these runs could fill it. It must be quick.
    bool (*fits)(const RunViews &runs) = nullptr;
    // Whether the file of these runs opens on it. Of several such views, the last one wins.
    bool (*leadsFor)(const RunViews &runs) = nullptr;
    QList<Option::Flag> tableFlags; // Each prints only the table of its name.
    // For a view that is printed in sections, such as one per run.
    QList<RunViews> (*sections)(const Subject &subject) = nullptr;

    QList<Control> controls;
    QList<Option> options;
    std::function<Answer(const Subject &, const QVariantMap &, const std::stop_token &)> analyse;

    // Sets those two. `function` must be pure; it may end by throwing Stopped.
    template<typename Options>
    void define(Answer (*function)(const Subject &, const Options &, const std::stop_token &),
                const QList<BoundOption<Options>> &bound)
    {
        for (const BoundOption<Options> &one : bound)
            options += one.option;
        analyse = [=](const Subject &subject, const QVariantMap &values,
                      const std::stop_token &stop) {
            Options typed;
            for (const BoundOption<Options> &one : bound)
                one.assign(typed, values);
            return function(subject, typed, stop);
        };
    }

    // `state` is what a workspace keeps of the view: its options, and the order of its tables.
    Answer answer(const Subject &subject, const QVariantMap &state,
                  const std::stop_token &stop = {}) const;
    // One subject per section, or else the subject as it is.
    QList<Subject> inSections(const Subject &subject, const QVariantMap &state) const;
    // What a saved state may set.
    QVariantMap restorable(QVariantMap state) const;
    const Option &option(const QString &key) const;
};

// In the order of the window's bar: those of the current run come first.
QList<View> allViews();
std::optional<View> findView(const QString &name);

} // namespace Layerscope
