#pragma once

#include "parsecontext.h"
#include "steps.h"

namespace Layerscope {

// The commonest, unless the user has named another. A note says which, if there are several.
StepKind chooseStepKind(const std::vector<StepMark> &marks, ParseContext &context,
                        QStringList &notes);

} // namespace Layerscope
