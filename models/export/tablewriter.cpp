#include "tablewriter.h"

#include "csvguard.h"
#include "notices.h"
#include "tr.h"

#include <QRegularExpression>

#include <numeric>

namespace Layerscope {
namespace {

QString csvField(const QVariant &value)
{
    if (value.typeId() == QMetaType::Double) {
        const double number = value.toDouble();
        const bool isWhole = std::abs(number) < 0x1p53 && number == std::round(number);
        // Fifteen digits keep all that was measured, and drop the noise of binary sums.
        return isWhole ? QString::number(qint64(number)) : QString::number(number, 'g', 15);
    }
    QString text = withFormulaGuard(value.toString());
    const auto needsQuotes = [](QChar c) {
        return QStringView(u",\"\n\r\t;\x1b\u00a0").contains(c);
    };
    if (std::ranges::any_of(text, needsQuotes) || text.trimmed() != text)
        return '"' + text.replace(u'"', "\"\"") + '"';
    return text;
}

QString markedText(const Column &column, int row)
{
    const Cell cell = column.cell(row);
    QString text = shortened(printable(column.textOf(cell)), 90);
    switch (cell.emphasis) {
    case Emphasis::Inferred: return '~' + text;
    case Emphasis::Best: return '*' + text;
    case Emphasis::AtLeast:
    case Emphasis::AtMost:
    case Emphasis::None: break;
    }
    return text;
}

int depthOf(const TableModel &model, int row)
{
    int depth = 0;
    for (QModelIndex index = model.indexOfRow(row).parent(); index.isValid();
         index = index.parent())
        ++depth;
    return depth;
}

} // namespace

QList<int> allColumns(const TableModel &model)
{
    QList<int> columns(model.columnCount());
    std::iota(columns.begin(), columns.end(), 0);
    std::ranges::stable_partition(
        columns, [&](int column) { return !model.columns()[column].followsCaption; });
    return columns;
}

QList<int> shownColumns(const TableModel &model)
{
    QList<int> columns = allColumns(model);
    columns.removeIf([&](int column) { return !model.isShownByDefault(column); });
    return columns;
}

QString toText(const TableModel &model, const QList<int> &columns)
{
    const QList<int> rows = model.orderedRows();
    QStringList lines(rows.size() + 1);
    for (const int position : columns) {
        const Column &column = model.columns()[position];
        QStringList texts = {printable(column.title)};
        for (const int row : rows)
            texts += QString(position == 0 ? 2 * depthOf(model, row) : 0, u' ')
                     + markedText(column, row);
        const qsizetype width = std::ranges::max(texts, {}, &QString::size).size();
        for (qsizetype i = 0; i < lines.size(); ++i)
            lines[i] += (column.unit == Unit::None ? texts[i].leftJustified(width)
                                                   : texts[i].rightJustified(width))
                        + "  ";
    }
    QString text;
    for (QString &line : lines) {
        while (line.endsWith(u' '))
            line.chop(1);
        text += line + '\n';
    }
    return text;
}

QByteArray toCsv(const TableModel &model, const QList<int> &columns)
{
    const bool addsCaption = model.columnOf("notices") < 0 && columns.size() == model.columnCount();
    const qsizetype captionPlace =
        std::ranges::count(model.columns(), false, &Column::followsCaption);
    const auto line = [=](const QStringList &fields, const QStringList &caption) {
        const QStringList all =
            addsCaption ? fields.first(captionPlace) + caption + fields.sliced(captionPlace)
                        : fields;
        return QByteArray(all.join(u',').toUtf8() + '\n');
    };

    QStringList fields;
    for (const int column : columns)
        fields += csvField(model.columns()[column].key);
    QByteArray csv = line(fields, {"notices", "sources"});
    QStringList caption = {csvField(model.caption().notices.join(" | ")),
                           csvField(model.caption().sources.join(" | "))};
    for (const int row : model.orderedRows()) {
        fields.clear();
        for (const int column : columns)
            fields += csvField(model.columns()[column].cell(row).value);
        csv += line(fields, caption);
        caption.fill(QString());
    }
    return csv;
}

QString toMarkdown(const TableModel &model, const QList<int> &columns)
{
    // In a code span, a file's text can neither format, link nor mention anybody.
    const auto code = [](const QString &text) {
        return text.isEmpty()
                   ? text
                   : "`" + shortened(printable(text), 90).replace(u'`', u'\'').replace(u'|', "\\|")
                         + '`';
    };
    const auto escaped = [](const QString &text) {
        static const QRegularExpression markup(R"(([][\\`*_<>|~&!$]))");
        static const QRegularExpression autolink("([@#]|:(?=/)|(?<=www)\\.)");
        return printable(text).replace(markup, "\\\\1").replace(autolink, "\\1&#8203;");
    };
    const Caption &caption = model.caption();
    QString text = "**" + escaped(caption.headline) + "**\n\n" + escaped(caption.title) + "\n\n";
    QString rule = "|";
    text += u'|';
    for (const int column : columns) {
        text += ' ' + escaped(model.columns()[column].title) + " |";
        rule += model.columns()[column].unit == Unit::None ? "---|" : "--:|";
    }
    text += '\n' + rule + '\n';
    for (const int row : model.orderedRows()) {
        text += u'|';
        for (const int position : columns) {
            const Column &column = model.columns()[position];
            const QString shown = column.textOf(column.cell(row));
            text += ' ' + (position == 0 ? code(shown) : escaped(shown)) + " |";
        }
        text += u'\n';
    }
    text += u'\n';
    for (const QString &notice :
         caption.notices + QStringList{Tr::tr("Source: %1").arg(caption.sources.join(", "))})
        text += "- " + escaped(notice) + '\n';
    return text;
}

QString toTabbedText(const TableModel &model, const QList<int> &rows, const QList<int> &columns)
{
    QStringList fields;
    const auto addText = [&](const QString &text) {
        // Spreadsheets read a quote at the start of a pasted cell as CSV quoting.
        const QString guarded = withFormulaGuard(printable(text));
        fields += guarded.startsWith(u'"') ? csvField(guarded) : guarded;
    };
    for (const int column : columns)
        addText(model.columns()[column].title);
    QString text = fields.join(u'\t') + '\n';
    for (const int row : rows) {
        fields.clear();
        for (const int position : columns) {
            const Column &column = model.columns()[position];
            const QString shown = column.textOf(column.cell(row));
            if (column.unit == Unit::None)
                addText(shown);
            else
                fields += shown;
        }
        text += fields.join(u'\t') + '\n';
    }
    return text;
}

QString printable(const QString &text)
{
    QString safe = text;
    for (QChar &c : safe) {
        const char16_t code = c.unicode();
        // XML allows neither of the last two code units, nor half a surrogate pair.
        const bool isHalf =
            c.isHighSurrogate()
                ? &c == &safe.back() || !(&c + 1)->isLowSurrogate()
                : c.isLowSurrogate() && (&c == &safe.front() || !(&c - 1)->isHighSurrogate());
        const bool reordersText =
            (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
        if (code < 0x20)
            c = QChar(0x2400 + code); // The "control pictures" block.
        else if ((code >= 0x7F && code < 0xA0) || reordersText || isHalf || code >= 0xFFFE)
            c = QChar::ReplacementCharacter;
    }
    return safe;
}

} // namespace Layerscope
