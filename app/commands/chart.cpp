#include "chartexport.h"
#include "outputfile.h"
#include "pagelayout.h"
#include "viewcommand.h"

#include <QRegularExpression>

namespace Layerscope {
namespace {

QString kindNames()
{
    QStringList names;
    for (const View &view : allViews())
        names += view.name;
    return names.join(u'|');
}

// "900x560", "90x60mm", or "3.5in" for a page as tall as the chart needs.
QSize parseSize(const QString &text)
{
    static const QRegularExpression pattern(
        R"(^\s*([\d.]+)\s*(?:[x×,]\s*([\d.]+))?\s*(px|mm|in)?\s*$)");
    const QRegularExpressionMatch match = pattern.match(text);
    const double pixels = ChartPage::pixelsPer(match.captured(3)).value_or(1);
    const QSizeF size(match.captured(1).toDouble() * pixels, match.captured(2).toDouble() * pixels);
    constexpr QSize least = ChartPage::smallest;
    constexpr QSize most = ChartPage::largest;
    const bool hasHeight = !match.captured(2).isEmpty();
    if (size.width() < least.width() || size.width() > most.width()
        || (hasHeight && (size.height() < least.height() || size.height() > most.height()))) {
        failUsage(Tr::tr("--size takes WIDTHxHEIGHT or WIDTH, from %1x%2 to %3x%4 pixels; “mm” or "
                         "“in” may follow")
                      .arg(least.width())
                      .arg(least.height())
                      .arg(most.width())
                      .arg(most.height()));
    }
    return size.toSize();
}

double numberOf(const Invocation &invocation, const QString &flag, Range range, double otherwise)
{
    if (!invocation.isSet(flag))
        return otherwise;
    const double number = invocation.value(flag).toDouble();
    if (std::isnan(number) || number < range.lower || number > range.upper)
        failUsage(Tr::tr("--%1 takes a number from %2 to %3")
                      .arg(flag)
                      .arg(range.lower)
                      .arg(range.upper));
    return number;
}

ChartPage pageOf(const Invocation &invocation, const View &view)
{
    ChartPage page = ChartPage::fromState(invocation.savedView().views[view.name]["page"].toMap());
    if (invocation.isSet("preset")) {
        const QList<ChartPage::Preset> presets = ChartPage::presets();
        const auto preset =
            std::ranges::find(presets, invocation.value("preset"), &ChartPage::Preset::key);
        if (preset == presets.end())
            failUsage(Tr::tr("--preset takes slide, column or page, not “%1”")
                          .arg(invocation.value("preset")));
        page.apply(*preset);
        // There are only flags to leave these out, so a preset is the way to get them back.
        page.showsLegend = page.showsLabels = page.showsNotices = true;
    }
    if (invocation.isSet("size"))
        page.size = parseSize(invocation.value("size"));
    page.scale = numberOf(invocation, "scale", {1, ChartPage::largestScale}, page.scale);
    page.fontPt = numberOf(invocation, "font-size", ChartPage::fontRange, page.fontPt);
    page.rows = int(numberOf(invocation, "top", {1, mostCategories}, page.rows));
    page.showsLegend = page.showsLegend && !invocation.isSet("no-legend");
    page.showsLabels = page.showsLabels && !invocation.isSet("no-labels");
    page.showsNotices = page.showsNotices && !invocation.isSet("no-notices");
    return page;
}

ExitStatus writeChart(Invocation &invocation)
{
    const auto view = findView(invocation.arguments().value(0));
    if (!view)
        failUsage(Tr::tr("name the chart first: %1").arg(kindNames()));
    const QString path = invocation.value("output");
    const auto format = chartFormatOf(path);
    if (!format)
        failUsage(Tr::tr("-o must name a file that ends in .png, .svg or .pdf"));
    ChartPage page = pageOf(invocation, *view);

    const ChartSpec spec =
        syntaxOf(*view)
            .answers(*view, invocation, invocation.arguments().sliced(1), Form::Chart)
            .first()
            .chart();
    if (spec.isEmpty())
        throw CommandError(ExitStatus::Failed,
                           Tr::tr("nothing to draw. %1").arg(spec.caption.headline));
    if (invocation.isSet("title")) {
        page.title = invocation.value("title");
        page.replacedTitle = spec.caption.title;
    }
    // Flags that change what is drawn make a saved zoom meaningless.
    const Flags flags = flagsOf(*view, Form::Chart);
    if (invocation.followsSavedRuns()
        && std::ranges::none_of(flags, [&](const QCommandLineOption &flag) {
               return invocation.isSet(flag.names().first());
           }))
        page.zoom = zoomFor(spec, invocation.savedView().views[view->name]["zoom"].toMap());
    if (const double fontPt = PageLayout(spec, page).fontPt;
        fontPt < page.fontPt && (invocation.isSet("font-size") || invocation.isSet("preset")))
        printMessage(
            Tr::tr("The text was reduced to %1 pt to fit the page.").arg(fontPt, 0, 'f', 1));
    writeOutputFile(path, chartFile(spec, page, *format), invocation);
    return invocation.inputStatus();
}

} // namespace

Command chartCommand()
{
    Flags flags = {
        {{"o", "output"}, Tr::tr("The file to write: .png, .svg or .pdf."), "FILE"},
        {"preset", Tr::tr("The size and type: slide, column (of a paper) or page."), "NAME"},
        {"size",
         Tr::tr("In pixels, or with mm or in after it; 900x560 unless given. With only a width, it "
                "is as tall as it needs."),
         "WxH"},
        {"font-size", Tr::tr("In points. Lines and markers grow with it."), "PT"},
        {"top", Tr::tr("Draw the first N rows."), "N"},
        {"no-legend", Tr::tr("Leave out the legend.")},
        {"no-labels", Tr::tr("Leave out the values beside bars and points.")},
        {"no-notices", Tr::tr("Leave out the notices and sources.")},
        {"scale", Tr::tr("A PNG’s resolution; 2 unless given."), "N"},
        {"title", Tr::tr("Replace the title."), "TEXT"},
    };
    for (const View &view : allViews())
        flags += syntaxOf(view).flags + flagsOf(view, Form::Chart);
    return {"chart",
            kindNames() + " FILE... -o OUT [OPTIONS]",
            Tr::tr("Write a chart as PNG, SVG or PDF."),
            flags + inputFlags(),
            writeChart,
            true};
}

} // namespace Layerscope
