#pragma once

#include "savedworkspace.h"

namespace Layerscope {

// The options that make a command show what the view of its name showed. A value is text, or a
// RunId for an option that names a run; a flag's is empty.
QVariantMap optionsShowing(const QString &viewName, const ViewState &state);

} // namespace Layerscope
