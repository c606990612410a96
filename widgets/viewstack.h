#pragma once

#include <QStackedWidget>

namespace Layerscope {

class AnalysisView;

// Several views in one tab. Each gets a box among its controls that switches between them.
class ViewStack : public QStackedWidget
{
    Q_OBJECT

public:
    explicit ViewStack(const QList<std::pair<QString, AnalysisView *>> &views,
                       QWidget *parent = nullptr);
};

} // namespace Layerscope
