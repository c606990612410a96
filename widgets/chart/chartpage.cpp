#include "chartpage.h"

#include "tr.h"

namespace Layerscope {
namespace {

QString identityOf(const ChartSpec &spec)
{
    return QString("%1 (%2, %3)").arg(spec.caption.title).arg(spec.x.scale).arg(spec.y.scale);
}

} // namespace

QList<ChartPage::Preset> ChartPage::presets()
{
    // 21 points of these pixels are 14 points on a slide of the usual 13⅓ inches.
    return {{"slide", Tr::tr("Slide, 1920 × 1080"), {{1920, 1080}, 1, 21}},
            {"column", Tr::tr("Column of a paper, 3.5 in"), {{336, 0}, 4, 7.2, "in"}},
            {"page", Tr::tr("Width of a page, 6.5 in"), {{624, 0}, 4, 8.5, "in"}}};
}

std::optional<double> ChartPage::pixelsPer(const QString &unit)
{
    if (unit == u"in" || unit == u"mm")
        return unit == u"in" ? pixelsPerInch : pixelsPerInch / 25.4;
    return unit == u"px" ? std::optional(1.0) : std::nullopt;
}

void ChartPage::apply(const Preset &preset)
{
    size = preset.page.size;
    scale = preset.page.scale;
    fontPt = preset.page.fontPt;
    unit = preset.page.unit;
    isPresented = true;
}

bool ChartPage::matches(const Preset &preset) const
{
    return size == preset.page.size && scale == preset.page.scale
           && qFuzzyCompare(fontPt, preset.page.fontPt);
}

QVariantMap ChartPage::state() const
{
    return {{"width", size.width()},
            {"height", size.height()},
            {"scale", scale},
            {"font_pt", fontPt},
            {"unit", unit},
            {"rows", rows},
            {"legend", showsLegend},
            {"labels", showsLabels},
            {"notices", showsNotices},
            {"presented", isPresented},
            {"title", title},
            {"replaced_title", replacedTitle}};
}

ChartPage ChartPage::fromState(const QVariantMap &state)
{
    QVariantMap all = ChartPage().state();
    all.insert(state);
    QSize size =
        QSize(all["width"].toInt(), all["height"].toInt()).expandedTo(smallest).boundedTo(largest);
    if (all["height"].toInt() == 0)
        size.setHeight(0);
    return {size,
            std::clamp(all["scale"].toDouble(), 1.0, largestScale),
            std::clamp(all["font_pt"].toDouble(), fontRange.lower, fontRange.upper),
            pixelsPer(all["unit"].toString()) ? all["unit"].toString() : "px",
            std::max(all["rows"].toInt(), 0),
            all["legend"].toBool(),
            all["labels"].toBool(),
            all["notices"].toBool(),
            all["presented"].toBool(),
            all["title"].toString(),
            all["replaced_title"].toString()};
}

QVariantMap zoomState(const ChartSpec &spec, const std::optional<Viewport> &zoom)
{
    if (!zoom)
        return {};
    return {{"of", identityOf(spec)},
            {"x", QVariantList{zoom->x.lower, zoom->x.upper}},
            {"y", QVariantList{zoom->y.lower, zoom->y.upper}}};
}

std::optional<Viewport> zoomFor(const ChartSpec &spec, const QVariantMap &state)
{
    const auto rangeOf = [&](const char *key, const ChartAxis &axis) {
        const QVariantList ends = state[key].toList();
        const Range range{ends.value(0).toDouble(), ends.value(1).toDouble()};
        return range.lower < range.upper && (range.lower > 0 || !axis.isLogarithmic())
                   ? std::optional(range)
                   : std::nullopt;
    };
    const auto x = rangeOf("x", spec.x);
    const auto y = rangeOf("y", spec.y);
    return x && y && state["of"] == identityOf(spec) ? std::optional(Viewport{*x, *y})
                                                     : std::nullopt;
}

} // namespace Layerscope
