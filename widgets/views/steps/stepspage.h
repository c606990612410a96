#pragma once

#include "viewpage.h"

namespace Layerscope {

class StepsPage : public ViewPage
{
    Q_OBJECT

public:
    StepsPage(Workspace *workspace, Selection *selection);
};

} // namespace Layerscope
