#pragma once

#include "parsecontext.h"
#include "space.h"

namespace Layerscope::XProf {

// The run of a device, or with none that of the operations on the host. It has no layers if there
// is no such work.
Run &addRunOf(const Plane *device, const Plane *host, const Space &space, ParseContext &context,
              ProfileBuilder &builder);
bool hasWork(const Plane &device);

} // namespace Layerscope::XProf
