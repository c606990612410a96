#include "traces.h"

#include "testing.h"

namespace Layerscope::Testing {

QByteArray range(const QString &category, const QString &name, double start, double duration,
                 QString arguments, const QString &thread, const QString &process)
{
    return QString(R"({"ph": "X", "cat": "%1", "name": "%2", "pid": %7, "tid": %3, "ts": %4, )"
                   R"("dur": %5, "args": {%6}})")
        .arg(category, name, thread, QString::number(start, 'f', 3),
             QString::number(duration, 'g', 12), arguments.replace(u'\'', u'"'), process)
        .toUtf8();
}

QByteArrayList launched(int correlation, double launch, const QString &kernel, double start,
                        double duration)
{
    const QString id = QString("'correlation': %1").arg(correlation);
    return {range("cuda_runtime", "cudaLaunchKernel", launch, 1, id),
            range("kernel", kernel, start, duration, id + ", 'device': 0", "7", "0")};
}

QByteArrayList stepsOf(const QList<double> &lengths, double kernel, const QStringList &names)
{
    QByteArrayList events;
    double start = 1000;
    for (int step = 0; step < lengths.size(); ++step) {
        events += {range("user_annotation", names.value(step, QString("ProfilerStep#%1").arg(step)),
                         start, lengths[step]),
                   range("cpu_op", "aten::mm", start, 3)};
        events += launched(step + 1, start + 1, "gemm", start + 2, kernel);
        start += lengths[step];
    }
    return events;
}

QByteArray traceOf(const QByteArrayList &events, const QByteArray &device)
{
    return R"({"schemaVersion": 1, "deviceProperties": [{"id": 0, "name": ")" + device
           + "\"}], \"traceEvents\": [\n" + events.join(",\n") + "\n]}";
}

LoadResult loadEvents(const QByteArrayList &events, const LoadOptions &options)
{
    return loadText(traceOf(events), options);
}

} // namespace Layerscope::Testing
