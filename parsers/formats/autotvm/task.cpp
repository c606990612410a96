#include "task.h"

#include "workloadtext.h"

#include <QRegularExpression>

namespace Layerscope::AutoTvm {
namespace {

// ["TENSOR", [sizes], type] among arguments, but [sizes..., type] in a 0.1 workload.
std::optional<Tensor> readTensor(Json json)
{
    if (json[0].utf8() == "TENSOR") {
        const auto shape = json[1].integers();
        return shape ? std::optional(Tensor{{}, shape, json[2].string()}) : std::nullopt;
    }
    if (json.size() < 2 || !json[json.size() - 1].isString())
        return std::nullopt;
    QList<Json> items = json.elements();
    Tensor tensor{{}, Shape(), items.takeLast().string()};
    tensor.shape->reserve(items.size());
    for (const Json &item : std::as_const(items))
        *tensor.shape += item.integer().value_or(unknownSize);
    return tensor;
}

bool isDataType(Json json)
{
    return std::ranges::any_of(
        std::array{"float", "bfloat", "int", "uint"},
        [text = json.utf8()](const char *start) { return text.starts_with(start); });
}

qint64 times(qint64 a, qint64 b)
{
    return elementCount({a, b}).value_or(unknownSize);
}

// The data as N, C, spatial sizes, and the kernel as out channels, in channels per group, sizes.
struct Operands
{
    Shape data;
    Shape kernel;
};

std::optional<Operands> unblocked(const Shape &d, const Shape &k, const QString &name)
{
    if (k.size() != 6)
        return std::nullopt;
    const bool outerIsLast = d.size() == 5 && !name.contains("cuda");
    const Shape kernel = {times(k[0], k[outerIsLast ? 5 : 4]), times(k[1], k[outerIsLast ? 4 : 5]),
                          k[2], k[3]};
    if (d.size() == 5)
        return Operands{{d[0], times(d[1], d[4]), d[2], d[3]}, kernel};
    return Operands{{times(d[0], d[4]), times(d[1], d[5]), d[2], d[3]}, kernel};
}

// `name` is in lower case, and includes any layout argument.
std::optional<Operands> channelsFirst(const Shape &d, const Shape &k, const QString &name,
                                      qsizetype axes)
{
    static const QRegularExpression channelsLast("nwc|nhwc|ndhwc");
    if (axes == 2 && (d.size() == 5 || d.size() == 6))
        return unblocked(d, k, name);
    if (d.size() != axes + 2 || k.size() != axes + 2)
        return std::nullopt;

    Operands operands{d, k};
    const Shape sizes = k.first(axes);
    const Shape inThenOut = Shape{k[axes + 1], k[axes]} + sizes;
    const Shape outThenIn = k.last(2) + sizes;
    // These kernels start with the input channels, where others have the output channels.
    const bool startsWithInput = name.contains("depthwise") || name.contains("transpose");
    if (name.contains(channelsLast)) {
        const bool isOutThenIn = startsWithInput || name.contains("im2col");
        operands = {Shape{d[0], d.last()} + d.sliced(1, axes), isOutThenIn ? outThenIn : inThenOut};
    } else if (axes == 2 && name.contains("hwcn")) {
        operands = {{d[3], d[2], d[0], d[1]}, inThenOut};
    } else if (axes == 2 && name.contains("hwnc")) {
        operands = {{d[2], d[3], d[0], d[1]}, outThenIn};
    }
    if (name.contains("depthwise"))
        operands.kernel =
            Shape{times(operands.kernel[0], operands.kernel[1]), 1} + operands.kernel.sliced(2);
    return operands;
}

std::optional<Window> readWindow(const Shape &kernel, Json stride, Json padding, Json dilation)
{
    const auto strides = stride.integers();
    const auto paddings = padding.integers();
    if (!strides || !(paddings || padding.utf8() == "VALID" || padding.utf8() == "SAME"))
        return std::nullopt;
    Window window = Window::expanded(kernel, *strides, paddings.value_or(Shape()),
                                     dilation.integers().value_or(Shape()));
    if (padding.utf8() == "SAME" && window.isComplete()) {
        // Unlike TensorFlow, TVM ignores the stride and puts the odd unit first.
        for (qsizetype axis = 0; axis < kernel.size(); ++axis) {
            const qint64 total = window.dilation[axis] * (kernel[axis] - 1);
            window.padding[axis] = total - total / 2;
            window.padding[axis + kernel.size()] = total / 2;
        }
    }
    return window;
}

std::optional<Workload> convolution(const Task &task, const Shape &data, const Shape &kernel,
                                    qsizetype axes)
{
    const QList<Json> &arguments = task.arguments;
    QString name = task.name.toLower();
    const bool isTransposed = name.contains("transpose");
    // Old records have no dilation, so a layout or a data type stands in its place.
    const Json dilation = isTransposed ? Json() : arguments.value(4);
    std::optional<qint64> statedGroups;
    Shape outputPadding;
    for (const Json &extra : arguments.mid(dilation.integers() ? 5 : 4)) {
        if (extra.isArray())
            outputPadding = extra.integers().value_or(Shape());
        else if (extra.integer() > 0)
            statedGroups = extra.integer();
        else if (!isDataType(extra))
            name += ' ' + extra.string().toLower();
    }

    const auto operands = channelsFirst(data, kernel, name, axes);
    if (!operands || !isKnown(operands->data + operands->kernel) || operands->kernel[1] == 0)
        return std::nullopt;
    const auto &[input, weights] = *operands;
    const auto window =
        readWindow(weights.sliced(2), arguments.value(2), arguments.value(3), dilation);
    if (!window)
        return std::nullopt;

    if (isTransposed) {
        const qint64 groups = statedGroups.value_or(1);
        const bool isBlocked = data.size() > axes + 2; // Blocked kernels start with the output.
        if (weights[isBlocked ? 1 : 0] != input[1])
            return std::nullopt;
        return Workloads::transposedConvolution(input, times(weights[isBlocked ? 0 : 1], groups),
                                                *window, groups, outputPadding);
    }
    const qint64 groups = input[1] / weights[1];
    if (input[1] % weights[1] != 0 || statedGroups.value_or(groups) != groups)
        return std::nullopt;
    return Workloads::convolution(input, weights[0], *window, groups);
}

std::optional<Workload> dense(const Shape &d, const Shape &w)
{
    if (d.size() == 4 && w.size() == 4) // Blocked for VTA.
        return dense({times(d[0], d[2]), times(d[1], d[3])},
                     {times(w[0], w[2]), times(w[1], w[3])});
    if (d.size() != 2 || (w.size() != 2 && w.size() != 3))
        return std::nullopt;
    return Workloads::matrixProduct(d, {w[1], times(w[0], w.value(2, 1))});
}

// Both kinds of product have their transposition flags fifth and sixth.
std::optional<Workload> product(const Task &task, Shape left, Shape right, qsizetype rank)
{
    if (left.size() != rank || right.size() != rank)
        return std::nullopt;
    if (task.arguments.value(4).integer().value_or(0) != 0)
        left.swapItemsAt(rank - 2, rank - 1);
    if (task.arguments.value(5).integer().value_or(rank == 3 ? 1 : 0) != 0)
        right.swapItemsAt(rank - 2, rank - 1);
    return Workloads::matrixProduct(left, right);
}

std::optional<Workload> reduce(const Task &task, const Shape &data, const Shape &weights)
{
    // The weights of these are already rearranged, or are not the second argument.
    static const QRegularExpression irreducible(
        "without_(weight_)?transform|transposed_b|deformable|bitserial|correlation|conv3x3_sp|"
        "sparse");
    static const QRegularExpression convolutionName("conv([123])d");

    const QString name = task.name.toLower();
    if (name.contains(irreducible) || !isKnown(data + weights))
        return std::nullopt;
    if (const auto match = convolutionName.match(name); match.hasMatch())
        return convolution(task, data, weights, match.captured(1).toInt());
    if (name.contains("batch_matmul"))
        return product(task, data, weights, 3);
    if (name.startsWith("matmul"))
        return product(task, data, weights, 2);
    return name.contains("dense") ? dense(data, weights) : std::nullopt;
}

} // namespace

Task Task::fromInput(Json input)
{
    // The arguments of version 0.1 are in no fixed order, but its workload is regular.
    QList<Json> workload = input[4].elements();
    if (workload.isEmpty() || !workload.first().isString())
        return {input[1].string(), input[2].elements()};
    const QString name = workload.takeFirst().string();
    return {name, workload};
}

QList<Tensor> Task::tensors() const
{
    QList<Tensor> tensors;
    for (const Json &argument : arguments) {
        if (const auto tensor = readTensor(argument))
            tensors += *tensor;
    }
    return tensors;
}

Workload Task::workload() const
{
    const auto data = readTensor(arguments.value(0));
    const auto weights = readTensor(arguments.value(1));
    auto workload = data && weights ? reduce(*this, *data->shape, *weights->shape) : std::nullopt;
    if (workload) {
        const auto outputType = std::ranges::find_if(arguments, isDataType);
        setDataTypes(*workload, data->dataType,
                     outputType == arguments.end() ? QString() : outputType->string());
        return *workload;
    }
    QStringList parts = {name};
    for (const Json &argument : arguments)
        parts += argument.text().remove(u'"').remove("TENSOR,");
    return Workloads::opaque(parts.join(u' '));
}

} // namespace Layerscope::AutoTvm
