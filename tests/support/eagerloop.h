#pragma once

#include "load.h"
#include "runview.h"

namespace Layerscope::Testing {

// Writes the PyTorch trace of a program with one thread and one stream, by running it on two
// clocks. Times are in microseconds.
class EagerLoop
{
public:
    using Step = std::function<void(EagerLoop &)>;
    static constexpr char a100[] = "NVIDIA A100-SXM4-40GB";

    static QByteArray trace(const Step &step, const QByteArray &device = a100, int steps = 6);
    static RunViews runs(const Step &step, const QByteArray &device = a100,
                         const LoadOptions &options = {});

    // It takes the host 10, of which 4 are its launch.
    void operation(const QString &name, const QString &kernel, double length,
                   const QString &arguments = {});
    void onHost(const QString &category, const QString &name, double length);
    void inside(const QString &category, const QString &name, const std::function<void()> &body);
    void waitForGpu(const QString &operation, const QString &call = "cudaStreamSynchronize");
    void copy(const QString &kind, double length, bool blocks);

private:
    void launch(const QString &call, const QString &category, const QString &name, double length);

    QByteArrayList m_events;
    double m_now = 1000;
    double m_gpuEnd = 0;
    int m_correlation = 0;
};

} // namespace Layerscope::Testing
