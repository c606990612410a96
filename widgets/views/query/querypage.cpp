#include "querypage.h"

#include "answertables.h"
#include "datatable.h"
#include "notices.h"
#include "query/queryview.h"
#include "tablewriter.h"

#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QPushButton>

namespace Layerscope {

QueryPage::QueryPage(Workspace *workspace, Selection *selection)
    : ViewPage(queryView(), workspace, selection)
    , m_editor(new QPlainTextEdit)
{
    m_editor->setObjectName("sql");
    m_editor->setAccessibleName(tr("Query"));
    m_editor->setPlaceholderText(exampleQueries().first().second);
    m_editor->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_editor->setTabChangesFocus(true);
    m_editor->setFixedHeight(6 * m_editor->fontMetrics().lineSpacing());
    addBelowControls(m_editor);
    setFirstFocus(m_editor);

    QPushButton *runButton = addButton("runQuery", tr("Run"));
    runButton->setShortcut(Qt::CTRL | Qt::Key_Return);
    runButton->setToolTip(runButton->shortcut().toString(QKeySequence::NativeText));
    connect(runButton, &QPushButton::clicked, this, &QueryPage::run);
    m_cancel = addButton("cancelQuery", tr("&Cancel"));
    m_cancel->setEnabled(false);
    connect(m_cancel, &QPushButton::clicked, this, [this] { setOptions({{"running", false}}); });

    auto *examples = new QMenu(this);
    for (const auto &[title, sql] : exampleQueries())
        addQueryAction(examples, title, sql);
    addButton("examples", tr("Exa&mples"))->setMenu(examples);
    auto *history = new QMenu(this);
    addButton("history", tr("His&tory"))->setMenu(history);
    connect(history, &QMenu::aboutToShow, this, [this, history] {
        history->clear();
        for (const QString &sql : state().value("history").toStringList())
            addQueryAction(history, shortened(sql.simplified(), 90), sql);
        if (history->isEmpty())
            history->addAction(tr("No query has been run"))->setEnabled(false);
    });

    m_showEvents = addButton("showEvents", tr("Show in Time&line"));
    m_showEvents->setToolTip(tr("For a result that has the id of an event"));
    connect(m_showEvents, &QPushButton::clicked, this, [this, selection] {
        const QList<int> rows = tables()->front()->pickedRows();
        const bool isOfResult =
            tables()->front()->tableModel().get() == &answer().main() && !rows.isEmpty();
        selection->select(answer().main().layersOf(
            isOfResult ? rows.first() : TableModel::rowOf(answer().main().index(0, 0))));
        emit eventsWanted();
    });
    connect(this, &ViewPage::answered, this, &QueryPage::showOutcome);
}

QPushButton *QueryPage::addButton(const QString &name, const QString &text)
{
    auto *button = new QPushButton(text);
    button->setObjectName(name);
    addControl(button);
    return button;
}

void QueryPage::addQueryAction(QMenu *menu, const QString &title, const QString &sql)
{
    menu->addAction(printable(title).replace(u'&', "&&"), this, [this, sql] {
        m_editor->setPlainText(sql);
        run();
    });
}

void QueryPage::run()
{
    constexpr qsizetype mostKept = 30;
    if (m_editor->toPlainText().trimmed().isEmpty())
        m_editor->setPlainText(m_editor->placeholderText());
    m_shownSql = m_editor->toPlainText();
    QStringList history = state().value("history").toStringList();
    history.removeAll(m_shownSql);
    history.prepend(m_shownSql);
    m_cancel->setEnabled(true);
    setOptions({{"sql", m_shownSql},
                {"running", true},
                {"most_rows", 100'000},
                {"history", history.mid(0, mostKept)}});
}

void QueryPage::showOutcome()
{
    m_cancel->setEnabled(false);
    const Answer::Applied outcome = answer().applied.value("sql");
    m_showEvents->setEnabled(outcome.isOffered);
    // What the user has typed since stays, unless a workspace has brought another query.
    if (const QString sql = state().value("sql").toString(); std::exchange(m_shownSql, sql) != sql)
        m_editor->setPlainText(sql);

    QList<QTextEdit::ExtraSelection> marks;
    if (!outcome.objection.isEmpty() && outcome.largest >= 0
        && m_editor->toPlainText() == m_shownSql) {
        QTextEdit::ExtraSelection &mark = marks.emplace_back();
        mark.cursor = m_editor->textCursor();
        mark.cursor.setPosition(int(outcome.largest));
        m_editor->setTextCursor(mark.cursor);
        mark.cursor.movePosition(QTextCursor::EndOfWord, QTextCursor::KeepAnchor);
        mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        mark.format.setUnderlineColor(Qt::red);
    }
    m_editor->setExtraSelections(marks);
}

} // namespace Layerscope
