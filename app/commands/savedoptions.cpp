#include "savedoptions.h"

namespace Layerscope {

QVariantMap optionsShowing(const QString &viewName, const ViewState &state)
{
    const QVariantMap saved = state.views.value(viewName == u"report" ? "scaling" : viewName);
    QVariantMap options;
    for (const char *key : {"filter", "group_by", "metric", "against", "old", "new", "network"}) {
        if (saved.contains(key))
            options[QString(key).replace(u'_', u'-')] = saved[key];
    }
    const QString chart = saved["chart"].toString();
    if (chart.startsWith("icicle_"))
        options["icicle"] = chart.section(u'_', 1);
    if (chart == u"scatter")
        options["scatter"] = saved["other"];
    if (saved["all"].toBool())
        options["all"] = QString();
    if (saved["scope"].toString() == u"by_type")
        options["stacked"] = QString();
    if (const double budgetMs = saved["budget_ms"].toDouble(); budgetMs > 0)
        options["budget"] = QString::number(budgetMs, 'f') + "ms";

    const QVariantMap page = saved["page"].toMap();
    if (!page.isEmpty()) {
        options["size"] = page["width"].toString() + 'x' + page["height"].toString();
        options["scale"] = page["scale"].toString();
    }
    const QVariantMap table = saved["tables"].toMap().value("main").toMap();
    if (const QString key = table["sort"].toString(); !key.isEmpty())
        options["sort"] = key + (table["descending"].toBool() ? ":descending" : ":ascending");
    return options;
}

} // namespace Layerscope
