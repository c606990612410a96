#pragma once

#include "findings.h"
#include "invocation.h"
#include "tablemodel.h"

namespace Layerscope {

// The options of every command that prints a table.
Options outputOptions();
// For commands that have totals beside their main table.
QCommandLineOption totalsOption();

// Prints tables in the form that the options ask for.
class Output
{
public:
    // Throws CommandError if the options contradict each other.
    explicit Output(const Invocation &invocation);
    bool isText() const { return !m_isCsv && !m_isJson; }
    bool isJson() const { return m_isJson; }

    // `model` is the command's answer. As text, `before` and `after` stand around its table.
    void print(const TableModel &model, const QList<const TableModel *> &before = {},
               const QList<const TableModel *> &after = {});
    // Only as text; JSON has them in its answer.
    void printFindings(const Findings &findings) const;
    QList<int> columnsOf(const TableModel &model) const;

private:
    bool m_isCsv;
    bool m_isJson;
    QStringList m_columnKeys;
    bool m_hasPrinted = false;
};

} // namespace Layerscope
