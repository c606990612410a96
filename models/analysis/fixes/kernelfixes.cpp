#include "figures.h"
#include "fixrules.h"
#include "notices.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope {
namespace {

bool isProduct(const EventLabel &label)
{
    return label.kind == EventKind::Kernel
           && (label.category == KernelCategory::Matmul
               || label.category == KernelCategory::Convolution);
}

// Products with a vector and depthwise convolutions wait for memory, so tensor cores do not help.
bool isPlainFloat32Product(const KernelTotal &kernel)
{
    static const QRegularExpression float32(
        "sgemm|scudnn|<float|f32f32_f32f32|^Cijk_\\w{4}_\\w{4}_SB?_");
    static const QRegularExpression unsuited("gemv|gemmSN|gemmk1|depthwise|half|bfloat|fp16");
    const QString &name = kernel.label.name;
    return isProduct(kernel.label) && arithmeticOfKernel(name) == Arithmetic::Plain
           && name.contains(float32) && !name.contains(unsuited);
}

// The share of the selection's time that is left at that roof, if its shapes are known.
std::optional<double> shareAtRoof(const Evidence &evidence, const Evidence::Selection &selection,
                                  double flopsPerS, double bytesLeft)
{
    const auto bandwidth =
        evidence.run.peaks ? (*evidence.run.peaks)[Peak::Bandwidth] : std::nullopt;
    double timeS = 0;
    double ratedS = 0;
    double leastS = 0;
    for (const int layer : bandwidth ? selection.layers : QSet<int>()) {
        const Figures figures = figuresOf(evidence.run, evidence.run.layers()[layer]);
        timeS += figures.timeS.value_or(0);
        ratedS += figures.ratedTimeS;
        leastS +=
            std::max(figures.ratedFlops / flopsPerS, bytesLeft * figures.ratedBytes / *bandwidth);
    }
    return ratedS > 0.8 * timeS ? std::optional(leastS / ratedS) : std::nullopt;
}

// The size that keeps a product of 16-bit numbers off the fast kernels. 0 if it has none.
qint64 misalignedSize(const Layer &layer)
{
    constexpr qint64 smallestPadded = 64;
    constexpr qint64 fewestRows = 16;
    const Workload *workload = layer.workload.get();
    if (!workload || bytesPerElement(workload->dataType) != 2)
        return 0;
    const Geometry &geometry = workload->geometry;
    const bool isDense = geometry.op == Operator::Dense && workload->batch >= fewestRows;
    if (!isDense && geometry.op != Operator::BatchMatmul)
        return 0;
    for (const qint64 size : {geometry.input.last(), geometry.output.last()}) {
        if (size > smallestPadded && size % 8 != 0)
            return size;
    }
    return 0;
}

} // namespace

MaybeFinding findUnusedTensorCores(const Evidence &evidence)
{
    if (!evidence.run.peaks)
        return std::nullopt;
    const DevicePeaks &peaks = *evidence.run.peaks;
    const double plainRate = peaks[Peak::Fp32].value_or(0);
    const double fastRate = peaks[Peak::Bf16].value_or(peaks[Peak::Fp16].value_or(0));
    // Some cards without tensor cores have twice the rate in float16, and no library uses it.
    if (plainRate == 0 || (!peaks[Peak::Tf32] && fastRate < 3 * plainRate))
        return std::nullopt;
    const Evidence::Selection plain = evidence.kernels(isPlainFloat32Product);
    if (plain.timeS == 0)
        return std::nullopt;
    const double ratio = plainRate / fastRate;
    const double roofShare =
        std::max(shareAtRoof(evidence, plain, fastRate, 0.5).value_or(ratio), ratio / 1.5);
    Finding finding = evidence.findingOn(
        plain,
        Tr::tr("Matrix products and convolutions in float32 without tensor cores, such as %1, take "
               "%2. In 16 bits this GPU’s peak is %3 as high.")
            .arg(shortened(shortKernelName(plain.longestName), 50), evidence.describe(plain.timeS),
                 formatFactor(1 / ratio)),
        {"tensor-cores",
         Tr::tr("Use the tensor cores"),
         {},
         {.speedups = {towardsRoof(plain.pick, std::max(roofShare, plain.leastShare()))}}});
    if (peaks[Peak::Tf32])
        finding.remedy =
            evidence.remedy(Tr::tr("Run the forward pass in bfloat16"),
                            R"(with torch.autocast("cuda", dtype=torch.bfloat16): ...)");
    else
        finding.remedy = evidence.remedy(
            evidence.isTraining() ? Tr::tr("Run the forward pass in float16, and scale the loss")
                                  : Tr::tr("Run the model in float16"),
            R"(with torch.autocast("cuda", dtype=torch.float16): ...)");
    return finding;
}

MaybeFinding findMisalignedShapes(const Evidence &evidence)
{
    static const QRegularExpression unaligned(R"((tensorop|wmma).*_align[12]\b)");
    const std::vector<Layer> &layers = evidence.run.layers();
    const auto isMisaligned = [&](int layer) { return misalignedSize(layers[layer]) > 0; };
    const Evidence::Selection slow = evidence.kernels([&](const KernelTotal &kernel) {
        return isProduct(kernel.label)
               && (kernel.label.name.contains(unaligned)
                   || std::ranges::all_of(kernel.layers, isMisaligned));
    });
    if (slow.timeS == 0)
        return std::nullopt;
    QMap<qint64, double> timesS;
    for (const int layer : slow.layers)
        timesS[misalignedSize(layers[layer])] += layers[layer].timeS.value_or(0);
    timesS.remove(0);
    const qint64 size = timesS.isEmpty() ? 0 : timesS.key(std::ranges::max(timesS.values()));
    const auto rate = evidence.run.peaks ? (*evidence.run.peaks)[Peak::Fp16] : std::nullopt;
    // Aligned kernels are at most about four times as fast.
    const double roofShare = std::max(
        {rate ? shareAtRoof(evidence, slow, *rate, 1).value_or(0) : 0, 0.25, slow.leastShare()});
    Finding finding = evidence.findingOn(
        slow,
        Tr::tr("Matrix products with a size that is not a multiple of 8 get slow kernels, such as "
               "%1, and take %2.")
            .arg(shortened(shortKernelName(slow.longestName)), evidence.describe(slow.timeS)),
        {"align-shapes",
         Tr::tr("Pad sizes to a multiple of 8"),
         {},
         {.speedups = {towardsRoof(slow.pick, roofShare)}}});
    finding.remedy = size > 0
                         ? Tr::tr("Pad the size %1 to %2, and mask or ignore what is added.")
                               .arg(formatCount(size), formatCount((size + 7) / 8 * 8))
                         : Tr::tr("Pad the vocabulary, the sequence or the width to a multiple "
                                  "of 8. A trace with shapes shows which.");
    return finding;
}

MaybeFinding findLayoutConversions(const Evidence &evidence)
{
    static const QRegularExpression converts("nchwToNhwc|nhwcToNchw|^batched_transpose",
                                             QRegularExpression::CaseInsensitiveOption);
    const Evidence::Selection conversions = evidence.kernels(
        [](const KernelTotal &kernel) { return kernel.label.name.contains(converts); });
    if (conversions.timeS == 0)
        return std::nullopt;
    Finding finding = evidence.findingOn(
        conversions,
        Tr::tr("Convolutions convert their tensors between NCHW and NHWC %1, which takes %2.")
            .arg(evidence.perStep(Tr::tr("%1 times").arg(formatMeanCount(conversions.calls))),
                 evidence.describe(conversions.timeS)),
        {"channels-last",
         Tr::tr("Keep tensors channels-last"),
         {},
         {.speedups = {{{conversions.pick}, 0, Speedup::Range{0, 0.5}}}}});
    finding.remedy = evidence.remedy(Tr::tr("Convert the model and its input once"),
                                     "model.to(memory_format=torch.channels_last)");
    return finding;
}

} // namespace Layerscope
