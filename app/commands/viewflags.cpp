#include "viewflags.h"

#include "tr.h"

namespace Layerscope {
namespace {

// In the form in which a workspace stores it.
QVariant parseValue(const Option &option, const QString &text)
{
    const Option::Flag &flag = option.flag;
    const auto refuse = [&](const QString &wanted) {
        failUsage(Tr::tr("--%1 takes %2, not “%3”").arg(flag.name, wanted, text));
    };
    QStringList words;
    for (const Option::Choice &choice : option.choices) {
        if (choice.key.startsWith(flag.choicePrefix))
            words += choice.key.sliced(flag.choicePrefix.size());
    }

    switch (option.kind) {
    case Option::Kind::Choice:
    case Option::Kind::List:
        if (!words.isEmpty() && !words.contains(text))
            refuse(Tr::tr("one of %1").arg(words.join(", ")));
        return flag.choicePrefix + text;
    case Option::Kind::Duration:
        if (parseTime(text) < 0 || (parseTime(text) == 0 && option.choices.isEmpty()))
            refuse(Tr::tr("a time with its unit, such as 25ms"));
        return *parseTime(text) * 1000;
    case Option::Kind::Number:
        if (text.toLongLong() < 1 && !words.contains(text))
            refuse((QStringList{Tr::tr("a positive whole number")} + words).join(Tr::tr(" or ")));
        return text.toLongLong();
    default: return text;
    }
}

// The first of them that has the column.
void sortTable(const Answer &answer, QString key)
{
    const QString direction = key.section(u':', -1);
    const bool hasDirection = direction == u"ascending" || direction == u"descending";
    if (hasDirection)
        key = key.section(u':', 0, -2);

    for (const Answer::Table &table : answer.tables) {
        TableModel &model = *table.model;
        if (const int column = model.columnOf(key); column >= 0) {
            const bool ascends = hasDirection ? direction == u"ascending"
                                              : model.columns()[column].unit == Unit::None;
            model.sort(column, ascends ? Qt::AscendingOrder : Qt::DescendingOrder);
            return;
        }
    }
    failUsage(Tr::tr("there is no column “%1” to sort by").arg(key));
}

} // namespace

Flags flagsOf(const View &view, Form form)
{
    Flags flags;
    if (view.usesBaseline)
        flags += {"baseline", Tr::tr("The run that ratios refer to. The default is the fastest."),
                  "RUN"};
    for (const Option &option : view.options) {
        if (!option.flag.name.isEmpty() && (form == Form::Chart || !option.isForChartOnly))
            flags += {option.flag.name, option.flag.help, option.flag.valueName};
    }
    return flags << QCommandLineOption(
               "sort",
               Tr::tr("Sort by this column, named as in the CSV. Numbers go largest first; "
                      "KEY:ascending and KEY:descending choose the order."),
               "KEY");
}

QVariantMap stateOf(const View &view, const Invocation &invocation, const Subject &subject,
                    const QVariantMap &settled)
{
    QVariantMap state = view.restorable(invocation.savedView().views[view.name]);
    if (!invocation.followsSavedRuns())
        state.remove(chosenRunsKey);
    QList<Option> given = view.options;
    given.removeIf([&](const Option &option) {
        return !invocation.isSet(option.flag.name) || settled.contains(option.key);
    });
    for (const Option &option : std::as_const(given)) {
        if (option.kind == Option::Kind::List) {
            QStringList items;
            for (const QString &text : invocation.values(option.flag.name))
                items += parseValue(option, text).toString();
            state[option.key] = items;
        } else if (!option.flag.valueName.isEmpty() && option.kind != Option::Kind::Run) {
            state[option.key] = parseValue(option, invocation.value(option.flag.name));
        }
        state.insert(option.flag.implies);
    }
    state.insert(settled);

    for (const Option &option : std::as_const(given)) {
        if (option.kind != Option::Kind::Run)
            continue;
        // Of several runs that match, the view may have use for only one.
        const QString text = invocation.value(option.flag.name);
        RunViews runs = subject.runs;
        if (matchingLabel(runs, text).size() > 1) {
            const RunViews offered = view.answer(subject, state).applied[option.key].runs;
            runs = matchingLabel(offered, text).isEmpty() ? runs : offered;
        }
        state[option.key] = QVariant::fromValue(invocation.runNamedBy(option.flag.name, runs));
    }
    return state;
}

Answer ask(const View &view, const Invocation &invocation, const Subject &subject, Form form,
           const QVariantMap &settled)
{
    QVariantMap state = stateOf(view, invocation, subject, settled);
    for (const Option &option : view.options) {
        // Scripts rely on the rows of a table. A chart has those that the window would show.
        if (!option.commandDefault.isEmpty() && !state.contains(option.key)
            && (form != Form::Chart || option.isForChartOnly))
            state[option.key] = option.commandDefault;
    }
    const Answer answer = view.answer(subject, state);
    for (const Option &option : view.options) {
        if (!answer.applied.contains(option.key) || (option.isForChartOnly && form != Form::Chart))
            continue;
        invocation.requireOpen(runIn(state[option.key]), option.key);
        if (const QString objection = answer.applied[option.key].objection;
            !objection.isEmpty() && invocation.isSet(option.flag.name))
            failUsage(objection);
    }
    if (answer.lacksSelection && !invocation.savedView().selection.layers.isEmpty())
        throw CommandError(ExitStatus::Failed,
                           Tr::tr("the workspace’s selected layers are not there"));
    if (invocation.isSet("sort") && (form != Form::Chart || answer.chartFollowsOrder))
        sortTable(answer, invocation.value("sort"));
    return answer;
}

} // namespace Layerscope
