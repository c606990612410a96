#pragma once

#include "chartspec.h"
#include "findings.h"

namespace Layerscope {

// All that a view shows for one subject and one set of options. The window, the commands and the
// report only lay it out.
struct Answer
{
    struct Table
    {
        // Where a command prints the table, beside the main one.
        enum class InText { Never, Before, After };

        QString name; // Its key in a workspace. A flag of that name prints it alone.
        QString title; // Empty to keep it out of the window and the report.
        std::shared_ptr<TableModel> model;
        InText inText = InText::Never;
        bool followsSelection = false;
    };

    // What the view made of an option that it had to fill in or to bend.
    struct Applied
    {
        QVariant value;
        RunViews runs; // Those that it could take, if it is a run.
        qint64 largest = 0; // If it is a number.
        QString objection; // Why it did not take the value that it was given.
        bool isOffered = false; // For a control that shows only where it makes a difference.

        static Applied run(RunId chosen, const RunViews &runs)
        {
            return {QVariant::fromValue(chosen), runs};
        }
    };

    // A run, or a series of them, as one chip.
    struct Chip
    {
        QString label;
        RunViews runs;
    };

    // A change to the view's state that gives a better answer, offered as a button.
    struct Remedy
    {
        QString text;
        QVariantMap state;
    };

    QList<Table> tables; // The first is named "main", and has the view's caption.
    // Functions, since a command that prints a table draws nothing.
    std::function<ChartSpec()> chart;
    std::function<QList<ChartSpec>()> furtherCharts; // For the report. May be empty.
    QStringList paragraphs; // What is too long for the main table. They follow it in text.
    QMap<QString, Applied> applied; // By the option's key.
    std::optional<Findings> findings; // If it is about something other than the current run.
    RunViews shownRuns; // Unless it is just the current run.
    QList<Chip> chips; // The runs that it shows, where the user can pick any number of them.
    QList<Chip> otherChips; // Those that it could show too.
    QList<Remedy> remedies;
    QString frontTable = "main";
    bool followsSelection = false; // Other selected layers would give another answer.
    bool lacksSelection = false; // It was asked about the selected layers, and there are none.
    bool leadsWithChart = false; // The chart's headline is the answer, rather than the table's.
    bool chartFollowsOrder = false; // Of the main table's rows.
    bool isWorthReporting = true;

    // A chip for each candidate, among the chips if it is shown and else among the others.
    void offerChips(const RunViews &shown, const RunViews &candidates)
    {
        const QStringList labels = shortLabels(shown);
        for (qsizetype index = 0; index < shown.size(); ++index)
            chips += {labels[index], {shown[index]}};
        for (const RunView &run : candidates) {
            if (!findRun(shown, run.id))
                otherChips += {run.label, {run}};
        }
    }

    TableModel &main() const { return *tables.first().model; }

    // Null if there is none of that name.
    const Table *table(const QString &name) const
    {
        const auto found = std::ranges::find(tables, name, &Table::name);
        return found == tables.end() ? nullptr : &*found;
    }
};

} // namespace Layerscope
