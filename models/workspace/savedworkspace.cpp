#include "savedworkspace.h"

#include <QRegularExpression>

namespace Layerscope {
namespace {

bool hasSameConditions(const SavedRun &saved, const Run &run, bool needsOnlyDevice = false)
{
    return std::ranges::all_of(SavedRun::identifyingConditions, [&](Condition condition) {
        // A later release may read a model or a precision that an earlier one did not.
        const bool isNewlyRead =
            saved.asRead[condition].isEmpty()
            && run.conditions.origin(condition) == Origin::Inferred
            && (condition == Condition::Model || condition == Condition::Precision);
        return saved.asRead[condition] == run.conditions[condition] || isNewlyRead
               || (needsOnlyDevice && condition != Condition::Device);
    });
}

// A workspace may hold variants in the language that it was saved in: "Rang 1" for "rank 1". That
// shows as the same runs in the same order, with other words around the same numbers.
void restoreTranslatedVariants(QList<SavedRun> &saved, const Profile &profile)
{
    static const QRegularExpression words(R"(\D+)");
    const auto isSameButForWords = [&](const SavedRun &one, const Run &run) {
        const bool isInFile =
            std::ranges::find(profile.runs, one.variant, &Run::variant) != profile.runs.end();
        // Closed runs are saved last, so the order says nothing about them.
        return hasSameConditions(one, run)
               && (one.variant == run.variant
                   || (!isInFile && !one.isClosed && !one.variant.isEmpty()
                       && !run.variant.isEmpty()
                       && QString(one.variant).remove(words)
                              == QString(run.variant).remove(words)));
    };
    if (std::ranges::equal(saved, profile.runs, isSameButForWords)) {
        for (qsizetype index = 0; index < saved.size(); ++index)
            saved[index].variant = profile.runs[index].variant;
    }
}

} // namespace

QList<std::optional<SavedRun>> takeMatches(QList<SavedRun> &saved, const Profile &profile)
{
    const bool isOnlyRun = saved.size() == 1 && profile.runs.size() == 1;
    restoreTranslatedVariants(saved, profile);
    QList<std::optional<SavedRun>> matches(std::ssize(profile.runs));
    for (const bool isLoose : {false, true}) {
        for (qsizetype index = 0; index < matches.size(); ++index) {
            const Run &run = profile.runs[index];
            // A log's batch and precision change as it grows, and a model's with its settings.
            const bool needsOnlyDevice = isLoose && (isOnlyRun || run.kind == RunKind::Catalog);
            const auto found = std::ranges::find_if(saved, [&](const SavedRun &one) {
                return one.variant == run.variant && hasSameConditions(one, run, needsOnlyDevice);
            });
            if (!matches[index] && found != saved.end())
                matches[index] = saved.takeAt(found - saved.begin());
        }
    }
    return matches;
}

QString colorText(quint32 color)
{
    return QString("#%1").arg(color, 6, 16, QChar(u'0'));
}

std::optional<quint32> parseColor(const QString &text)
{
    static const QRegularExpression pattern("^#?[0-9a-fA-F]{6}$");
    return text.contains(pattern) ? std::optional(text.last(6).toUInt(nullptr, 16)) : std::nullopt;
}

SavedSelection SavedSelection::of(const RunView &run, const QList<int> &layers)
{
    SavedSelection selection{run.id};
    for (const int layer : layers)
        selection.layers.emplace_back(layer, run.layers()[layer].name);
    return selection;
}

LayerSet SavedSelection::findIn(const RunViews &runs) const
{
    LayerSet found{run};
    const RunView *view = findRun(runs, run);
    if (!view || layers.isEmpty())
        return found;
    const std::vector<Layer> &all = view->layers();
    QMultiHash<QString, int> positions;
    for (int position = 0; position < std::ssize(all); ++position)
        positions.insert(all[position].name, position);
    for (const auto &[position, name] : layers) {
        if (position >= 0 && position < std::ssize(all) && all[position].name == name)
            found.layers += position;
        else if (positions.count(name) == 1)
            found.layers += positions.value(name);
    }
    return found;
}

} // namespace Layerscope
