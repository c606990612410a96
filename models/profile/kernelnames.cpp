#include "kernelnames.h"

#include "kernelrules.h"

#include <QRegularExpression>
#include <cxxabi.h>

namespace Layerscope {
namespace {

const QStringList &categoryKeys()
{
    static const QStringList keys = {"matmul",        "convolution", "attention", "normalization",
                                     "reduction",     "elementwise", "indexing",  "optimizer",
                                     "communication", "copy",        "other"};
    return keys;
}

QString withoutReturnType(const QString &name)
{
    static const QRegularExpression returnType(R"(^(void|std::enable_if<.*?>::type) )");
    return demangled(name).remove("(anonymous namespace)::").remove(returnType);
}

// Empty if it fails.
QString demangledByRuntime(const QString &name)
{
    // The demangler's time and stack grow steeply with a hostile name.
    constexpr qsizetype longest = 1000;
    const std::unique_ptr<char, decltype(&std::free)> text(
        name.size() > longest
            ? nullptr
            : abi::__cxa_demangle(name.toUtf8().constData(), nullptr, nullptr, nullptr),
        &std::free);
    return QString::fromUtf8(text.get());
}

// Without its arguments, which may use newer parts of the mangling than the runtime knows. The name
// of its first type stays, since that is all that tells CUTLASS's kernels apart.
QString mangledFunctionOf(const QString &name)
{
    const auto endOfNames = [&](qsizetype end) {
        static const QRegularExpression length(R"(\G\d{1,3})");
        for (auto match = length.match(name, end); match.hasMatch();
             match = length.match(name, end))
            end = std::min(match.capturedEnd() + match.captured().toInt(), name.size());
        return end;
    };
    if (!name.startsWith(u"_ZN"))
        return name.first(endOfNames(2));
    const qsizetype end = endOfNames(3);
    const QString opensType = "INS_";
    return name.sliced(end).startsWith(opensType)
               ? name.first(endOfNames(end + opensType.size())) + "EEE"
               : name.first(end) + 'E';
}

// Generators write every choice into a name, and most are the same for all of a model's kernels.
QString withoutUsualChoices(QString name)
{
    static const QList<std::pair<QRegularExpression, QString>> cuts = {
        {QRegularExpression(R"(^(Cijk_A\w{3}_B\w{3}_[A-Z0-9]+)_.*?(MT\d+x\d+x\d+).*)"), R"(\1_\2)"},
        {QRegularExpression(R"(^(?:[Kk]ernel2?|device_kernel)<(cutlass\w+)>$)"), R"(\1)"},
        {QRegularExpression(R"(^cutlass(?:3x)?_(?:sm)?(?:\d+_)?(?:wmma_)?tensorop_)"), "cutlass_"},
        {QRegularExpression(R"(_tilesize(\d+x\d+x\d+).*)"), R"(_\1)"},
        {QRegularExpression("^triton_(?:poi|red|per|tem|for)_fused_+(?=[a-z])"), "triton_"}};
    for (const auto &[pattern, replacement] : cuts)
        name.replace(pattern, replacement);
    return name;
}

// Captures the innermost namespace and the function.
QRegularExpressionMatch matchFunction(const QString &signature)
{
    static const QRegularExpression function(R"(^(?:(\w+)::)*(\w+)(?=[<(]|$))");
    return function.match(signature);
}

// The first name among a template's arguments that says what is computed.
QString functorName(const QString &arguments)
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

QString demangled(const QString &name)
{
    if (!name.startsWith(u"_Z"))
        return name;
    // Older runtimes do not know the 16-bit types, so those stand in as types that no kernel has.
    if (QString text =
            demangledByRuntime(QString(name).replace("DF16b", "Dd").replace("DF16_", "Df"));
        !text.isEmpty())
        return text.replace("decimal64", "__bf16").replace("decimal32", "_Float16");
    const QString function = demangledByRuntime(mangledFunctionOf(name));
    return function.isEmpty() ? name : function;
}

KernelCategory categoryOfKernel(const QString &name)
{
    // A trace has few names, and asks about each many times.
    constexpr qsizetype mostRemembered = 10'000;
    thread_local QHash<QString, KernelCategory> known;
    if (const auto found = known.constFind(name); found != known.cend())
        return *found;
    if (known.size() >= mostRemembered)
        known.clear();
    return *known.insert(name, KernelRules::installed().categoryOf(name));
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

QString categoryKey(KernelCategory category)
{
    return categoryKeys()[qsizetype(category)];
}

std::optional<KernelCategory> categoryFromKey(const QString &key)
{
    const qsizetype index = categoryKeys().indexOf(key);
    return index < 0 ? std::nullopt : std::optional(KernelCategory(index));
}

QString kernelFunctionName(const QString &name)
{
    const QString signature = withoutReturnType(name);
    const QRegularExpressionMatch match = matchFunction(signature);
    return match.hasMatch() ? match.captured(2) : signature;
}

QString shortKernelName(const QString &name)
{
    static const QRegularExpression generic("elementwise_kernel|^(reduce_kernel|multi_tensor_apply_"
                                            "kernel|[Kk]ernel2?|device_kernel|kentry)$");
    QString text = withoutReturnType(name);
    const QRegularExpressionMatch match = matchFunction(text);
    if (!match.hasMatch())
        return text;
    const QString own = match.captured(2);
    if (own == u"kernel" && !match.captured(1).isEmpty())
        return match.captured(1) + "::" + own;
    const QString argument =
        own.contains(generic) ? functorName(text.sliced(match.capturedEnd())) : QString();
    return withoutUsualChoices(argument.isEmpty() ? own : own + '<' + argument + '>');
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
        "sgemm|scudnn|simt|ffma|gemv|gemmSN|gemmk1|conv_?depthwise|f32f32_f32f32_f32|^Cijk_"
        "|[dw]grad\\w*_engine");
    if (name.contains(narrow))
        return Arithmetic::Fp16Accumulate;
    if (name.contains(wide))
        return Arithmetic::Fp32Accumulate;
    return name.contains(plain) ? Arithmetic::Plain : Arithmetic::Unknown;
}

} // namespace Layerscope
