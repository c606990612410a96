#pragma once

#include "tensor.h"

#include <vector>

namespace Layerscope {

// The comments give Geometry's input and output, neither of which includes the batch.
enum class Operator {
    Opaque, // Known only by its name.
    Convolution, // channels, spatial sizes
    TransposedConvolution,
    MaxPool,
    AveragePool,
    Dense, // K -> N; the batch is M
    BatchMatmul, // M, K -> M, N
    Attention, // heads, queries, depth -> heads, queries, value depth; the kernel is the key count
    Normalization,
    Softmax,
    Elementwise,
    Movement, // Copies or rearranges, and computes nothing.
    Composite, // Several workloads in one call, such as a recurrent layer; it has only parts.
};

// A sliding window, with one size per spatial axis. An empty list is not known.
struct Window
{
    Shape kernel;
    Shape stride;
    Shape padding; // All the beginnings, then all the ends: top, left, bottom, right.
    Shape dilation;

    // Expands the short forms that tools write: nothing for the default, one value for all axes,
    // and one padding per axis for both its sides.
    static Window expanded(const Shape &kernel, const Shape &stride, const Shape &padding,
                           const Shape &dilation = {});
    bool isComplete() const;
    // Pads so that the output is the input over the stride, with any odd unit at the end.
    void padToSame(const Shape &spatialSizes);

    bool operator==(const Window &) const = default;
};

struct WorkloadPart;

struct Geometry
{
    Operator op = Operator::Opaque;
    QString name; // Which element-wise function or normalisation; all of an opaque workload.
    Shape input;
    Shape output;
    Window window;
    // Also the experts of a dense layer, and the query heads that share one head of keys.
    qint64 groups = 1;
    qint64 operands = 1; // Inputs of the full size, for element-wise operators.
    bool isCausal = false; // A query sees the keys up to its own, and the last query sees all.
    std::vector<WorkloadPart> parts; // An opaque one stands for work of unknown cost.

    bool hasWindow() const;
    // A geometry that is known only in part can have a cost, but never joins.
    bool isComplete() const;

    bool operator==(const Geometry &) const;
};

// What a layer computes, whichever tool wrote it down.
struct Workload
{
    Geometry geometry;
    std::optional<qint64> batch;
    QString dataType; // Empty if not known.
    QString outputDataType; // Empty if the same as dataType, as is the next.
    QString weightDataType;

    bool operator==(const Workload &) const = default;
};

struct WorkloadPart
{
    Workload workload;
    qint64 calls = 1;

    bool operator==(const WorkloadPart &) const = default;
};

size_t qHash(const Workload &workload, size_t seed = 0);

// These take shapes with the batch first and the channels second, and return nothing when the
// arguments contradict each other.
namespace Workloads {

enum class Rounding { Down, Up };

Workload opaque(const QString &spelling, std::optional<qint64> batch = {});
std::optional<Workload> convolution(const Shape &input, qint64 outChannels, const Window &window,
                                    qint64 groups = 1);
std::optional<Workload> transposedConvolution(const Shape &input, qint64 outChannels,
                                              const Window &window, qint64 groups = 1,
                                              const Shape &outputPadding = {});
std::optional<Workload> pooling(Operator op, const Shape &input, const Window &window,
                                Rounding rounding = Rounding::Down);
// Pools to a given output size. Only sizes that divide the input give a complete geometry.
std::optional<Workload> adaptivePooling(Operator op, const Shape &input, const Shape &outputSizes);
// For a file that gives the output itself, and perhaps only part of the window.
std::optional<Workload> windowed(Operator op, const Shape &input, const Shape &output,
                                 const Window &window, qint64 groups = 1);
// [..., M, K] times [..., K, N]. With a plain matrix on the right this is a dense layer.
std::optional<Workload> matrixProduct(const Shape &left, const Shape &right);
// Each is [batch, heads, length, depth].
std::optional<Workload> attention(const Shape &query, const Shape &key, const Shape &value);
// The same under a causal mask, which ends at the last key.
std::optional<Workload> causalAttention(const Shape &query, const Shape &key, const Shape &value);
// What `name` computes in one call. One part stands for itself, and opaque ones alone give nothing.
std::optional<Workload> composite(const QString &name, const QList<Workload> &parts);
// Each weight matrix, given as [outputs, inputs], is applied once to each of the tokens.
std::optional<Workload> recurrent(const QString &name, qint64 tokens, const QList<Shape> &weights,
                                  const QString &dataType);
// An operator whose output has the given shape, like its inputs.
Workload pointwise(Operator op, const QString &name, const Shape &shape, qint64 operands = 1);

} // namespace Workloads

} // namespace Layerscope
