#include "arguments.h"

#include "json.h"

#include <QRegularExpression>

namespace Layerscope::PyTorch {

QByteArrayList Arguments::keys()
{
    return {"Input Dims", "Input dims", "Input type", "Concrete Inputs"};
}

Arguments::Arguments(const QByteArray &json)
{
    static const QRegularExpression noTensor("^(Scalar|Int|Bool|Double|$)|List$");
    thread_local JsonParser parser;
    const Json root = parser.parse(json).value_or(Json());
    const QList<Json> types = root["Input type"].elements();
    const QList<Json> shapes =
        root[root["Input Dims"].isArray() ? "Input Dims" : "Input dims"].elements();
    for (qsizetype position = 0; position < shapes.size(); ++position) {
        const QString type = types.value(position).string();
        const bool isTensor = shapes[position].size() > 0 || !type.contains(noTensor);
        m_tensors +=
            isTensor ? Tensor{{}, shapes[position].integers(), canonicalDataType(type)} : Tensor();
        QList<Shape> &list = m_lists.emplace_back();
        for (const Json &entry : shapes[position].elements()) {
            if (entry.isArray())
                list += entry.integers().value_or(Shape());
        }
    }
    for (const Json &value : root["Concrete Inputs"].elements())
        m_values += value.string();
}

QList<Tensor> Arguments::tensors() const
{
    QList<Tensor> tensors = m_tensors;
    tensors.removeIf([](const Tensor &tensor) { return !tensor.shape; });
    return tensors;
}

std::optional<Shape> Arguments::values(qsizetype position) const
{
    static const QRegularExpression punctuation(R"([][\s])");
    const QString text = m_values.value(position);
    if (text == u"[]")
        return Shape();
    return parseShape(QString(text).remove(punctuation).replace("True", "1").replace("False", "0"));
}

} // namespace Layerscope::PyTorch
