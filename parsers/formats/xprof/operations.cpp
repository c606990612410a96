#include "operations.h"

#include "collectives.h"
#include "text.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope::XProf {
namespace {

// At slashes outside parentheses.
QStringList partsOf(const QString &scope)
{
    QStringList parts(1);
    int depth = 0;
    for (const QChar c : scope) {
        depth += int(c == u'(') - int(c == u')');
        if (c == u'/' && depth <= 0)
            parts.emplace_back();
        else
            parts.last() += c;
    }
    return parts;
}

// "jit(train)/transpose(jvp(dense1))/dot_general"
void applyJaxScope(Layer &layer, QString scope)
{
    static const QRegularExpression wrappers(
        R"(\b(?:p?jit|jvp|transpose|vmap|xla_pmap|pmap)\(|\)+$)");
    static const QRegularExpression parameters(R"(\[.*|:\w*$|;.*)");
    QStringList parts = partsOf(scope.remove(parameters));
    if (scope.contains(u"transpose("))
        layer.phase = Phase::Backward;
    else if (scope.contains(u"jvp("))
        layer.phase = Phase::Forward;
    if (parts.size() > 1)
        layer.type = parts.takeLast();
    parts.removeAll("jit(main)");
    for (QString &part : parts) {
        if (part.indexOf(wrappers) == 0)
            part.remove(wrappers);
    }
    parts.removeAll(QString());
    if (!parts.isEmpty())
        layer.module = parts.join(u'/');
}

Layer instructionLayer(const Signature &signature, const QString &name, const Space &space)
{
    static const QRegularExpression number(R"(\.\d+|\.clone)");
    const Stats &stats = signature.stats;
    const Instruction known = space.instructions.value(
        {QString::number(quint32(stats["program_id"].toULongLong())), name});
    Layer layer{.name = name,
                .type = QString(name).remove(number),
                .module = stats["hlo_module"].section("jit_", -1)};
    for (const QString &scope : {known.scope, stats["name"], stats["tf_op"]}) {
        if (scope.contains(u'/')) {
            applyJaxScope(layer, scope);
            layer.details += Detail{Tr::tr("XLA"), Tr::tr("Scope"), scope};
            break;
        }
    }
    const QString kind = stats.value("hlo_category", known.opcode);
    if (!kind.isEmpty())
        layer.details += Detail{Tr::tr("XLA"), Tr::tr("Instruction"), kind};
    if (signature.name.startsWith(u'%'))
        layer.sourceText = excerpt(signature.name.toUtf8());
    static const QRegularExpression collective(
        "^(all-(reduce|gather|to-all)|reduce-scatter|collective-)");
    if (name.contains(collective) || kind.contains(collective))
        layer.role = Role::Collective;
    else if (name.startsWith(u"copy") || kind == u"data formatting")
        layer.role = Role::Conversion;
    // A peak is stated only for bfloat16.
    if (stats.contains("flops") || stats.contains("bytes_accessed"))
        layer.measured = std::make_shared<const MeasuredCost>(MeasuredCost{
            parseNumber(stats["flops"]), parseNumber(stats["bytes_accessed"]), "bfloat16"});
    return layer;
}

// "gradient_tape/model/conv2d/Conv2D:Conv2DBackpropFilter"
std::optional<Layer> tensorFlowLayer(const QString &text)
{
    static const QRegularExpression pattern(R"(^([^:#\s$]+):([A-Z_]\w*)(#|$))");
    static const QRegularExpression gradients(R"((^|/)(gradient_tape|gradients(_\d+)?)/)");
    const auto match = pattern.match(text);
    if (!match.hasMatch())
        return std::nullopt;
    Layer layer{.name = match.captured(1), .type = match.captured(2)};
    layer.module = QString(layer.name).replace(gradients, "\\1").section(u'/', 0, -2);
    layer.phase = layer.name.contains(gradients) ? Phase::Backward : Phase::Whole;
    if (layer.type.endsWith(u"Recv") || layer.type.endsWith(u"Send")
        || layer.name.endsWith(u"LayoutOptimizer"))
        layer.role = Role::Conversion;
    else if (layer.type.startsWith(u"Nccl") || layer.type.startsWith(u"Collective"))
        layer.role = Role::Collective;
    return layer;
}

} // namespace

std::optional<Layer> operationOf(const Signature &signature, bool isOnDevice, const Space &space)
{
    const Stats &stats = signature.stats;
    if (stats.contains("hlo_category") || signature.name.startsWith(u'%'))
        return instructionLayer(signature,
                                signature.shortName.isEmpty()
                                    ? signature.name.section(u' ', 0, 0).remove(u'%')
                                    : signature.shortName,
                                space);
    // All the kernels of a command buffer name it, and not their own instructions.
    if (stats["hlo_op"].startsWith(u"command_buffer") && isOnDevice)
        return instructionLayer(signature, signature.name, space);
    if (!stats["hlo_op"].isEmpty())
        return instructionLayer(signature, stats["hlo_op"], space);
    for (const QString &text :
         {stats["level 0"], stats["annotation"], stats["tf_op"], signature.name}) {
        if (auto layer = tensorFlowLayer(text))
            return layer;
    }
    return std::nullopt;
}

QString keyOf(const Signature &signature, const Layer &layer)
{
    return QStringList{signature.stats["program_id"], signature.stats["hlo_module"], layer.name}
        .join(u'\n');
}

QString stepNameOf(const Signature &signature)
{
    const Stats &stats = signature.stats;
    return stats.value("step_name", (signature.name + ' ' + stats["step_num"]).trimmed());
}

EventLabel labelOnHost(const Signature &signature, bool isLaunch)
{
    static const QRegularExpression api("^(cu|hip)[a-z]*[A-Z]");
    static const QRegularExpression loads("^IteratorGetNext");
    static const QRegularExpression compiles("[Cc]ompile(?!d)|^trace_to_jaxpr|^lower_sharding");
    static const QRegularExpression waits("::Await$|BlockHostUntil|block_until_ready");
    const QString &name = signature.name;
    EventLabel label{name};
    if (name.startsWith(u'$'))
        label = {name.sliced(1), EventKind::Python};
    else if (signature.stats.contains("step_num") || signature.stats.contains("step_name"))
        label = labelOfStep(stepNameOf(signature));
    else if (isLaunch) // It may be another device's, or captured, so lacking a kernel is no loss.
        label = {.name = name,
                 .kind = name.contains(api) ? labelOfApiCall(name).kind : EventKind::ApiCall,
                 .isApiCall = true};
    else if (name.contains(loads))
        label.kind = EventKind::DataLoading;
    else if (name.contains(compiles))
        label.kind = EventKind::Compiling;
    else if (name.contains(waits))
        label.kind = EventKind::Synchronising;
    else if (name.startsWith(u"PjitFunction") || name.startsWith(u"ExecutorState")
             || signature.stats.contains("hlo_op") || tensorFlowLayer(name))
        label.kind = EventKind::Operator;
    return label;
}

EventLabel labelOnDevice(const Signature &signature, const Layer *layer)
{
    static const QRegularExpression sizes(R"(grid:(\d+,\d+,\d+) block:(\d+,\d+,\d+))");
    const bool isInstruction =
        layer && (signature.stats.contains("hlo_category") || signature.name.startsWith(u'%'));
    const QString &name = isInstruction ? layer->name : signature.name;
    const QString launchedBy = layer ? layer->type : QString();
    if (name.startsWith(u"Memcpy") || name.startsWith(u"Memset")
        || (isInstruction && name.startsWith(u"copy-")))
        return labelOfCopy(name, launchedBy);
    const auto match = sizes.match(signature.stats["kernel_details"]);
    EventLabel label = labelOfKernel(
        name, launchedBy,
        {match.captured(1).replace(u',', u'×'), match.captured(2).replace(u',', u'×')});
    if (isInstruction && layer->role == Role::Collective) {
        label.category = KernelCategory::Communication;
        label.collective = CollectiveShape{collectiveName(QString(name).replace(u'-', u'_'))};
    } else if (launchedBy == u"dot_general" && label.category == KernelCategory::Other) {
        label.category = KernelCategory::Matmul;
    }
    return label;
}

} // namespace Layerscope::XProf
