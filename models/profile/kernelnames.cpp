#include "kernelnames.h"

#include <QRegularExpression>

namespace Layerscope {
namespace {

QRegularExpression anyCase(const char *pattern)
{
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

} // namespace

KernelCategory categoryOfKernel(const QString &name)
{
    using enum KernelCategory;
    // The first that matches counts: a convolution's name may hold "gemm", and Inductor names a
    // kernel after every operator that it touches.
    static const std::array rules = {
        std::pair(Communication, anyCase("nccl|rccl|msccl|cross_device_reduce|all_?reduce")),
        std::pair(Copy, anyCase("^mem(cpy|set)")),
        std::pair(Elementwise, anyCase("^triton_(poi|for)_")),
        std::pair(Normalization, anyCase("^triton_(red|per)_.*(norm|softmax|rsqrt)")),
        std::pair(Reduction, anyCase("^triton_(red|per)_")),
        std::pair(
            Attention,
            anyCase("flash_?(fwd|bwd|att)|flash::|fmha|attention|attn|sdpa|flashinfer::batch")),
        std::pair(Copy, anyCase("nchwtonhwc|nhwctonchw|tensortransform|batched_transpose")),
        std::pair(
            Convolution,
            anyCase("conv(?!er)|fprop|dgrad|wgrad|winograd|[sh]\\d*cudnn|igemm_(fwd|bwd|wrw)")),
        std::pair(Matmul, anyCase("gemm|gemv|matmul|cijk_|nvjet|cutlass|^bmm_|splitk|marlin"
                                  "|fused_moe|^triton_tem_|dot_kernel")),
        std::pair(Optimizer, anyCase("multi_tensor_apply|adam|sgd")),
        std::pair(Normalization, anyCase("(?<!ab)norm(?!al_)|bn_(fw|bw)|softmax|rowwisemoments")),
        std::pair(Indexing, anyCase("index|gather|scatter|embedding|sort|topk|catarray|scan")),
        std::pair(Elementwise, anyCase("elementwise|pointwise|act_and_mul|rotary|dropout|quant")),
        std::pair(Reduction, anyCase("reduce|pool|loss")),
    };
    const auto found =
        std::ranges::find_if(rules, [&](const auto &rule) { return name.contains(rule.second); });
    return found == rules.end() ? Other : found->first;
}

bool mayMultiplyMatrices(KernelCategory category)
{
    using enum KernelCategory;
    return category == Matmul || category == Convolution || category == Attention
           || category == Other;
}

Arithmetic arithmeticOfKernel(const QString &name)
{
    // NVIDIA's libraries give the accumulator's type and the instruction's shape, as in "s16816",
    // or the types of the operands and then the accumulator's.
    static const QRegularExpression narrow("h(884|1688|16816)|f16f16_f16f16_f16");
    static const QRegularExpression wide(
        "s(884|1688|16816|161616)|tf32|f16f32_f32|^Cijk_.*(_MX_|XF32)");
    static const QRegularExpression plain(
        "sgemm|scudnn|simt|ffma|gemv|gemmSN|gemmk1|conv_?depthwise|f32f32_f32f32_f32|^Cijk_");
    if (name.contains(narrow))
        return Arithmetic::NarrowSums;
    if (name.contains(wide))
        return Arithmetic::WideSums;
    return name.contains(plain) ? Arithmetic::Plain : Arithmetic::Unknown;
}

} // namespace Layerscope
