#include "attention.h"

namespace Layerscope::Onnx {
namespace {

struct Spelling
{
    const char *queryHeads;
    const char *keyHeads;
    int pastKeys; // The position of that input. The past values follow it.
};

// From [batch, length, heads × depth]. Empty if that does not fit.
Shape inHeads(const Shape &shape, qint64 heads)
{
    if (shape.size() == 4)
        return shape;
    if (shape.size() != 3 || heads < 1 || shape[2] < 0 || shape[2] % heads != 0)
        return {};
    return {shape[0], heads, shape[1], shape[2] / heads};
}

// `past` has its length second to last.
void addPast(AttentionNode &attention, const Shape &past)
{
    const qint64 length = sumOfSizes({attention.key[2], past.value(past.size() - 2, unknownSize)});
    attention.key[2] = attention.value[2] = length;
}

Shape joinedOutput(const AttentionNode &attention)
{
    return {attention.query[0], attention.query[2],
            elementCount({attention.query[1], attention.value[3]}).value_or(unknownSize)};
}

std::optional<AttentionNode> plain(const Node &node, const Spelling &spelling, bool isCausal)
{
    const qint64 heads = node.integer(spelling.queryHeads, 0);
    const qint64 keyHeads = node.integer(spelling.keyHeads, 0);
    AttentionNode attention{inHeads(node.inputSizes(0), heads),
                            inHeads(node.inputSizes(1), keyHeads),
                            inHeads(node.inputSizes(2), keyHeads), isCausal};
    if (!node.hasInput(1) && node.inputSizes(0).size() == 3) {
        // One tensor holds all three.
        const Shape all = inHeads(node.inputSizes(0), sumOfSizes({heads, keyHeads, keyHeads}));
        if (all.isEmpty())
            return std::nullopt;
        attention.query = {all[0], heads, all[2], all[3]};
        attention.key = attention.value = {all[0], keyHeads, all[2], all[3]};
    }
    if (attention.query.isEmpty() || attention.key.isEmpty() || attention.value.isEmpty())
        return std::nullopt;
    if (node.hasInput(spelling.pastKeys))
        addPast(attention, node.inputSizes(spelling.pastKeys));
    const bool keepsHeads = node.inputSizes(0).size() == 4;
    attention.outputs = {keepsHeads ? attention.query.first(3) + attention.value.last(1)
                                    : joinedOutput(attention),
                         attention.key, attention.value};
    // Without a cache, ONNX's own mask starts at the first key.
    if (isCausal && node.is("Attention") && !node.hasInput(spelling.pastKeys))
        attention.key[2] = std::min(attention.key[2], attention.query[2]);
    return attention;
}

std::optional<AttentionNode> projecting(const Node &node)
{
    const Shape input = node.inputSizes(0);
    const Shape weights = node.inputSizes(1);
    Shape sizes = node.integers("qkv_hidden_sizes");
    if (input.size() != 3 || weights.size() != 2 || weights[1] < 0)
        return std::nullopt;
    if (sizes.size() != 3)
        sizes = Shape(3, weights[1] / 3);
    const auto part = [&](int index) {
        return inHeads({input[0], input[1], sizes[index]}, node.integer("num_heads", 0));
    };
    AttentionNode attention{part(0), part(1), part(2), node.integer("unidirectional", 0) != 0,
                            Workloads::matrixProduct(input, weights)};
    if (attention.query.isEmpty() || attention.key.isEmpty() || attention.value.isEmpty())
        return std::nullopt;
    if (const int past = node.is("QAttention") ? 8 : 4; node.hasInput(past))
        addPast(attention, node.inputSizes(past));
    attention.outputs = {joinedOutput(attention), Shape{2} + attention.key};
    return attention;
}

} // namespace

std::optional<AttentionNode> AttentionNode::of(const Node &node)
{
    const bool isContrib = node.proto.domain() == "com.microsoft";
    if (node.is("QAttention") || (node.is("Attention") && isContrib))
        return projecting(node);
    // The cost of a sliding window is not worked out.
    if (node.is("GroupQueryAttention") && node.integer("local_window_size", -1) < 0)
        return plain(node, {"num_heads", "kv_num_heads", 3}, true);
    if (node.is("MultiHeadAttention"))
        return plain(node, {"num_heads", "num_heads", 6}, node.integer("unidirectional", 0) != 0);
    if (node.is("Attention"))
        return plain(node, {"q_num_heads", "kv_num_heads", 4}, node.integer("is_causal", 0) != 0);
    return std::nullopt;
}

std::optional<Workload> AttentionNode::workload() const
{
    auto core = isCausal ? Workloads::causalAttention(query, key, value)
                         : Workloads::attention(query, key, value);
    return projection && core ? Workloads::composite("attention", {*projection, *core}) : core;
}

} // namespace Layerscope::Onnx
