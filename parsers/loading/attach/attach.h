#pragma once

#include "loadoptions.h"
#include "profile.h"

namespace Layerscope {

class ParserRegistry;

// Reads the options' model, and attaches it to those of the profile's runs that it fits. If it fits
// none, the profile says why and is otherwise unchanged. Returns false if it was cancelled.
bool attachModel(Profile &profile, const LoadOptions &options, const ParserRegistry &registry);

// By its first bytes, whether the file is of a format that has a model and never times.
bool isModelFile(const QString &path);

} // namespace Layerscope
