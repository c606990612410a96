#include "view.h"

namespace Layerscope {
namespace {

Subject withChosenRuns(Subject subject, const QVariantMap &state)
{
    RunViews chosen = subject.runs;
    chosen.removeIf([ids = state[chosenRunsKey].toList()](const RunView &run) {
        return !ids.contains(QVariant::fromValue(run.id));
    });
    if (!chosen.isEmpty()) {
        subject.runs = chosen;
        subject.areRunsNamed = true;
    }
    return subject;
}

} // namespace

QVariantList idsOf(const RunViews &runs)
{
    QVariantList ids;
    for (const RunView &run : runs)
        ids += QVariant::fromValue(run.id);
    return ids;
}

QList<RunViews> eachRunAlone(const Subject &subject)
{
    QList<RunViews> sections;
    for (const RunView &run : subject.runs)
        sections.emplace_back(RunViews{run});
    return sections;
}

Answer View::answer(const Subject &subject, const QVariantMap &state,
                    const std::stop_token &stop) const
{
    Answer answer = analyse(withChosenRuns(subject, state), state, stop);
    throwIfStopped(stop);
    for (const Answer::Table &table : std::as_const(answer.tables)) {
        const QVariantMap saved = state["tables"].toMap().value(table.name).toMap();
        if (const int column = table.model->columnOf(saved["sort"].toString()); column >= 0)
            table.model->sort(column, saved["descending"].toBool() ? Qt::DescendingOrder
                                                                   : Qt::AscendingOrder);
    }
    return answer;
}

QList<Subject> View::inSections(const Subject &subject, const QVariantMap &state) const
{
    QList<Subject> subjects;
    for (const RunViews &runs :
         sections ? sections(withChosenRuns(subject, state)) : QList<RunViews>())
        subjects.emplace_back(subject).runs = runs;
    return subjects.isEmpty() ? QList{subject} : subjects;
}

QVariantMap View::restorable(QVariantMap state) const
{
    for (const Option &one : options) {
        if (!one.isRestored)
            state.remove(one.key);
    }
    return state;
}

const Option &View::option(const QString &key) const
{
    const auto found = std::ranges::find(options, key, &Option::key);
    Q_ASSERT(found != options.end());
    return *found;
}

std::optional<View> findView(const QString &name)
{
    const QList<View> views = allViews();
    const auto found = std::ranges::find(views, name, &View::name);
    return found == views.end() ? std::nullopt : std::optional(*found);
}

} // namespace Layerscope
