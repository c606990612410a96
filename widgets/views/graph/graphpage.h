#pragma once

#include "viewpage.h"

namespace Layerscope {

class GraphPage : public ViewPage
{
    Q_OBJECT

public:
    GraphPage(Workspace *workspace, Selection *selection);

private:
    void toggleModule(const QString &path);
};

} // namespace Layerscope
