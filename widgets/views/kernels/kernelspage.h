#pragma once

#include "viewpage.h"

namespace Layerscope {

class KernelsPage : public ViewPage
{
    Q_OBJECT

public:
    KernelsPage(Workspace *workspace, Selection *selection);
};

} // namespace Layerscope
