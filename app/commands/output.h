#pragma once

#include "viewflags.h"

namespace Layerscope {

// The options of every command that prints a table.
Flags outputFlags();

// Prints tables in the form that the options ask for.
class Output
{
public:
    // Throws UsageError if the options contradict each other.
    explicit Output(const Invocation &invocation);
    Form form() const { return m_form; }

    // As text, those of `others` that have a place there stand around it.
    void print(const TableModel &model, const QList<Answer::Table> &others = {});
    // Only as text; JSON has them in its answer.
    void printParagraphs(const QStringList &paragraphs) const;
    void printFindings(const Findings &findings) const;
    QList<int> columnsOf(const TableModel &model) const;

private:
    Form m_form = Form::Text;
    QStringList m_columnKeys;
    bool m_hasPrinted = false;
};

} // namespace Layerscope
