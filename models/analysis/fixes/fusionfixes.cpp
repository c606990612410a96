#include "figures.h"
#include "fixrules.h"
#include "notices.h"
#include "roofline.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope {
namespace {

using Work = Evidence::Work;
using Works = std::span<const Work>;

// What a kernel can be a part of.
enum class Fusable : quint8 { No, Product, Softmax, SoftmaxBackward, Elementwise, Reduction, Fill };

Fusable fusableAs(const EventLabel &label)
{
    static const QRegularExpression softmax("soft_?max", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression loss("log_?soft|cross_entropy|top_?k",
                                         QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression dense("linear|::(add)?mm$");
    if (label.kind != EventKind::Kernel)
        return label.kind == EventKind::Copy ? Fusable::Fill : Fusable::No;
    const KernelCategory category = categoryOfKernel(label.name);
    if (category == KernelCategory::Matmul)
        return label.launchedBy.contains(dense) ? Fusable::No : Fusable::Product;
    if (category != KernelCategory::Attention && label.name.contains(softmax)) {
        if (label.name.contains(loss) || label.launchedBy.contains(loss))
            return Fusable::No;
        return label.name.contains(u"backward", Qt::CaseInsensitive) ? Fusable::SoftmaxBackward
                                                                     : Fusable::Softmax;
    }
    if (category == KernelCategory::Elementwise)
        return Fusable::Elementwise;
    return category == KernelCategory::Reduction ? Fusable::Reduction : Fusable::No;
}

class Fusables
{
public:
    explicit Fusables(const Timeline &timeline)
    {
        QHash<std::pair<QString, QString>, Fusable> known;
        for (const EventLabel &label : timeline.labels) {
            const std::pair key(label.name, label.launchedBy);
            if (label.isGpuWork() && !known.contains(key))
                known[key] = fusableAs(label);
            m_byLabel.push_back(label.isGpuWork() ? known[key] : Fusable::No);
        }
    }
    Fusable operator()(const Work &work) const { return m_byLabel[work.event->label]; }

private:
    std::vector<Fusable> m_byLabel;
};

// The products around the softmax at that position, with all between them. Empty if it has none.
Works attentionAround(Works stream, qsizetype softmax, const Fusables &fusable)
{
    constexpr int mostBetween = 8; // Scaling, masks, casts and dropout.
    const int wanted = fusable(stream[softmax]) == Fusable::SoftmaxBackward ? 2 : 1;
    const auto furthestProduct = [&](int direction) {
        qsizetype found = softmax;
        int products = 0;
        for (qsizetype at = softmax + direction;
             at >= 0 && at < std::ssize(stream) && products < wanted
             && std::abs(at - found) <= mostBetween;
             at += direction) {
            const Fusable kind = fusable(stream[at]);
            if (kind == Fusable::Product) {
                found = at;
                ++products;
            } else if (kind != Fusable::Elementwise && kind != Fusable::Fill) {
                break;
            }
        }
        return found;
    };
    const qsizetype first = furthestProduct(-1);
    const qsizetype last = furthestProduct(1);
    return first < softmax && last > softmax ? stream.subspan(first, last - first + 1) : Works();
}

// A fused kernel does the products' FLOPs, and moves their data but for the scores.
std::optional<double> leastAttentionS(const RunView &run, const QSet<int> &layers)
{
    double computeS = 0;
    double bytes = 0;
    for (const int index : layers) {
        const Layer &layer = run.layers()[index];
        const Operator op = layer.workload ? layer.workload->geometry.op : Operator::Opaque;
        const Figures figures = figuresOf(run, layer);
        const auto roof = computeRoofOf(run, layer);
        if (roof && (op == Operator::BatchMatmul || op == Operator::Attention)) {
            computeS += figures.ratedFlops / *(*run.peaks)[*roof];
            bytes += figures.ratedBytes;
        } else if (op == Operator::Softmax) {
            bytes -= figures.ratedBytes;
        }
    }
    if (computeS == 0 || !(*run.peaks)[Peak::Bandwidth])
        return std::nullopt;
    return std::max(computeS, bytes / *(*run.peaks)[Peak::Bandwidth]);
}

bool isOfOptimizer(const Work &work, const RunView &run)
{
    return work.event->layer >= 0
           && run.layers()[work.event->layer].module.startsWith(u"optimizer");
}

// Calls `take` with each longest run of work that belongs.
template<typename Belongs, typename Take>
void forEachRun(const Evidence &evidence, const Belongs &belongs, const Take &take)
{
    for (const std::vector<Work> &stream : evidence.streams) {
        for (auto first = stream.begin(); first != stream.end();) {
            first = std::find_if(first, stream.end(), belongs);
            const auto end = std::find_if_not(first, stream.end(), belongs);
            if (first != end)
                take(Works(first, end));
            first = end;
        }
    }
}

double longestOf(Works works)
{
    return std::ranges::max(works, {}, &Work::timeS).timeS();
}

// Fusing saves launches too, so the idle time is at stake as well.
Finding withIdleTime(Finding finding, const Evidence &evidence)
{
    *finding.stakeS += evidence.split.sum(IdleCause::Operators, IdleCause::Queued);
    return finding;
}

} // namespace

MaybeFinding findUnfusedAttention(const Evidence &evidence)
{
    const Fusables fusable(evidence.timeline());
    Evidence::Selection all;
    double count = 0;
    double productsS = 0;
    for (const Works stream : evidence.streams) {
        for (qsizetype at = 0; at < std::ssize(stream); ++at) {
            const Fusable kind = fusable(stream[at]);
            if (kind != Fusable::Softmax && kind != Fusable::SoftmaxBackward)
                continue;
            const Works attention = attentionAround(stream, at, fusable);
            if (attention.empty())
                continue;
            all.addWithHostTime(attention, evidence.timeline());
            count += kind == Fusable::Softmax ? stream[at].share : 0;
            for (const Work &work : attention)
                productsS += fusable(work) == Fusable::Product ? work.timeS() : 0;
            at = &attention.back() - stream.data();
        }
    }
    // Without operators, a lone softmax between products may be a classifier's.
    if (all.timeS == 0 || (count < 1.5 && all.works.front()->label->launchedBy.isEmpty()))
        return std::nullopt;
    const double leastS = leastAttentionS(evidence.run, all.layers).value_or(productsS / 2);
    Finding finding = evidence.findingOn(
        all,
        Tr::tr("Attention runs as separate matrix products and a softmax %1, which write their "
               "scores to memory and take %2.")
            .arg(evidence.perStep(Tr::tr("%1 times").arg(formatMeanCount(count))),
                 evidence.describe(all.timeS)),
        {"fused-attention",
         Tr::tr("Use fused attention"),
         {},
         {.speedups = {
              towardsRoof(all.pick, std::max(leastS / all.timeS, all.leastShare() / 4))}}});
    finding.remedy = evidence.remedy(Tr::tr("Compute it in one kernel, best in 16 bits"),
                                     "F.scaled_dot_product_attention(q, k, v)");
    return withIdleTime(finding, evidence);
}

MaybeFinding findElementwiseChains(const Evidence &evidence)
{
    const Fusables fusable(evidence.timeline());
    // A compiler or a library has already fused the others.
    std::vector<bool> isEager;
    for (const EventLabel &label : evidence.timeline().labels)
        isEager.push_back(label.isGpuWork() && label.name.contains(u"at::native"));
    const auto belongs = [&](const Work &work) {
        return (fusable(work) == Fusable::Elementwise || fusable(work) == Fusable::Reduction)
               && isEager[work.event->label] && !isOfOptimizer(work, evidence.run);
    };
    Evidence::Selection all;
    double fused = 0;
    double fusedS = 0;
    forEachRun(evidence, belongs, [&](Works chain) {
        if (std::ranges::count(chain, Fusable::Elementwise, std::cref(fusable)) < 2)
            return;
        all.addWithHostTime(chain, evidence.timeline());

        // A compiler fuses about this many kernels into one, which moves as much as the largest.
        constexpr size_t mostFused = 8;
        for (; !chain.empty(); chain = chain.subspan(std::min(mostFused, chain.size()))) {
            fused += chain.front().share;
            fusedS += longestOf(chain.first(std::min(mostFused, chain.size())));
        }
    });
    if (all.timeS == 0)
        return std::nullopt;
    Finding finding = evidence.findingOn(
        all,
        Tr::tr("Chains of element-wise kernels take %1. Their %2 could be fused into about %3.")
            .arg(evidence.describe(all.timeS),
                 evidence.perStep(Tr::tr("%1 kernels").arg(formatMeanCount(all.calls))),
                 formatMeanCount(fused)),
        {"fusion",
         Tr::tr("Fuse element-wise kernels"),
         {},
         {.speedups = {towardsRoof(all.pick, fusedS / all.timeS)}}});
    finding.remedy = evidence.remedy(Tr::tr("Let a compiler fuse them"), "torch.compile(model)");
    return withIdleTime(finding, evidence);
}

MaybeFinding findUnfusedOptimizer(const Evidence &evidence)
{
    constexpr double fewestKernels = 20;
    Evidence::Selection all;
    QHash<QString, double> timesS;
    const auto belongs = [&](const Work &work) {
        return isOfOptimizer(work, evidence.run)
               && work.label->category == KernelCategory::Elementwise
               && !work.label->name.startsWith(u"triton");
    };
    forEachRun(evidence, belongs, [&](Works works) {
        all.addWithHostTime(works, evidence.timeline());
        for (const Work &work : works)
            timesS[work.label->name] += work.timeS();
    });
    if (all.calls < fewestKernels || all.timeS == 0)
        return std::nullopt;
    // Each kind of kernel passes over the parameters, and a fused one does so once.
    const double roofShare = std::min(std::ranges::max(timesS.values()) / all.timeS, 0.5);
    Finding finding = evidence.findingOn(
        all,
        Tr::tr("The optimizer updates one parameter at a time, with %1 that take %2.")
            .arg(evidence.perStep(Tr::tr("%1 kernels").arg(formatMeanCount(all.calls))),
                 evidence.describe(all.timeS)),
        {"fused-optimizer",
         Tr::tr("Use a fused optimizer"),
         {},
         {.speedups = {towardsRoof(all.pick, roofShare)}}});
    finding.remedy = evidence.remedy(Tr::tr("Update all parameters in a few kernels"),
                                     "torch.optim.AdamW(..., fused=True), and likewise SGD");
    return withIdleTime(finding, evidence);
}

} // namespace Layerscope
