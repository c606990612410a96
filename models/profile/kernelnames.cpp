#include "kernelnames.h"

#include <QRegularExpression>
#include <cxxabi.h>

namespace Layerscope {
namespace {

QRegularExpression anyCase(const char *pattern)
{
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

QString demangled(const QString &name)
{
    // The demangler's time and stack grow steeply with a hostile name.
    constexpr qsizetype longest = 1000;
    if (!name.startsWith(u"_Z") || name.size() > longest)
        return name;
    const std::unique_ptr<char, decltype(&std::free)> text(
        abi::__cxa_demangle(name.toUtf8().constData(), nullptr, nullptr, nullptr), &std::free);
    return text ? QString::fromUtf8(text.get()) : name;
}

// The first name among a template's arguments that says what is computed.
QString tellingArgument(const QString &arguments)
{
    static const QRegularExpression word(R"(\b[A-Za-z_]\w{4,}\b(?!::))");
    static const QRegularExpression plumbing(
        "^(gpu_kernel|[AB]?(Unary|Binary)Functor$|ReduceOp$|func_wrapper|TensorIterator|.*Metadata$"
        "|Array$|array$"
        "|.*OpListAlphaFunctor$|BinaryOp.*Functor$|.*Offset|float|double|short|unsigned|false$|"
        "const$|lambda$"
        "|operator$|BFloat16$|OpaqueType$|index_kernel_impl$|gpu_index_kernel$|enable_)");
    for (const QRegularExpressionMatch &match : word.globalMatch(arguments)) {
        if (!match.captured().contains(plumbing))
            return match.captured();
    }
    return {};
}

} // namespace

KernelCategory categoryOfKernel(const QString &name)
{
    using enum KernelCategory;
    // The first that matches counts: a convolution's name may hold "gemm", and Inductor names a
    // kernel after every operator that it touches.
    static const std::array rules = {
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
        // Routers of experts name the softmax or norm that they apply to their scores.
        std::pair(Indexing, anyCase("routing|topk|moe_align")),
        std::pair(Normalization, anyCase("(?<!ab)norm(?!al_)|bn_(fw|bw)|softmax|rowwisemoments")),
        std::pair(Indexing, anyCase("index|gather|scatter|embedding|sort|catarray|scan")),
        std::pair(Elementwise, anyCase("elementwise|pointwise|act_and_mul|rotary|dropout|quant")),
        std::pair(Reduction, anyCase("reduce|pool|loss")),
    };
    if (namesCommunication(name))
        return Communication;
    const auto found =
        std::ranges::find_if(rules, [&](const auto &rule) { return name.contains(rule.second); });
    return found == rules.end() ? Other : found->first;
}

KernelCategory categoryOfKernel(KernelCategory byName, const QString &launchedBy)
{
    using enum KernelCategory;
    if (launchedBy.isEmpty() || (byName != Matmul && byName != Other))
        return byName;
    static const QRegularExpression product(R"(::_?(\w*mm|linear|matmul|einsum|addmv|mv)$)");
    const KernelCategory byOperator =
        launchedBy.contains(product) ? Matmul : categoryOfKernel(launchedBy);
    // Convolutions and attention are computed by matrix products.
    if (byOperator == Convolution
        || (byOperator == Attention && !launchedBy.contains(u"multi_head")))
        return byOperator;
    return byName == Other && byOperator != Copy ? byOperator : byName;
}

bool namesCommunication(const QString &kernel)
{
    static const auto pattern = anyCase("nccl|rccl|msccl|cross_device_reduce|all_?reduce");
    return kernel.contains(pattern);
}

QString categoryKey(KernelCategory category)
{
    static const QStringList keys = {"matmul",        "convolution", "attention", "normalization",
                                     "reduction",     "elementwise", "indexing",  "optimizer",
                                     "communication", "copy",        "other"};
    return keys[qsizetype(category)];
}

QString shortKernelName(const QString &name)
{
    static const QRegularExpression returnType(R"(^(void|std::enable_if<.*?>::type) )");
    static const QRegularExpression function(R"(^(?:(\w+)::)*(\w+)(?=[<(]|$))");
    static const QRegularExpression generic(
        "elementwise_kernel|^(reduce_kernel|multi_tensor_apply_kernel|[Kk]ernel2?|device_kernel)$");
    QString text = demangled(name).remove("(anonymous namespace)::").remove(returnType);
    const QRegularExpressionMatch match = function.match(text);
    if (!match.hasMatch())
        return text;
    const QString own = match.captured(2);
    if (own == u"kernel" && !match.captured(1).isEmpty())
        return match.captured(1) + "::" + own;
    const QString argument =
        own.contains(generic) ? tellingArgument(text.sliced(match.capturedEnd())) : QString();
    return argument.isEmpty() ? own : own + '<' + argument + '>';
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
