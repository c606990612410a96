#include "output.h"

#include "tablewriter.h"
#include "tr.h"

namespace Layerscope {
namespace {

QString tableText(const TableModel &model, const QList<int> &columns)
{
    return model.rowCount() > 0 ? '\n' + toText(model, columns) : QString();
}

} // namespace

Flags outputFlags()
{
    return {
        {"csv", Tr::tr("Print CSV, in base units.")},
        {"json", Tr::tr("Print JSON, in base units.")},
        {"columns", Tr::tr("Print only these columns, named as in the CSV."), "KEY,..."},
    };
}

Output::Output(const Invocation &invocation)
    : m_columnKeys(invocation.value("columns").split(u',', Qt::SkipEmptyParts))
{
    if (invocation.isSet("csv"))
        m_form = Form::Csv;
    if (!invocation.isSet("json"))
        return;
    if (std::exchange(m_form, Form::Json) == Form::Csv || !m_columnKeys.isEmpty())
        failUsage(Tr::tr("--json cannot be combined with --csv or --columns"));
}

QList<int> Output::columnsOf(const TableModel &model) const
{
    if (m_columnKeys.isEmpty())
        return m_form == Form::Csv ? allColumns(model) : shownColumns(model);
    QList<int> columns;
    for (const QString &key : m_columnKeys) {
        if (columns.emplace_back(model.columnOf(key)) >= 0)
            continue;
        QStringList keys;
        for (const Column &column : model.columns())
            keys += column.key;
        failUsage(Tr::tr("there is no column “%1”, only %2").arg(key, keys.join(", ")));
    }
    return columns;
}

void Output::printParagraphs(const QStringList &paragraphs) const
{
    for (const QString &paragraph : m_form == Form::Text ? paragraphs : QStringList())
        Layerscope::print(QString('\n' + printable(paragraph) + '\n').toUtf8());
}

void Output::printFindings(const Findings &findings) const
{
    if (m_form != Form::Text || findings.isEmpty())
        return;
    QString text = '\n' + Tr::tr("Findings:") + '\n';
    for (const Finding &finding : findings)
        text += "- " + printable(finding.fullText()) + '\n';
    Layerscope::print(text.toUtf8());
}

void Output::print(const TableModel &model, const QList<Answer::Table> &others)
{
    const bool isFirst = !std::exchange(m_hasPrinted, true);
    if (m_form == Form::Json) {
        Layerscope::print(toJson(model.toRecord()));
        return;
    }
    if (m_form == Form::Csv) {
        const QByteArray csv = toCsv(model, columnsOf(model));
        Layerscope::print(isFirst ? csv : csv.sliced(csv.indexOf('\n') + 1));
        return;
    }

    const Caption &caption = model.caption();
    QString text = isFirst ? "" : "\n";
    for (const QString &line : {caption.title, caption.headline})
        text += line.isEmpty() ? line : printable(line) + '\n';
    for (const QString &notice : caption.notices)
        text += Tr::tr("Note: %1").arg(printable(notice)) + '\n';
    QString after;
    for (const Answer::Table &other : others) {
        if (other.inText == Answer::Table::InText::Before)
            text += tableText(*other.model, shownColumns(*other.model));
        else if (other.inText == Answer::Table::InText::After && !other.title.isEmpty())
            after += '\n' + printable(other.model->caption().headline) + '\n'
                     + tableText(*other.model, shownColumns(*other.model));
    }
    text += tableText(model, columnsOf(model)) + after;
    Layerscope::print(text.toUtf8());
}

} // namespace Layerscope
