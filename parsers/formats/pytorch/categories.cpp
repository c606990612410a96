#include "categories.h"

#include "arguments.h"
#include "collectives.h"

namespace Layerscope::PyTorch {
namespace {

LaunchShape launchShapeOf(const Json &arguments)
{
    const auto sizes = [&](const char *key) {
        return shapeText(arguments[key].integers().value_or(Shape()));
    };
    LaunchShape shape{arguments["grid"].isArray() ? sizes("grid") : QString(),
                      arguments["block"].isArray() ? sizes("block") : QString()};
    if (const auto blocks = arguments["blocks per SM"].number(); blocks > 0 && blocks < 1e12)
        shape.blocksPerSm = blocks;
    // It reads 0 wherever the profiler could not estimate it.
    if (const auto percent = arguments["est. achieved occupancy %"].number();
        percent > 0 && percent <= 100)
        shape.occupancy = *percent / 100;
    return shape;
}

// From the range that a back end opens for it, which has its tensors.
CollectiveShape collectiveOfRange(const Trace::Signature &range)
{
    CollectiveShape shape{.name = collectiveName(range.name),
                          .isOnHost = range.name.startsWith(u"gloo:")};
    // Only in these is a rank's input the whole message.
    const Tensor tensor = Arguments(range.arguments).tensor(0);
    if (const auto width = bytesPerElement(tensor.dataType);
        width && tensor.elements() > 0 && hasOneSize(shape.name))
        shape.bytes = *width * double(*tensor.elements());
    return shape;
}

// ROCm's launches name their kernel.
EventLabel labelOfLaunch(const Trace::Signature &call)
{
    EventLabel label = labelOfApiCall(call.name);
    if (label.startsKernels && call.arguments.contains("\"kernel\""))
        label.kernel = JsonParser().parse(call.arguments).value_or(Json())["kernel"].string();
    return label;
}

CollectiveShape collectiveOfKernel(const Json &arguments)
{
    static const QHash<QString, double> widths = {
        {"Float", 4}, {"Double", 8}, {"Half", 2},          {"BFloat16", 2},
        {"Long", 8},  {"Int", 4},    {"Short", 2},         {"Char", 1},
        {"Byte", 1},  {"Bool", 1},   {"Float8_e4m3fn", 1}, {"Float8_e5m2", 1}};
    CollectiveShape shape{
        collectiveName(arguments["Collective name"].string()),
        (arguments["Process Group Name"].string() + ' ' + arguments["Process Group Ranks"].string())
            .trimmed()};
    if (const auto size = arguments["Group size"].integer(); size > 0)
        shape.groupSize = size;
    if (isPointToPoint(shape.name))
        shape.peer = arguments[shape.name == u"send" ? "Dst Rank" : "Src Rank"].integer();
    const auto elements =
        std::max(arguments["In msg nelems"].integer(), arguments["Out msg nelems"].integer());
    if (const double width = widths.value(arguments["dtype"].string()); width > 0 && elements >= 0)
        shape.bytes = width * double(*elements);
    return shape;
}

} // namespace

Category categoryOf(const Trace::Signature &signature)
{
    const QString category = signature.category.toLower();
    if (signature.process == u"CUDA functions")
        return Category::OldGpuRange;
    if (signature.process == u"CPU functions")
        return Category::OldHostRange;
    if (category == u"cpu_op" || category == u"operator")
        return Category::Function;
    if (category == u"user_annotation")
        return Category::Annotation;
    if (category == u"python_function")
        return signature.name.startsWith(u"nn.Module: ") ? Category::Module : Category::Python;
    if (category.endsWith(u"runtime") || category.endsWith(u"_driver"))
        return Category::ApiCall;
    if (category == u"kernel")
        return Category::Kernel;
    if (category == u"cuda_sync")
        return Category::Wait;
    // This leaves out ranges mirrored on the GPU, which would count time twice.
    return category.endsWith(u"memcpy") || category.endsWith(u"memset") ? Category::Copy
                                                                        : Category::Ignored;
}

QByteArrayList labelArgumentKeys()
{
    return Arguments::keys()
           + QByteArrayList{// Of GPU work.
                            "grid", "block", "blocks per SM", "est. achieved occupancy %", "bytes",
                            "registers per thread", "shared memory", "warps per SM", "graph id",
                            "graph node id", "module_fqn",
                            // Of a launch.
                            "kernel",
                            // Of collectives.
                            "Collective name", "In msg nelems", "Out msg nelems", "Group size",
                            "Src Rank", "Dst Rank", "dtype", "Process Group Name",
                            "Process Group Ranks"};
}

EventLabel labelOnHost(const Trace::Signature &signature, Category category, TorchRange functions)
{
    const QString &name = signature.name;
    if (category == Category::Python)
        return {name, EventKind::Python};
    if (category == Category::ApiCall)
        return labelOfLaunch(signature);
    if (category == Category::Module)
        return {.name = name, .nesting = Nesting::Module, .pathName = name.section(": ", 1)};
    EventLabel label = labelOfTorchRange(
        name, category == Category::Annotation ? TorchRange::Annotation : functions);
    if (name.startsWith(u"gloo:") || name.startsWith(u"nccl:"))
        label.collective = collectiveOfRange(signature);
    return label;
}

EventLabel labelOnGpu(const QString &name, Category category, const Json &arguments)
{
    EventLabel label = category == Category::Copy ? labelOfCopy(name) : labelOfKernel(name);
    label.shape = launchShapeOf(arguments);
    if (const auto bytes = arguments["bytes"].integer(); bytes >= 0)
        label.bytes = bytes;
    label.graph = arguments["graph id"].integer().value_or(0);
    label.module = arguments["module_fqn"].string();
    label.graphNode = arguments["graph node id"].integer().value_or(0);
    if (arguments["Collective name"].isString() && category == Category::Kernel)
        label.collective = collectiveOfKernel(arguments);
    return label;
}

} // namespace Layerscope::PyTorch
