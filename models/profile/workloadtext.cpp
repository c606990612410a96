#include "workloadtext.h"

#include "tr.h"

#include <QMap>
#include <QRegularExpression>

#include <algorithm>
#include <ranges>

namespace Layerscope {
namespace {

const QMap<Operator, QString> keywords = {
    {Operator::Opaque, "opaque"},
    {Operator::Convolution, "conv"},
    {Operator::TransposedConvolution, "conv_transpose"},
    {Operator::MaxPool, "max_pool"},
    {Operator::AveragePool, "avg_pool"},
    {Operator::Dense, "dense"},
    {Operator::BatchMatmul, "batch_matmul"},
    {Operator::Attention, "attention"},
    {Operator::Normalization, "norm"},
    {Operator::Softmax, "softmax"},
    {Operator::Elementwise, "elementwise"},
    {Operator::Movement, "move"},
    {Operator::Composite, "composite"},
};

// The name comes last, so it may hold any text.
const QString nameField = " name=";
// "composite name=lstm | 2 of batch 50: dense in=128 out=512"
const QString partSeparator = " | ";

auto shapeFields(auto &geometry)
{
    return std::array{std::pair("in", &geometry.input),
                      std::pair("out", &geometry.output),
                      std::pair("kernel", &geometry.window.kernel),
                      std::pair("stride", &geometry.window.stride),
                      std::pair("pad", &geometry.window.padding),
                      std::pair("dilation", &geometry.window.dilation)};
}

bool hasRanksOfItsOperator(const Geometry &geometry)
{
    const qsizetype rank = geometry.input.size();
    const qsizetype axes = geometry.window.kernel.size();
    if (geometry.output.size() != rank)
        return false;
    switch (geometry.op) {
    case Operator::Dense: return rank == 1;
    case Operator::BatchMatmul: return rank == 2;
    case Operator::Attention: return rank == 3 && axes == 1;
    case Operator::Composite: return rank == 0;
    default: return !geometry.hasWindow() || (rank >= 2 && (axes == 0 || axes == rank - 1));
    }
}

bool allEqual(const Shape &sizes, qint64 value)
{
    return sizes.count(value) == sizes.size();
}

QString shortest(const Shape &sizes, QChar separator)
{
    return shapeText(allEqual(sizes, sizes.first()) ? sizes.first(1) : sizes, separator);
}

// Most convolutions keep their size, so only other paddings are worth a mention.
bool hasUsualPadding(const Window &window)
{
    const qsizetype axes = window.kernel.size();
    for (qsizetype side = 0; side < 2 * axes; ++side) {
        const qsizetype axis = side % axes;
        if (window.padding[side] != window.dilation[axis] * (window.kernel[axis] - 1) / 2)
            return false;
    }
    return true;
}

QString describeWindow(const Geometry &geometry)
{
    const Window &window = geometry.window;
    const bool pools = geometry.op == Operator::MaxPool || geometry.op == Operator::AveragePool;
    QStringList parts = {shapeText(geometry.input)};
    if (!pools || !window.isComplete()) {
        parts.first() +=
            " → " + shapeText(window.isComplete() ? geometry.output.first(1) : geometry.output);
    }
    if (!window.kernel.isEmpty())
        parts += shapeText(window.kernel);
    if (window.isComplete()) {
        if (!allEqual(window.stride, 1))
            parts += Tr::tr("stride %1").arg(shortest(window.stride, u'×'));
        if (!hasUsualPadding(window))
            parts += Tr::tr("pad %1").arg(shortest(window.padding, u' '));
        if (!allEqual(window.dilation, 1))
            parts += Tr::tr("dilation %1").arg(shortest(window.dilation, u'×'));
    }
    if (geometry.groups > 1) {
        parts += geometry.groups == geometry.input.first()
                     ? Tr::tr("depthwise")
                     : Tr::tr("%1 groups").arg(geometry.groups);
    }
    return parts.join(", ");
}

// Moves the parts from the end of a composite's name to their list.
bool parseParts(Geometry &geometry)
{
    static const QRegularExpression pattern(R"(^(\d+) of batch (\d+|\?): (?!composite)(.*)$)");
    QStringList texts = geometry.name.split(partSeparator);
    geometry.name = texts.takeFirst();
    for (const QString &text : std::as_const(texts)) {
        const auto match = pattern.match(text);
        const auto part = parseGeometry(match.captured(3));
        if (!part || part->op == Operator::Composite)
            return false;
        const qint64 batch = parseShape(match.captured(2)).value_or(Shape()).value(0, unknownSize);
        geometry.parts.push_back({{*part, batch < 0 ? std::nullopt : std::optional(batch)},
                                  match.captured(1).toLongLong()});
    }
    return !texts.isEmpty();
}

QString describeParts(const Geometry &geometry)
{
    constexpr size_t mostNamed = 3;
    QStringList texts;
    for (const WorkloadPart &part : geometry.parts | std::views::take(mostNamed)) {
        const QString text = part.workload.geometry.op == Operator::Opaque
                                 ? Tr::tr("unknown work")
                                 : describeGeometry(part.workload.geometry);
        texts += part.calls == 1 ? text : QString("%1 × %2").arg(part.calls).arg(text);
    }
    if (geometry.parts.size() > mostNamed)
        texts += "…";
    return texts.join(" + ");
}

QString describeAttention(const Geometry &geometry)
{
    QString text =
        Tr::tr("%1, %2 keys").arg(shapeText(geometry.input), shapeText(geometry.window.kernel));
    if (geometry.groups > 1)
        text += Tr::tr(" in %Ln head(s)", nullptr, geometry.input.first() / geometry.groups);
    return geometry.isCausal ? Tr::tr("%1, causal").arg(text) : text;
}

} // namespace

QString spellGeometry(const Geometry &geometry)
{
    QString text = keywords[geometry.op];
    for (const auto &[key, shape] : shapeFields(geometry)) {
        if (!shape->isEmpty())
            text += ' ' + QLatin1String(key) + '=' + shapeText(*shape, u'x');
    }
    if (geometry.groups != 1)
        text += " groups=" + QString::number(geometry.groups);
    if (geometry.operands != 1)
        text += " operands=" + QString::number(geometry.operands);
    if (geometry.isCausal)
        text += " causal=1";
    if (!geometry.name.isEmpty() || geometry.op == Operator::Composite)
        text += nameField + geometry.name;
    for (const WorkloadPart &part : geometry.parts)
        text += partSeparator + QString::number(part.calls) + " of batch "
                + shapeText({part.workload.batch.value_or(unknownSize)}) + ": "
                + spellGeometry(part.workload.geometry);
    return text;
}

std::optional<Geometry> parseGeometry(const QString &spelling)
{
    Geometry geometry;
    const qsizetype nameAt = spelling.indexOf(nameField);
    if (nameAt >= 0)
        geometry.name = spelling.sliced(nameAt + nameField.size());

    QStringList words = spelling.left(nameAt).split(u' ', Qt::SkipEmptyParts);
    if (words.isEmpty() || keywords.keys(words.first()).isEmpty())
        return std::nullopt;
    geometry.op = keywords.key(words.takeFirst());

    QMap<QString, Shape> fields;
    for (const QString &word : std::as_const(words)) {
        const auto shape = parseShape(word.section(u'=', 1));
        if (!shape)
            return std::nullopt;
        fields.insert(word.section(u'=', 0, 0), *shape);
    }
    for (const auto &[key, shape] : shapeFields(geometry))
        *shape = fields.take(key);
    geometry.groups = fields.take("groups").value(0, 1);
    geometry.operands = fields.take("operands").value(0, 1);
    geometry.isCausal = fields.take("causal") == Shape{1};
    if (geometry.op == Operator::Composite && !parseParts(geometry))
        return std::nullopt;
    if (!fields.isEmpty() || geometry.groups < 1 || geometry.operands < 0
        || !hasRanksOfItsOperator(geometry))
        return std::nullopt;
    return geometry;
}

QString operatorName(const Geometry &geometry)
{
    if (!geometry.name.isEmpty())
        return geometry.name.section(u' ', 0, 0);
    const QString axes = QString::number(geometry.input.size() - 1) + 'd';
    if (geometry.op == Operator::TransposedConvolution)
        return "conv" + axes + "_transpose";
    return keywords[geometry.op] + (geometry.hasWindow() ? axes : QString());
}

QString describeShapes(const Geometry &geometry)
{
    switch (geometry.op) {
    case Operator::Opaque: return geometry.name.section(u' ', 1);
    case Operator::Dense:
    case Operator::BatchMatmul:
        return shapeText(geometry.input) + " → " + shapeText(geometry.output)
               + (geometry.groups > 1 ? ", " + Tr::tr("%1 groups").arg(geometry.groups)
                                      : QString());
    case Operator::Attention: return describeAttention(geometry);
    case Operator::Composite: return describeParts(geometry);
    default: return geometry.hasWindow() ? describeWindow(geometry) : shapeText(geometry.input);
    }
}

QString describeGeometry(const Geometry &geometry)
{
    return (operatorName(geometry) + ' ' + describeShapes(geometry)).trimmed();
}

QString spellDataTypes(const Workload &workload)
{
    QString text = workload.dataType;
    if (!workload.weightDataType.isEmpty())
        text += '*' + workload.weightDataType;
    return workload.outputDataType.isEmpty() ? text : text + '>' + workload.outputDataType;
}

void setDataTypes(Workload &workload, const QString &input, const QString &output,
                  const QString &weights)
{
    workload.dataType = canonicalDataType(input);
    const auto ifOther = [&](const QString &spelling) {
        const QString type = canonicalDataType(spelling);
        return workload.dataType.isEmpty() || type == workload.dataType ? QString() : type;
    };
    workload.outputDataType = ifOther(output);
    workload.weightDataType = ifOther(weights);
}

DataTypes::DataTypes(const QString &spelling)
    : output(spelling.section(u'>', 1))
{
    const QString inputs = spelling.section(u'>', 0, 0);
    input = inputs.section(u'*', 0, 0);
    weights = inputs.contains(u'*') ? inputs.section(u'*', 1) : input;
    if (output.isEmpty())
        output = input;
}

} // namespace Layerscope
