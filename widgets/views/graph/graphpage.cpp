#include "graphpage.h"

#include "graph/graphview.h"
#include "graphwidget.h"

#include <QLineEdit>

namespace Layerscope {

GraphPage::GraphPage(Workspace *workspace, Selection *selection)
    : ViewPage(graphView(), workspace, selection, new GraphWidget)
{
    auto *graph = static_cast<GraphWidget *>(chart());
    putTablesBesideChart();
    auto *search = static_cast<QLineEdit *>(addOption("filter"));
    addFindButtons(
        search, [=](int step) { graph->showMatch(step); },
        [=] {
            return graph->spec().graph
                   && std::ranges::any_of(graph->spec().graph->boxes, &GraphBox::isMatch);
        });
    connect(graph, &GraphWidget::moduleToggled, this, &GraphPage::toggleModule);
}

// The others stay as they are, whatever opened them.
void GraphPage::toggleModule(const QString &path)
{
    QStringList open = {"."}; // Without any entry, the view would choose.
    bool wasOpen = false;
    for (const GraphBox &box : chart()->spec().graph->boxes) {
        if (box.kind != GraphBox::Kind::OpenModule)
            continue;
        wasOpen = wasOpen || box.key == path;
        if (!(box.key + '/').startsWith(path + '/'))
            open += box.key;
    }
    QVariantMap options = {{"open", (wasOpen ? open : open << path).join(u'\n')},
                           {"open_all", false}};
    if (wasOpen)
        options["filter"] = QString(); // Its matches would hold the module open.
    setOptions(options);
}

} // namespace Layerscope
