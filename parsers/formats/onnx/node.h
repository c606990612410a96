#pragma once

#include "profile.h"

#include <QSet>

#include <onnx/onnx_pb.h>

namespace Layerscope::Onnx {

QString toText(const std::string &bytes);
// The payloads of a field that the system's schema may be too old to know.
QByteArrayList fieldsOf(const google::protobuf::Message &message, int number);

// Unknown if a size is, or if the sum overflows.
qint64 sumOfSizes(const Shape &sizes);

// What is known about a named value of the graph.
struct Value
{
    enum Source {
        Activation,
        InputShape, // Follows from the sizes of the model's input, but not its contents.
        Constant,
    };

    onnx::TypeProto type;
    Source source = Activation;
    std::optional<onnx::TensorProto> data; // Only of small tensors, such as shapes and scales.
    QSet<qsizetype> parameters; // The run's parameter tensors that a constant is made from.

    QString quantizedType; // What it was dequantised from, if it was.

    static Value of(const onnx::TensorProto &tensor);
    std::optional<Shape> shape() const;
    void setShape(const Shape &shape);
    QString dataType() const;
    // The contents of an integer tensor, and the way to give it some.
    std::optional<Shape> integers() const;
    void setIntegers(const Shape &values);
};

// A node with its inputs at hand. An omitted input is null.
struct Node
{
    const onnx::NodeProto &proto;
    QList<const Value *> inputs;

    bool is(std::string_view type) const { return proto.op_type() == type; }
    const onnx::AttributeProto *attribute(std::string_view name) const;
    qint64 integer(std::string_view name, qint64 fallback) const;
    Shape integers(std::string_view name) const;
    QString text(std::string_view name) const;
    bool hasInput(qsizetype index) const
    {
        return index < proto.input_size() && !proto.input(int(index)).empty();
    }
    std::optional<Shape> inputShape(qsizetype index) const;
    Shape inputSizes(qsizetype index) const; // Empty if not known.
    std::optional<Shape> inputIntegers(qsizetype index) const;

    QList<Detail> details() const;
};

} // namespace Layerscope::Onnx
