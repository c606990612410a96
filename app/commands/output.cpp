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

Options outputOptions()
{
    return {
        {"csv", Tr::tr("Print CSV, in base units.")},
        {"json", Tr::tr("Print JSON, in base units.")},
        {"columns", Tr::tr("Print only these columns, named as in the CSV."), "KEY,..."},
    };
}

QCommandLineOption totalsOption()
{
    return {"totals", Tr::tr("Print only the totals.")};
}

Output::Output(const Invocation &invocation)
    : m_isCsv(invocation.isSet("csv"))
    , m_isJson(invocation.isSet("json"))
    , m_columnKeys(invocation.value("columns").split(u',', Qt::SkipEmptyParts))
{
    if (m_isJson && (m_isCsv || !m_columnKeys.isEmpty()))
        failUsage(Tr::tr("--json goes with neither --csv nor --columns"));
}

QList<int> Output::columnsOf(const TableModel &model) const
{
    if (m_columnKeys.isEmpty())
        return m_isCsv ? allColumns(model) : shownColumns(model);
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

void Output::printFindings(const Findings &findings) const
{
    if (!isText() || findings.isEmpty())
        return;
    QString text = '\n' + Tr::tr("Findings:") + '\n';
    for (const Finding &finding : findings)
        text += "- " + printable(finding.text) + '\n';
    Layerscope::print(text.toUtf8());
}

void Output::print(const TableModel &model, const QList<const TableModel *> &before,
                   const QList<const TableModel *> &after)
{
    const bool isFirst = !std::exchange(m_hasPrinted, true);
    if (m_isJson) {
        Layerscope::print(toJson(model.toRecord()));
        return;
    }
    if (m_isCsv) {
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
    for (const TableModel *other : before)
        text += tableText(*other, shownColumns(*other));
    text += tableText(model, columnsOf(model));
    for (const TableModel *other : after)
        text += '\n' + printable(other->caption().headline) + '\n'
                + tableText(*other, shownColumns(*other));
    Layerscope::print(text.toUtf8());
}

} // namespace Layerscope
