#pragma once

#include "eventlabel.h"
#include "space.h"

namespace Layerscope::XProf {

// The layer that an event's work belongs to: an instruction of a program, or an operator of
// TensorFlow. Nothing for an event that names neither.
std::optional<Layer> operationOf(const Signature &signature, bool isOnDevice, const Space &space);
// The same for all events of one layer.
QString keyOf(const Signature &signature, const Layer &layer);

QString stepNameOf(const Signature &signature);
EventLabel labelOnHost(const Signature &signature, bool isLaunch);
// `layer` is null if it has none.
EventLabel labelOnDevice(const Signature &signature, const Layer *layer);

} // namespace Layerscope::XProf
