#include "dynamicsizes.h"

#include "tr.h"

namespace Layerscope {
namespace {

qint64 suppliedSize(ParseContext &context, const QString &key, const QString &meaning)
{
    const QString text = context.setting(key, meaning);
    if (text.isEmpty())
        return unknownSize;
    // A cache starts with a length of 0.
    bool isNumber = false;
    const qint64 size = text.toLongLong(&isNumber);
    if (!isNumber || size < (key == u"batch" ? 1 : 0))
        throw ParseError(
            Tr::tr("the setting %1 takes a positive whole number, not “%2”").arg(key, text));
    return size;
}

bool fits(const Shape &given, const Shape &declared)
{
    return std::ranges::equal(given, declared,
                              [](qint64 size, qint64 fixed) { return fixed < 0 || size == fixed; });
}

} // namespace

Shape suppliedShape(ParseContext &context, const QString &input, Shape shape,
                    const QStringList &axisNames)
{
    if (isKnown(shape))
        return shape;
    const qint64 batch =
        shape.first() < 0 ? suppliedSize(context, "batch", Tr::tr("Batch size")) : shape.first();
    const QString whole = context.setting(
        input, Tr::tr("Shape of the input “%1”: %2").arg(input, shapeText(shape, u'x')));
    const auto given = whole.isEmpty() ? std::optional(shape) : parseShape(whole);
    if (!whole.isEmpty() && (!given || !fits(*given, shape)))
        throw ParseError(Tr::tr("the input “%1” has the shape %2, which “%3” does not fit")
                             .arg(input, shapeText(shape, u'x'), whole));

    for (qsizetype axis = 0; axis < shape.size(); ++axis) {
        const QString name = axisNames.value(axis);
        if (shape[axis] < 0 && !name.isEmpty())
            shape[axis] = suppliedSize(context, name, Tr::tr("Size “%1”").arg(name));
        if (given->at(axis) >= 0)
            shape[axis] = given->at(axis);
    }
    // A recurrent network may have the batch second.
    const bool namesLaterBatch = std::ranges::any_of(axisNames.mid(1), [](const QString &name) {
        return name.startsWith("batch", Qt::CaseInsensitive);
    });
    if (shape.first() < 0 && !namesLaterBatch)
        shape.first() = batch;
    return shape;
}

void describeInputs(Run &run, const QList<Tensor> &inputs)
{
    if (const Shape first = inputs.value(0).shape.value_or(Shape()); first.size() >= 2)
        run.conditions.setBatch(first.first(), Origin::Inferred);
    QStringList open;
    for (const Tensor &input : inputs) {
        const QString shape = shapeText(input.shape.value_or(Shape()), u'x');
        run.details += Detail{Tr::tr("Model inputs"), input.name, shape + ' ' + input.dataType};
        if (input.shape && !isKnown(*input.shape))
            open += input.name + '=' + shape;
    }
    if (!open.isEmpty())
        run.notes += Tr::tr("Input sizes are open (%1), so figures that depend on them are blank; "
                            "give them as import settings.")
                         .arg(open.mid(0, 4).join(", "));
}

} // namespace Layerscope
