#pragma once

#include "view.h"

namespace Layerscope {

// What does SQL make of the runs' events, layers and steps?
View queryView();

// Queries to start from, each with its title.
QList<std::pair<QString, QString>> exampleQueries();

} // namespace Layerscope
