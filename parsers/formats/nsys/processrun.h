#pragma once

#include "export.h"
#include "parsecontext.h"
#include "profilebuilder.h"

namespace Layerscope::Nsys {

// Makes the run of one process, whose events it uses up.
Run &addRunOf(Process &process, const Export &recording, ParseContext &context,
              ProfileBuilder &builder);

} // namespace Layerscope::Nsys
