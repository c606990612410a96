#include "metrics.h"

#include "cellnumber.h"
#include "quantity.h"
#include "tr.h"

#include <QRegularExpression>

#include <numeric>

namespace Layerscope::Ncu {
namespace {

// "usecond", "Kbyte", "Ghz", "cycle/nsecond". Nothing for one that is not known.
std::optional<double> scaleOf(const QString &unit)
{
    if (unit.contains(u'/')) {
        const auto upper = scaleOf(unit.section(u'/', 0, 0));
        const auto lower = scaleOf(unit.section(u'/', 1, 1));
        return upper && lower ? std::optional(*upper / *lower) : std::nullopt;
    }
    static const QRegularExpression pattern("^([nuµμmKMGT]?)(s|second|byte|B|hz|Hz|cycle|inst|)$");
    static const QHash<QString, double> prefixes = {{"n", 1e-9}, {"u", 1e-6}, {"µ", 1e-6},
                                                    {"μ", 1e-6}, {"m", 1e-3}, {"K", 1e3},
                                                    {"M", 1e6},  {"G", 1e9},  {"T", 1e12}};
    const auto match = pattern.match(unit);
    if (unit == u"%")
        return 0.01;
    return match.hasMatch() ? std::optional(prefixes.value(match.captured(1), 1)) : std::nullopt;
}

} // namespace

bool Launch::isUsed(const QString &metric)
{
    static const QRegularExpression used(
        R"(^(gpu__time_duration\.sum|(sm|smsp)__cycles_elapsed\.avg(\.per_second)?|dram__bytes\w*\.sum(\.per_second)?)"
        R"(|(sm|smsp)__sass_thread_inst_executed_op_[fdh](add|mul|fma)_pred_on\.sum(\.per_cycle_elapsed)?)"
        R"(|sm__ops_path_tensor_\w+\.sum(\.per_cycle_elapsed|\.per_second)?)"
        R"(|(sm|smsp)__(inst_executed_)?pipe_(tensor|tc)\w*\.(sum|avg\.pct_of_peak_sustained_\w+)|Tensor \(All\))"
        R"(|sm__warps_active\.avg\.pct_of_peak_sustained_active)"
        R"(|(sm__|gpu__compute_memory_)throughput\.avg\.pct_of_peak_sustained_elapsed)"
        R"(|Duration|Elapsed Cycles|Achieved Occupancy|Memory Throughput|Compute \(SM\) (Throughput|\[%\])|Memory \[%\])$)");
    return metric.contains(used);
}

bool Launch::isTime(const QString &metric)
{
    return metric == u"gpu__time_duration.sum" || metric == u"Duration";
}

bool Launch::add(const QString &metric, const QString &unit, const QString &value,
                 QChar decimalMark)
{
    static const QStringList none = {"", "n/a", "no data", "nan"};
    const CellNumber number(value);
    const auto plain = number.value(decimalMark);
    const auto scale = scaleOf(unit);
    if (!plain || !scale || !number.suffix.isEmpty() || plain < 0 || plain > 1e24)
        return none.contains(value.section(u'(', 0, 0).trimmed(), Qt::CaseInsensitive);
    // The details page has "Memory Throughput" both as a share and as a rate.
    m_metrics[metric == u"Memory Throughput" && unit != u"%" ? "dram__bytes.sum.per_second"
                                                             : metric] = *plain * *scale;
    return true;
}

std::optional<double> Launch::metric(const QString &name) const
{
    for (const QString &spelling : name.split(u'|')) {
        if (const auto found = m_metrics.constFind(spelling); found != m_metrics.cend())
            return *found;
    }
    return std::nullopt;
}

std::optional<double> Launch::timeS() const
{
    if (const auto stated = metric("gpu__time_duration.sum|Duration"))
        return stated;
    const auto cycles = metric("sm__cycles_elapsed.avg");
    const auto perSecond = metric("sm__cycles_elapsed.avg.per_second");
    return cycles && perSecond > 0 ? std::optional(*cycles / *perSecond) : std::nullopt;
}

std::optional<double> Launch::occupancy() const
{
    return metric("Achieved Occupancy|sm__warps_active.avg.pct_of_peak_sustained_active");
}

std::optional<double> Launch::count(const QString &counter) const
{
    if (const auto sum = metric(counter + ".sum"))
        return sum;
    if (const auto rate = metric(counter + ".sum.per_second"); rate && timeS())
        return *rate * *timeS();
    const auto perCycle = metric(counter + ".sum.per_cycle_elapsed");
    const auto frequency =
        metric("smsp__cycles_elapsed.avg.per_second|sm__cycles_elapsed.avg.per_second");
    const auto cycles = frequency && timeS() ? *frequency * *timeS()
                                             : metric("sm__cycles_elapsed.avg|Elapsed Cycles");
    return perCycle && cycles ? std::optional(*perCycle * *cycles) : std::nullopt;
}

TensorCounters Launch::tensorCounters() const
{
    // In order, so that the same file always gives the same sums.
    QStringList names = m_metrics.keys().filter(u"ops_path_tensor");
    names.sort();
    TensorCounters counters;
    for (const QString &name : std::as_const(names)) {
        const QString counter = name.section(u'.', 0, 0);
        if (const auto operations = count(counter))
            counters.add(counter, *operations);
    }
    return counters;
}

// For a launch whose tensor operations were not counted: whether the other counters miss much.
bool Launch::usesTensorCores(double otherFlops) const
{
    // An instruction of a tensor core does at least 512 FLOPs.
    if (const auto instructions = metric("sm__inst_executed_pipe_tensor.sum"))
        return 512 * *instructions > otherFlops;
    static const QRegularExpression pipe(R"(pipe_(tensor|tc)|^Tensor )");
    const QStringList activities = m_metrics.keys().filter(pipe);
    if (std::ranges::any_of(activities, [this](const QString &name) { return metric(name) > 0; }))
        return true;
    static const QRegularExpression wholePipe(R"(pipe_tensor_cycles_active|^Tensor )");
    static const QRegularExpression tensorKernel(
        R"(tensorop|[hs]\d{3,5}(gemm|cudnn)|[hi]mma|xmma_(?!.*ffma)|wgmma|nvjet|flash|fmha|tf32|^triton_tem_)");
    return activities.filter(wholePipe).isEmpty() && kernel.contains(tensorKernel);
}

Arithmetic Launch::arithmetic() const
{
    const TensorCounters counters = tensorCounters();
    if (counters.flopsByType().isEmpty())
        return Arithmetic::Plain;
    return counters.sumsInFloat16() ? Arithmetic::Fp16Accumulate : Arithmetic::Fp32Accumulate;
}

MeasuredCost Launch::cost() const
{
    MeasuredCost cost{.bytes = metric("dram__bytes.sum")};
    const auto read = metric("dram__bytes_read.sum|dram__bytes_op_read.sum");
    const auto written = metric("dram__bytes_write.sum|dram__bytes_op_write.sum");
    if (!cost.bytes && read && written)
        cost.bytes = *read + *written;
    if (const auto rate = metric("dram__bytes.sum.per_second"); !cost.bytes && rate && timeS())
        cost.bytes = *rate * *timeS();

    QMap<QString, double> flops = tensorCounters().flopsByType();
    const bool countsTensorCores = !flops.isEmpty();
    // An instruction on halves works on two.
    for (const auto &[letter, type, width] :
         {std::tuple("f", "float32", 1), {"d", "float64", 1}, {"h", "float16", 2}}) {
        for (const auto &[operation, weight] : {std::pair("add", 1), {"mul", 1}, {"fma", 2}}) {
            const QString name =
                QString("__sass_thread_inst_executed_op_%1%2_pred_on").arg(letter, operation);
            const auto ofUnits = count("sm" + name);
            if (const auto instructions = ofUnits ? ofUnits : count("smsp" + name))
                flops[type] += *instructions * weight * width;
        }
    }
    if (flops.isEmpty())
        return cost;
    const QList<double> sums = flops.values();
    const double all = std::reduce(sums.begin(), sums.end());
    if (!countsTensorCores && usesTensorCores(all))
        return cost;
    cost.flops = all;
    cost.dataType = flops.key(std::ranges::max(sums));
    return cost;
}

QList<Detail> Launch::utilization() const
{
    QList<Detail> details;
    for (const auto &[title, name] :
         {std::pair(Tr::tr("Compute"), "Compute (SM) Throughput|Compute (SM) "
                                       "[%]|sm__throughput.avg.pct_of_peak_sustained_elapsed"),
          {Tr::tr("Memory"),
           "Memory Throughput|Memory "
           "[%]|gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed"}}) {
        if (const auto share = metric(name))
            details += Detail{Tr::tr("Of the units’ peaks, in the first launch"), title,
                              formatShare(*share)};
    }
    return details;
}

} // namespace Layerscope::Ncu
