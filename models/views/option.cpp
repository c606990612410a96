#include "option.h"

#include "tr.h"

namespace Layerscope {

int Option::choiceIndex(const QVariant &value) const
{
    const auto found = std::ranges::find(choices, value.toString(), &Choice::key);
    return found == choices.end() ? -1 : int(found - choices.begin());
}

QVariant Option::normalized(const QVariant &value) const
{
    switch (kind) {
    case Kind::Choice: return choices[std::max(choiceIndex(value), 0)].key;
    case Kind::Switch: return value.toBool();
    case Kind::Text: return value.toString();
    case Kind::Duration: return std::max(value.toDouble(), 0.0);
    case Kind::Number: return value.isNull() ? QVariant() : std::max(value.toLongLong(), 0LL);
    case Kind::List: {
        QStringList items = value.toStringList();
        items.removeIf([this](const QString &item) {
            return choices.isEmpty() ? item.isEmpty() : choiceIndex(item) < 0;
        });
        return items;
    }
    case Kind::Run: break;
    }
    return QVariant::fromValue(runIn(value));
}

Option::Flag orderFlag()
{
    return {
        "order", "HOW",
        Tr::tr(
            "For compare: by time, gap or name. For diff: by loss, or by the size of the change.")};
}

Option::Flag showFlag()
{
    return {"show", "WHAT",
            Tr::tr("For serving: costs, tokens, cache or block. For memory: owners, purposes, "
                   "flame or segments.")};
}

Option libraryFramesOption()
{
    return {.key = "library_frames",
            .title = Tr::tr("&Library frames"),
            .flag = {"library-frames",
                     {},
                     Tr::tr("Show the frames of Python and of frameworks too."),
                     {{"library_frames", true}}}};
}

Option filterOption()
{
    return {.key = "filter",
            .title = Tr::tr("Filter"),
            .flag = {"filter", "TEXT", Tr::tr("Only rows that contain all of these words.")}};
}

} // namespace Layerscope
