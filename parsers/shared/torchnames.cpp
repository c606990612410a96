#include "torchnames.h"

#include <QRegularExpression>

namespace Layerscope {

bool namesBackwardWork(const QString &name)
{
    static const QRegularExpression pattern(
        R"(Backward\d*$|^(autograd::engine|torch::autograd)::|^\w+::\w+_backward|^[a-z0-9_]+_backward$)");
    static const QRegularExpression generated("^(triton|cpp_fused|graph_\\d+_cpp_fused)_");
    return name.contains(pattern) && !name.contains(generated);
}

bool namesCollective(const QString &name)
{
    static const QRegularExpression pattern(
        R"(^(record_param_comms|_?c10d(_functional\w*)?::|[nr]ccl|gloo:))"
        R"(|^\w+::(?!.*(matmul|gemm))\w*(all_?reduce|all_?gather|reduce_scatter|all_?to_?all))");
    return name.contains(pattern);
}

EventLabel labelOfTorchRange(const QString &name, TorchRange range)
{
    static const QRegularExpression backwardNode(R"(Backward\d*$|^torch::autograd::)");
    static const QRegularExpression compiled("^(CompiledFunction|Torch-Compiled Region|## Call "
                                             "Compiled|TorchDynamo|Pregraph|AOTDispatcher)");
    if (name.startsWith(u"ProfilerStep#"))
        return labelOfStep(name);
    EventLabel label = labelOfRange(name);
    if (label.nesting == Nesting::None)
        return label;
    const bool isEngine = name.startsWith(u"autograd::engine::");
    if (name.contains(compiled)) {
        label.nesting = Nesting::CompiledRegion;
    } else if (isEngine || (range != TorchRange::Annotation && !name.contains(u'#'))) {
        // Until 2022 annotations had the operators' category, and most of them a "#".
        const bool isOperator = range == TorchRange::Operator || name.contains(u"::")
                                || name.startsWith(u"triton_") || name == u"record_param_comms";
        if (isOperator && !isEngine && !name.contains(backwardNode)) {
            label = labelOfOperator(name);
        } else {
            label.nesting = Nesting::Function;
            label.kind = label.kind == EventKind::Range ? EventKind::Operator : label.kind;
            label.pathName = isEngine ? name.section(": ", 1) : name;
        }
    }
    label.isBackward = label.nesting == Nesting::Range ? label.isBackward : namesBackwardWork(name);
    label.isCollective = namesCollective(name);
    return label;
}

} // namespace Layerscope
