#include "operators.h"

#include "workloadtext.h"

#include <QHash>
#include <QRegularExpression>

namespace Layerscope {
namespace {

struct Simple
{
    Operator op;
    QString name;
};

std::optional<Simple> classify(const QString &type)
{
    static const QHash<QString, Simple> table = [] {
        QHash<QString, Simple> all;
        // "a=b" makes b another spelling of a.
        const auto add = [&](Operator op, const QString &names) {
            for (const QString &entry : names.split(u' ')) {
                for (QString spelling : entry.split(u'='))
                    all.insert(spelling.remove(u'_'), {op, entry.section(u'=', 0, 0)});
            }
        };
        add(Operator::Elementwise,
            "abs add=sum_n ceil clip=clamp=hardtanh clamp_min cos div=divide elu erf exp floor "
            "gelu=fastgelu=quickgelu "
            "hardsigmoid hardswish leaky_relu log maximum minimum mish mul=multiply neg pow prelu "
            "reciprocal relu relu6 "
            "rsqrt scale selu sigmoid silu=swish sin softplus sqrt square sub=subtract tanh where");
        add(Operator::Normalization,
            "batch_norm=batchnormalization=spatialbn group_norm=groupnormalization "
            "instance_norm=instancenormalization "
            "layer_norm=layernormalization=skiplayernormalization lrn "
            "rms_norm=rmsnormalization=simplifiedlayernormalization="
            "skipsimplifiedlayernormalization");
        add(Operator::Softmax, "softmax log_softmax");
        add(Operator::Movement, "cast concat=cat expand flatten gather identity=assign pad "
                                "reshape=view slice split squeeze stack tile "
                                "transpose=permute unsqueeze");
        return all;
    }();
    static const QRegularExpression decoration("^.*::|[123]d$|_");
    const auto found = table.constFind(type.toLower().remove(decoration));
    return found == table.cend() ? std::nullopt : std::optional(*found);
}

} // namespace

std::optional<Workload> simpleWorkload(const QString &type, const Shape &output, qint64 fullInputs)
{
    const auto simple = classify(type);
    if (!simple)
        return std::nullopt;
    return Workloads::pointwise(simple->op, simple->name, output,
                                simple->op == Operator::Elementwise ? fullInputs : 1);
}

std::optional<Workload> simpleWorkload(const QString &type, const QList<Tensor> &inputs,
                                       const Tensor &output)
{
    if (!output.shape)
        return std::nullopt;
    const qint64 fullInputs = std::ranges::count(inputs, output.shape, &Tensor::shape);
    return typed(simpleWorkload(type, *output.shape, std::max<qint64>(fullInputs, 1)),
                 output.dataType);
}

bool keepsShape(const QString &type)
{
    const auto simple = classify(type);
    return simple
           && (simple->op != Operator::Movement || simple->name == u"cast"
               || simple->name == u"identity");
}

Shape broadcastShape(const QList<Tensor> &inputs)
{
    Shape result;
    for (const Tensor &input : inputs) {
        const Shape shape = input.shape.value_or(Shape());
        result.insert(0, std::max<qsizetype>(shape.size() - result.size(), 0), 1);
        for (qsizetype back = 1; back <= shape.size(); ++back) {
            qint64 &size = result[result.size() - back];
            const qint64 other = shape[shape.size() - back];
            if (size == 1 || other > 1)
                size = other;
        }
    }
    return result;
}

std::optional<Workload> typed(std::optional<Workload> workload, const QString &input,
                              const QString &output, const QString &weights)
{
    if (workload)
        setDataTypes(*workload, input, output, weights);
    return workload;
}

} // namespace Layerscope
