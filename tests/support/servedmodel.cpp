#include "servedmodel.h"

#include "traces.h"

namespace Layerscope::Testing {

struct ServedModel::Operation
{
    QString module;
    QString name;
    QString kernel;
    double length = 0;
    int outputs = 0; // Of a product, whose input has 1,024 features.
};

ServedModel::ServedModel(int blocks, Graphs graphs, Runtime runtime)
    : m_blocks(blocks)
    , m_graphs(graphs)
    , m_runtime(runtime)
{}

void ServedModel::call(const QString &name, const QString &arguments)
{
    m_events += range("cuda_runtime", (m_runtime == Runtime::Rocm ? "hip" : "cuda") + name, m_now,
                      0.25, QString("'correlation': %1").arg(++m_correlation) + arguments);
    m_now += 0.5;
}

void ServedModel::run(const Operation &operation)
{
    m_events += range("kernel", operation.kernel, m_gpuNow, operation.length,
                      QString("'correlation': %1, 'device': 0").arg(m_correlation), "7", "0");
    m_gpuNow += operation.length;
}

void ServedModel::operate(const Operation &operation, int tokens, bool runs)
{
    const QString shapes = QString("'Input Dims': [[%1, 1024], [1024, %2]], "
                                   "'Input type': ['c10::BFloat16', 'c10::BFloat16']")
                               .arg(tokens)
                               .arg(operation.outputs);
    m_events += {range("python_function", "nn.Module: " + operation.module, m_now, 1.75),
                 range("cpu_op", operation.name, m_now + 0.25, 1.25,
                       operation.outputs > 0 ? shapes : QString())};
    m_now += 0.5;
    call("LaunchKernel", m_runtime == Runtime::Rocm
                             ? QString(", 'kernel': '%1'").arg(operation.kernel)
                             : QString());
    if (runs)
        run(operation);
    m_now += 1;
}

void ServedModel::pass(Mode mode, int tokens)
{
    const auto beginGraph = [&] {
        if (mode != Mode::Eager)
            call(mode == Mode::Capture ? "StreamBeginCapture" : "GraphLaunch");
    };
    const auto endGraph = [&] {
        if (mode == Mode::Capture)
            call("StreamEndCapture");
    };
    beginGraph();
    for (int block = 0; block < m_blocks; ++block) {
        const QString number = QString::number(block);
        const QList<Operation> operations = {
            {QString("Norm_%1").arg(2 * block), "aten::rms_norm", "rms_norm_kernel", 5},
            {"Qkv_" + number, "aten::mm", "qkv_gemm", 20, 3072},
            {"Attention_" + number, "vllm::unified_attention", "paged_attention", 15},
            {"Out_" + number, "aten::mm", "out_gemm", 10, 1024},
            {QString("Norm_%1").arg(2 * block + 1), "aten::rms_norm", "rms_norm_kernel", 5},
            {"Up_" + number, "aten::mm", "up_gemm", 40, 8192},
            {"Activation_" + number, "aten::silu", "silu_kernel", 5}};
        for (const Operation &operation : operations) {
            if (m_graphs == Graphs::Piecewise && operation.kernel == u"paged_attention") {
                endGraph();
                operate(operation, tokens, mode != Mode::Capture);
                beginGraph();
            } else if (mode == Mode::Replay) {
                run(operation);
            } else {
                operate(operation, tokens, mode == Mode::Eager);
            }
        }
    }
    endGraph();
}

ServedModel &ServedModel::step(const QString &mark, Mode mode, int tokens, double length)
{
    const double start = m_now;
    m_events += range("user_annotation", mark, start, length);
    m_gpuNow = start + 10;
    m_now += 1;
    pass(mode, tokens);
    m_now = start + length;
    return *this;
}

ServedModel &ServedModel::capture(int tokens)
{
    const QString kind = m_graphs == Graphs::Full ? "FULL" : "PIECEWISE";
    return step(QString("capture_%1_%2").arg(tokens).arg(kind), Mode::Capture, tokens,
                100.0 * m_blocks);
}

ServedModel &ServedModel::replay(const QString &mark, double length)
{
    return step(mark, Mode::Replay, 0, length);
}

ServedModel &ServedModel::runEagerly(const QString &mark, int tokens, double length)
{
    return step(mark, Mode::Eager, tokens, length);
}

ServedModel &ServedModel::decode(int steps, int requests, double length)
{
    for (int step = 0; step < steps; ++step)
        replay(QString("execute_context_0(0)_generation_%1(%1)").arg(requests), length);
    return *this;
}

QByteArray ServedModel::trace() const
{
    return traceOf(m_events, "NVIDIA A100-SXM4-40GB");
}

} // namespace Layerscope::Testing
