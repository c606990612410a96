#include "shapearithmetic.h"

namespace Layerscope::Onnx {
namespace {

Shape slice(const Shape &values, qint64 start, qint64 end)
{
    const auto position = [&](qint64 index) {
        return std::clamp<qint64>(index < 0 ? index + values.size() : index, 0, values.size());
    };
    return values.mid(position(start), std::max<qint64>(position(end) - position(start), 0));
}

std::optional<Shape> gather(const Shape &values, const Shape &indices)
{
    Shape picked;
    for (const qint64 index : indices) {
        if (index < -values.size() || index >= values.size())
            return std::nullopt;
        picked += values[index < 0 ? index + values.size() : index];
    }
    return picked;
}

std::optional<qint64> applied(const std::string &op, qint64 a, qint64 b)
{
    qint64 result = 0;
    if ((op == "Add" && !qAddOverflow(a, b, &result))
        || (op == "Sub" && !qSubOverflow(a, b, &result))
        || (op == "Mul" && !qMulOverflow(a, b, &result)))
        return result;
    if ((op == "Div" || op == "Mod") && a >= 0 && b > 0)
        return op == "Div" ? a / b : a % b;
    if (op == "Min" || op == "Max")
        return op == "Min" ? std::min(a, b) : std::max(a, b);
    if (op == "Equal")
        return a == b;
    if (op == "Less" || op == "Greater")
        return op == "Less" ? a < b : a > b;
    return std::nullopt;
}

// Broadcasts lists of one element.
template<typename Function>
std::optional<Shape> elementwise(const QList<Shape> &operands, Function function)
{
    if (operands.contains(Shape()))
        return std::nullopt;
    Shape results(std::ranges::max(operands, {}, &Shape::size).size());
    for (qsizetype i = 0; i < results.size(); ++i) {
        const std::optional<qint64> result =
            function([&](int operand) { return operands[operand][i % operands[operand].size()]; });
        if (!result)
            return std::nullopt;
        results[i] = *result;
    }
    return results;
}

// A list with the one value, as long as `shape` says.
std::optional<Shape> filled(const Shape &shape, const Shape &value)
{
    constexpr qint64 longest = 64;
    if (shape.size() > 1 || shape.value(0, 1) < 0 || shape.value(0, 1) > longest
        || value.size() != 1)
        return std::nullopt;
    return Shape(shape.value(0, 1), value.first());
}

std::optional<Shape> evaluateOne(const Node &node, const Shape &operand)
{
    if (const onnx::AttributeProto *value = node.attribute("value");
        value && node.is("ConstantOfShape"))
        return filled(operand, Value::of(value->t()).integers().value_or(Shape()));
    if (node.is("Neg"))
        return elementwise({operand}, [](auto at) { return applied("Sub", 0, at(0)); });
    if (const auto product = elementCount(operand); product && node.is("ReduceProd"))
        return Shape{*product};
    return node.is("Abs") && isKnown(operand) ? std::optional(operand) : std::nullopt;
}

} // namespace

std::optional<Shape> evaluate(const Node &node)
{
    if (node.is("Shape")) {
        const auto shape = node.inputShape(0);
        if (!shape)
            return std::nullopt;
        const Shape part =
            slice(*shape, node.integer("start", 0), node.integer("end", shape->size()));
        return isKnown(part) ? std::optional(part) : std::nullopt;
    }

    if (node.is("Size")) {
        const auto count = node.inputShape(0) ? elementCount(*node.inputShape(0)) : std::nullopt;
        return count ? std::optional(Shape{*count}) : std::nullopt;
    }

    QList<Shape> operands;
    for (qsizetype index = 0; index < node.inputs.size(); ++index) {
        const auto values = node.inputIntegers(index);
        if (!values || node.inputShape(index)->size() > 1)
            return std::nullopt;
        operands += *values;
    }
    if (operands.isEmpty())
        return std::nullopt;
    if (node.is("Cast") || node.is("Identity") || node.is("Reshape") || node.is("Squeeze")
        || node.is("Unsqueeze"))
        return operands[0];
    if (node.is("Concat"))
        return std::accumulate(operands.begin(), operands.end(), Shape());
    if (node.is("Slice")) {
        const Shape starts = operands.value(1, node.integers("starts"));
        const Shape ends = operands.value(2, node.integers("ends"));
        const bool isPlain =
            starts.size() == 1 && ends.size() == 1 && operands.value(4, {1}) == Shape{1};
        return isPlain ? std::optional(slice(operands[0], starts[0], ends[0])) : std::nullopt;
    }
    if (operands.size() == 1)
        return evaluateOne(node, operands[0]);
    if (operands.size() == 3 && node.is("Where"))
        return elementwise(operands, [](auto at) { return at(0) != 0 ? at(1) : at(2); });
    if (operands.size() != 2)
        return std::nullopt;
    if (node.is("Gather"))
        return gather(operands[0], operands[1]);
    if (node.is("Expand"))
        return filled(operands[1], operands[0]);
    return elementwise(operands,
                       [&](auto at) { return applied(node.proto.op_type(), at(0), at(1)); });
}

} // namespace Layerscope::Onnx
