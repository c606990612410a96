#pragma once

#include <QByteArrayList>
#include <QStringList>

namespace Layerscope::Testing {

// Writes the PyTorch trace of a small transformer that is captured, replayed or run eagerly. Times
// are in microseconds. Each block has these kernels, and takes 100:
//
//     Norm_2n       rms_norm_kernel     5      Norm_2n+1    rms_norm_kernel  5
//     Qkv_n         qkv_gemm           20      Up_n         up_gemm         40
//     Attention_n   paged_attention    15      Activation_n silu_kernel      5
//     Out_n         out_gemm           10
class ServedModel
{
public:
    // A piecewise capture has a graph between one attention and the next, which is run eagerly.
    enum class Graphs { Full, Piecewise };
    // ROCm's launches name their kernel, and CUDA's do not.
    enum class Runtime { Cuda, Rocm };

    explicit ServedModel(int blocks = 4, Graphs graphs = Graphs::Full,
                         Runtime runtime = Runtime::Cuda);

    ServedModel &capture(int tokens);
    // A step of that length, whose kernels follow one another from 10 after its start.
    ServedModel &replay(const QString &mark, double length = 500);
    ServedModel &runEagerly(const QString &mark, int tokens, double length = 500);
    // Of that many decode steps in vLLM's words.
    ServedModel &decode(int steps, int requests, double length = 500);

    QByteArray trace() const;

private:
    struct Operation;
    enum class Mode { Capture, Replay, Eager };

    void pass(Mode mode, int tokens);
    void operate(const Operation &operation, int tokens, bool runs);
    void call(const QString &name, const QString &arguments = {});
    void run(const Operation &operation);
    ServedModel &step(const QString &mark, Mode mode, int tokens, double length);

    int m_blocks;
    Graphs m_graphs;
    Runtime m_runtime;
    QByteArrayList m_events;
    double m_now = 1000;
    double m_gpuNow = 0;
    int m_correlation = 0;
};

} // namespace Layerscope::Testing
