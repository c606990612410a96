#include "report.h"

#include "advice.h"
#include "jobs.h"
#include "notices.h"
#include "problemsmodel.h"
#include "straggler.h"
#include "summarymodel.h"
#include "tr.h"

namespace Layerscope {
namespace {

constexpr qsizetype mostSingleRuns = 12;

struct Chapter
{
    QString title;
    QList<Answer> answers;
    bool isAtTheStart = false;
};

// A job opens on its lowest rank, so only another one shows that the user wants it. Otherwise the
// straggler stands for the job.
RunViews oneRankToDetail(const Subject &subject, const std::stop_token &stop)
{
    const RunId current = subject.current ? subject.current->id : RunId::None;
    RunViews runs = oneRankPerJob(subject.runs, current);
    for (const RunViews &job : jobsAmong(subject.runs)) {
        if (!job.first().trace() || (findRun(job, current) && current != job.first().id))
            continue;
        const auto standIn = std::ranges::find_if(
            runs, [&](const RunView &run) { return findRun(job, run.id) != nullptr; });
        if (const auto straggler = waitsOf(job, stop).straggler; straggler && standIn != runs.end())
            *standIn = job[*straggler];
    }
    return runs;
}

// The current run comes first. The largest batch stands for the rest of its series.
RunViews runsToShowSingly(RunViews runs, const Subject &subject, const QList<Series> &allSeries)
{
    const auto isCurrent = [&](const RunView &run) {
        return subject.current && subject.current->id == run.id;
    };
    for (const Series &series : allSeries)
        runs.removeIf([&](const RunView &run) {
            return findRun(series.runs, run.id) && run.id != series.runs.last().id
                   && !isCurrent(run);
        });
    std::ranges::stable_partition(runs, isCurrent);
    return runs;
}

Chapter chapterOf(const View &view, const Subject &subject, const RunViews &singleRuns,
                  const QVariantMap &state, const std::stop_token &stop)
{
    QList<Subject> subjects;
    if (view.takes == View::Takes::SeveralRuns) {
        subjects = view.inSections(subject, state);
    } else {
        for (const RunView &run : singleRuns)
            subjects += {.runs = subject.runs, .openRuns = subject.openRuns, .current = run};
    }

    Chapter chapter{view.title, {}, view.inReport == View::InReport::AtTheStart};
    QStringList shown; // A view that overlays all runs says the same for each.
    for (const Subject &one : std::as_const(subjects)) {
        const Answer answer = view.answer(one, state, stop);
        const Caption &caption = answer.main().caption();
        if (answer.isWorthReporting && !shown.contains(caption.title + caption.headline)) {
            shown += caption.title + caption.headline;
            chapter.answers += answer;
        }
    }
    return chapter;
}

void addFindings(HtmlPage &page, Findings findings)
{
    constexpr qsizetype mostFindings = 10;
    sortFindings(findings);
    QStringList texts;
    for (const Finding &finding : findings.mid(0, mostFindings))
        texts += finding.fullText();
    if (texts.isEmpty())
        return;
    page.addHeading(Tr::tr("Findings"));
    page.addList(texts);
}

void addRuns(HtmlPage &page, const RunViews &allRuns)
{
    page.addHeading(Tr::tr("Runs and conditions"));
    for (const RunViews &runs : groupedByFile(allRuns)) {
        const ProfilePtr &profile = runs.first().profile;
        const SummaryModel summary(profile, runs);
        page.addHeading(profile->fileName(), 3);
        page.addParagraph(summary.caption().headline);
        page.addTable(summary, 100);
        page.addList(summary.caption().notices);
        page.addTable(ProblemsModel(profile->diagnostics));
    }
}

void addAnswer(HtmlPage &page, const Answer &answer)
{
    const Caption &caption = answer.main().caption();
    page.addHeading(caption.title, 3);
    const ChartSpec chart = answer.chart();
    page.addHeadline(answer.leadsWithChart ? chart.caption.headline : caption.headline);
    if (const Answer::Table *totals = answer.table("totals"))
        page.addTable(*totals->model, 50);

    page.addChart(chart);
    if (chart.isEmpty())
        page.addList(caption.notices); // A chart carries them itself.
    for (const ChartSpec &further :
         answer.furtherCharts ? answer.furtherCharts() : QList<ChartSpec>()) {
        if (further.caption.title != chart.caption.title)
            page.addChart(further);
    }

    page.addTable(answer.main());
    for (const QString &paragraph : answer.paragraphs)
        page.addParagraph(paragraph);
    for (const Answer::Table &table : answer.tables.sliced(1)) {
        const bool isWanted =
            table.inText != Answer::Table::InText::Never || table.name == answer.frontTable;
        if (isWanted && table.name != u"totals" && !table.title.isEmpty()) {
            page.addHeadline(table.model->caption().headline);
            page.addTable(*table.model);
        }
    }
}

} // namespace

HtmlPage makeReport(const Subject &subject, const QMap<QString, QVariantMap> &states,
                    const std::stop_token &stop)
{
    const QList<Series> series = findSeries(subject.runs);
    const RunViews rankEach = oneRankToDetail(subject, stop);
    const RunViews single = runsToShowSingly(rankEach, subject, series);

    // What is said across runs matters most, so it comes first.
    QList<View> views = allViews();
    views.removeIf([](const View &view) { return view.inReport == View::InReport::Never; });
    std::ranges::stable_sort(views, std::greater(), [](const View &view) {
        return std::pair(view.takes == View::Takes::SeveralRuns,
                         view.inReport != View::InReport::InOrder);
    });
    QList<Chapter> chapters;
    Findings findings;
    for (const View &view : std::as_const(views)) {
        chapters +=
            chapterOf(view, subject, single.mid(0, mostSingleRuns), states[view.name], stop);
        for (const Answer &answer : std::as_const(chapters.last().answers))
            findings += answer.findings.value_or(Findings());
    }

    HtmlPage page(Tr::tr("Profile report"));
    page.addParagraph(Tr::tr("This report covers %1. Values in italics are inferred or estimated; "
                             "a blank is unknown.")
                          .arg(listed(sourceFiles(subject.runs))));
    const auto addChapters = [&](bool areAtTheStart) {
        for (const Chapter &chapter : std::as_const(chapters)) {
            if (chapter.isAtTheStart != areAtTheStart || chapter.answers.isEmpty())
                continue;
            page.addHeading(chapter.title);
            for (const Answer &answer : chapter.answers)
                addAnswer(page, answer);
        }
    };
    addChapters(true);
    findings += findingsOf(subject.runs, series);
    // The fixes stand above, with their gains.
    findings.removeIf(isAboutAFix);
    addFindings(page, findings);
    addRuns(page, rankEach);
    addChapters(false);
    if (single.size() > mostSingleRuns)
        page.addParagraph(Tr::tr("The report leaves out the layers of %Ln more run(s).", nullptr,
                                 single.size() - mostSingleRuns));
    page.addHeading(Tr::tr("Sources"));
    page.addList(sourceFiles(subject.runs));
    page.addParagraph(
        Tr::tr("Written by Layerscope %1.").arg(QCoreApplication::applicationVersion()));
    return page;
}

} // namespace Layerscope
