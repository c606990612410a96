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

} // namespace Layerscope
