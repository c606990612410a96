#pragma once

#include "tensor.h"

#include <QStringList>

namespace Layerscope::PyTorch {

// What record_shapes wrote about one call: an entry for each positional argument.
class Arguments
{
public:
    static QByteArrayList keys();
    explicit Arguments(const QByteArray &json);

    QList<Tensor> tensors() const;
    Tensor tensor(qsizetype position) const { return m_tensors.value(position); }
    Shape shape(qsizetype position) const { return tensor(position).shape.value_or(Shape()); }
    // The shapes in a list of tensors. Long lists are not recorded.
    QList<Shape> shapes(qsizetype position) const { return m_lists.value(position); }
    // Nothing for a negative number, and in traces before 2023, which record no values.
    std::optional<Shape> values(qsizetype position) const;

private:
    QList<Tensor> m_tensors; // Without a shape where the argument is no tensor.
    QList<QList<Shape>> m_lists;
    QStringList m_values;
};

} // namespace Layerscope::PyTorch
