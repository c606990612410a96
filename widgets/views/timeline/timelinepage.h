#pragma once

#include "viewpage.h"

namespace Layerscope {

class TimelinePage : public ViewPage
{
    Q_OBJECT

public:
    TimelinePage(Workspace *workspace, Selection *selection);
};

} // namespace Layerscope
