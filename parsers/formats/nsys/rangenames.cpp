#include "rangenames.h"

#include "operators.h"
#include "torchnames.h"

#include <QRegularExpression>

#include <charconv>

namespace Layerscope::Nsys {
namespace {

QString dataTypeOfKernel(const QString &kernel)
{
    static const QList<std::pair<QRegularExpression, QString>> types = {
        // The first letter after "nvjet" and its architecture is the type of the operands.
        {QRegularExpression(R"(e4m3|e5m2|nvjet_(sm\d+_)?q)"), "float8"},
        {QRegularExpression(R"(bf16|nvjet_(sm\d+_)?t)"), "bfloat16"},
        {QRegularExpression(R"(f16|fp16|_h\d*gemm|nvjet_(sm\d+_)?h)"), "float16"},
        {QRegularExpression("sgemm|tf32|f32f32|s1688gemm"), "float32"}};
    const auto found =
        std::ranges::find_if(types, [&](const auto &type) { return kernel.contains(type.first); });
    return found == types.end() ? QString() : found->second;
}

} // namespace

quint32 stripCallNumbers(QByteArrayView text, std::string &plain)
{
    quint32 sequence = 0;
    plain.clear();
    for (std::string_view rest(text.data(), text.size()); !rest.empty();) {
        const std::string_view part = rest.substr(0, rest.find(',', 1));
        if (part.starts_with(", input_op_ids = "))
            break;
        if (part.starts_with(", seq = ") || part.starts_with(", seq=")) {
            const std::string_view number = part.substr(part.find_last_of("= ") + 1);
            if (std::from_chars(number.begin(), number.end(), sequence).ec == std::errc())
                ++sequence;
        } else if (part.starts_with(", sizes = ")) {
            plain += rest.substr(0, rest.find(", input_op_ids = "));
            break;
        } else if (!part.starts_with(", op_id = ") && !part.starts_with(", stashed seq = ")) {
            plain += part;
        }
        rest.remove_prefix(part.size());
    }
    return sequence;
}

RangeName::RangeName(const QString &text, const QString &domain)
{
    static const QRegularExpression tensor(R"(\[([\d, ]*)\])");
    static const QRegularExpression function(R"(^(?!FSDP)[\w.]+::[\w.:]+$|^\w+Backward\d+$)");
    const QString name = text.section(", sizes = ", 0, 0);
    for (const auto &match : tensor.globalMatch(text.sliced(name.size())))
        sizes += parseShape(match.captured(1).remove(u' ')).value_or(Shape());
    if (name.startsWith(u"ExecutionContext::")) {
        label = {name};
        if (name.contains(u"::execute") || name.contains(u"::enqueue"))
            label.step =
                name.contains(u"::execute") ? StepMarking::BlockingCall : StepMarking::Step;
    } else if (domain == u"TensorRT") {
        label = labelOfOperator(name);
        isOfEngine = true;
    } else {
        label = labelOfTorchRange(name, name.contains(function) ? TorchRange::Function
                                                                : TorchRange::Annotation);
    }
}

std::optional<Workload> RangeName::workload(const QString &kernel) const
{
    const QString &name = label.name;
    const qsizetype first = name == u"aten::addmm" || name == u"aten::baddbmm" ? 1 : 0;
    const Shape left = sizes.value(first);
    Shape right = sizes.value(first + 1);
    if (name == u"aten::linear")
        std::ranges::reverse(right);
    else if (first == 0 && name != u"aten::mm" && name != u"aten::bmm" && name != u"aten::matmul")
        return std::nullopt;
    return typed(Workloads::matrixProduct(left, right), dataTypeOfKernel(kernel));
}

} // namespace Layerscope::Nsys
