#include "eagerloop.h"

#include "testing.h"
#include "traces.h"

namespace Layerscope::Testing {

QByteArray EagerLoop::trace(const Step &step, const QByteArray &device, int steps)
{
    EagerLoop loop;
    for (int number = 0; number < steps; ++number)
        loop.inside("user_annotation", QString("ProfilerStep#%1").arg(number), [&] { step(loop); });
    return traceOf(loop.m_events, device);
}

RunViews EagerLoop::runs(const Step &step, const QByteArray &device, const LoadOptions &options)
{
    return runsWithPeaks(loadText(trace(step, device), options).profile);
}

void EagerLoop::launch(const QString &call, const QString &category, const QString &name,
                       double length)
{
    const QString arguments =
        QString("'correlation':%1,'device':0,'stream':7").arg(++m_correlation);
    m_events += range("cuda_runtime", call, std::exchange(m_now, m_now + 4), 4, arguments);
    const double start = std::max(m_now, m_gpuEnd);
    m_events += range(category, name, start, length, arguments, "7", "0");
    m_gpuEnd = start + length;
}

void EagerLoop::operation(const QString &name, const QString &kernel, double length,
                          const QString &arguments)
{
    m_events += range("cpu_op", name, m_now, 10, arguments);
    m_now += 3;
    launch("cudaLaunchKernel", "kernel", kernel, length);
    m_now += 3;
}

void EagerLoop::onHost(const QString &category, const QString &name, double length)
{
    m_events += range(category, name, std::exchange(m_now, m_now + length), length);
}

// It takes a little longer than its body, so that the nesting is plain.
void EagerLoop::inside(const QString &category, const QString &name,
                       const std::function<void()> &body)
{
    const double start = std::exchange(m_now, m_now + 0.5);
    body();
    m_now += 0.5;
    m_events += range(category, name, start, m_now - start);
}

void EagerLoop::waitForGpu(const QString &operation, const QString &call)
{
    inside("cpu_op", operation,
           [&] { onHost("cuda_runtime", call, std::max(m_gpuEnd - m_now, 0.0) + 2); });
}

void EagerLoop::copy(const QString &kind, double length, bool blocks)
{
    inside("cpu_op", "aten::to", [&] {
        launch("cudaMemcpyAsync", "gpu_memcpy", "Memcpy " + kind, length);
        if (blocks)
            onHost("cuda_runtime", "cudaStreamSynchronize", m_gpuEnd - m_now + 2);
    });
}

} // namespace Layerscope::Testing
