#pragma once

#include "loadoptions.h"
#include "parserregistry.h"

namespace Layerscope {

enum class Outcome { Complete, Partial, Failed, Cancelled };

struct LoadResult
{
    Outcome outcome = Outcome::Failed;
    // Never null. After a failure it has no runs, and its diagnostics give the cause.
    ProfilePtr profile;
};

LoadOptions optionsOf(const Source &source);
// Among many files, such as the ranks of a job, a trace's events are read again when they are
// needed.
bool isWorthKeepingEvents(const Source &source, qsizetype filesOpened);

// By its first bytes. Empty if it is not known, or no plain file.
QString formatOfFile(const QString &path);

// Reads one file, on the calling thread. Throws nothing.
LoadResult load(const QString &path, const LoadOptions &options = {},
                const ParserRegistry &registry = ParserRegistry::installed());

} // namespace Layerscope
