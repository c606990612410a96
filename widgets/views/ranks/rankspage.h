#pragma once

#include "viewpage.h"

namespace Layerscope {

class RanksPage : public ViewPage
{
    Q_OBJECT

public:
    RanksPage(Workspace *workspace, Selection *selection);
};

} // namespace Layerscope
