#pragma once

#include "profile.h"

#include <QHash>

namespace Layerscope {

// Which layer made each launch, in a capture of CUDA graphs or in an eager step. A graph's replay
// has only kernels, and gets its layers from this.
struct LaunchRecord
{
    struct Launch
    {
        QString kernel; // Empty where the file does not name it.
        int layer = 0;
    };

    struct Graph
    {
        std::vector<Launch> kernels;
        std::vector<Launch> copies;
    };

    // The graphs that one pass of the model was captured in. An eager step is one graph.
    struct Pass
    {
        std::optional<qint64> tokens;
        std::vector<Graph> graphs;
    };

    // They have no times. One without a name is a launch outside any operator, and has only its
    // module.
    std::vector<Layer> layers;
    std::vector<Pass> passes;
    QHash<qint64, int> layersOfNodes; // Where the profiler says when each node was made.
    bool isEager = false;
};

// A record, and what became of it in a join.
struct LaunchSource
{
    QString path; // Empty for the trace's own captures.
    std::shared_ptr<const LaunchRecord> record;
    bool isUsed = false;
};

} // namespace Layerscope
