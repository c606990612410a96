#pragma once

#include "viewpage.h"

namespace Layerscope {

class DiffPage : public ViewPage
{
    Q_OBJECT

public:
    DiffPage(Workspace *workspace, Selection *selection);

signals:
    void stackWanted(Layerscope::RunId oldRun, Layerscope::RunId newRun);
};

} // namespace Layerscope
