#pragma once

#include "viewpage.h"

namespace Layerscope {

class MemoryPage : public ViewPage
{
    Q_OBJECT

public:
    MemoryPage(Workspace *workspace, Selection *selection);
};

} // namespace Layerscope
