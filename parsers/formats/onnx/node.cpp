#include "node.h"

#include "text.h"
#include "tr.h"
#include "wire.h"

#include <QtEndian>

namespace Layerscope::Onnx {
namespace {

constexpr qint64 mostKeptElements = 64;

// In bytes; 0 for a type that holds no shapes or conditions.
int integerWidth(int elementType)
{
    switch (elementType) {
    case onnx::TensorProto::INT64: return 8;
    case onnx::TensorProto::INT32: return 4;
    case onnx::TensorProto::BOOL: return 1;
    default: return 0;
    }
}

} // namespace

QByteArrayList fieldsOf(const google::protobuf::Message &message, int number)
{
    const std::string bytes = message.SerializePartialAsString();
    QByteArrayList fields;
    for (const Protobuf::WireField &field : Protobuf::leadingFields(bytes, std::ssize(bytes))) {
        if (field.number == number)
            fields += field.bytes.toByteArray();
    }
    return fields;
}

QString toText(const std::string &bytes)
{
    return decodeText(bytes);
}

qint64 sumOfSizes(const Shape &sizes)
{
    qint64 sum = 0;
    for (const qint64 size : sizes) {
        if (size < 0 || qAddOverflow(sum, size, &sum))
            return unknownSize;
    }
    return sum;
}

Value Value::of(const onnx::TensorProto &tensor)
{
    Value value{.source = Constant};
    value.type.mutable_tensor_type()->set_elem_type(tensor.data_type());
    const Shape shape(tensor.dims().begin(), tensor.dims().end());
    value.setShape(shape);

    // The library trusts the sizes, so it is given only data that has them.
    const qint64 count = elementCount(shape).value_or(mostKeptElements + 1);
    const qint64 listed = tensor.float_data_size() + tensor.int32_data_size()
                          + tensor.int64_data_size() + tensor.double_data_size();
    const double rawCount =
        tensor.raw_data().size() / bytesPerElement(value.dataType()).value_or(0.1);
    if (count <= mostKeptElements && (tensor.has_raw_data() ? rawCount : listed) == count)
        value.data = tensor;
    return value;
}

std::optional<Shape> Value::shape() const
{
    if (!type.tensor_type().has_shape())
        return std::nullopt;
    Shape sizes;
    for (const auto &axis : type.tensor_type().shape().dim())
        sizes += axis.has_dim_value() && axis.dim_value() >= 0 ? axis.dim_value() : unknownSize;
    return sizes;
}

void Value::setShape(const Shape &shape)
{
    onnx::TensorShapeProto *proto = type.mutable_tensor_type()->mutable_shape();
    proto->clear_dim();
    for (const qint64 size : shape) {
        auto *axis = proto->add_dim();
        if (size >= 0)
            axis->set_dim_value(size);
    }
}

QString Value::dataType() const
{
    // By their number in the schema; the library does not know the later ones.
    static const QStringList names = {"",
                                      "float32",
                                      "uint8",
                                      "int8",
                                      "uint16",
                                      "int16",
                                      "int32",
                                      "int64",
                                      "string",
                                      "bool",
                                      "float16",
                                      "float64",
                                      "uint32",
                                      "uint64",
                                      "complex64",
                                      "complex128",
                                      "bfloat16",
                                      "float8_e4m3fn",
                                      "float8_e4m3fnuz",
                                      "float8_e5m2",
                                      "float8_e5m2fnuz",
                                      "uint4",
                                      "int4",
                                      "float4_e2m1",
                                      "float8_e8m0",
                                      "uint2",
                                      "int2"};
    return names.value(type.tensor_type().elem_type());
}

std::optional<Shape> Value::integers() const
{
    const int width = data ? integerWidth(data->data_type()) : 0;
    if (width == 0)
        return std::nullopt;
    if (!data->has_raw_data())
        return width == 8 ? Shape(data->int64_data().begin(), data->int64_data().end())
                          : Shape(data->int32_data().begin(), data->int32_data().end());
    Shape values;
    const std::string &raw = data->raw_data();
    for (size_t at = 0; at + width <= raw.size(); at += width) {
        values += width == 8   ? qFromLittleEndian<qint64>(&raw[at])
                  : width == 4 ? qFromLittleEndian<qint32>(&raw[at])
                               : raw[at];
    }
    return values;
}

void Value::setIntegers(const Shape &values)
{
    const auto sizes = shape();
    const int elementType = type.tensor_type().elem_type();
    if (integerWidth(elementType) == 0 || !sizes || elementCount(*sizes) != values.size()
        || values.size() > mostKeptElements)
        return;
    data.emplace().set_data_type(elementType);
    data->mutable_dims()->Add(sizes->begin(), sizes->end());
    for (const qint64 value : values) {
        if (elementType == onnx::TensorProto::INT64)
            data->add_int64_data(value);
        else
            data->add_int32_data(int(value));
    }
}

const onnx::AttributeProto *Node::attribute(std::string_view name) const
{
    for (const onnx::AttributeProto &candidate : proto.attribute()) {
        if (candidate.name() == name)
            return &candidate;
    }
    return nullptr;
}

qint64 Node::integer(std::string_view name, qint64 fallback) const
{
    const onnx::AttributeProto *found = attribute(name);
    return found ? found->i() : fallback;
}

QString Node::text(std::string_view name) const
{
    const onnx::AttributeProto *found = attribute(name);
    return found ? toText(found->s()) : QString();
}

Shape Node::integers(std::string_view name) const
{
    const onnx::AttributeProto *found = attribute(name);
    return found ? Shape(found->ints().begin(), found->ints().end()) : Shape();
}

std::optional<Shape> Node::inputShape(qsizetype index) const
{
    return inputs.value(index) ? inputs[index]->shape() : std::nullopt;
}

Shape Node::inputSizes(qsizetype index) const
{
    return inputShape(index).value_or(Shape());
}

std::optional<Shape> Node::inputIntegers(qsizetype index) const
{
    return inputs.value(index) ? inputs[index]->integers() : std::nullopt;
}

QList<Detail> Node::details() const
{
    QList<Detail> details;
    for (const onnx::AttributeProto &entry : proto.attribute()) {
        QStringList values;
        for (const qint64 value : entry.ints())
            values += QString::number(value);
        if (entry.has_i())
            values += QString::number(entry.i());
        if (entry.has_f())
            values += QString::number(entry.f());
        if (entry.has_s())
            values += toText(entry.s()).left(200);
        if (!values.isEmpty())
            details +=
                Detail{Tr::tr("Attributes"), toText(entry.name()), values.mid(0, 32).join(", ")};
    }
    return details;
}

} // namespace Layerscope::Onnx
