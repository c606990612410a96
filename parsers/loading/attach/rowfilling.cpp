#include "rowfilling.h"

#include "dataflow.h"
#include "nodematching.h"
#include "operatorkinds.h"
#include "profilebuilder.h"
#include "quantity.h"
#include "tr.h"

namespace Layerscope {
namespace {

using Nodes = QList<const Layer *>;

const Layer &mainNode(const Nodes &nodes)
{
    return *std::ranges::max(nodes, {}, [](const Layer *node) {
        const bool computes = node->workload && node->workload->geometry.op != Operator::Movement;
        return std::pair(isMatrixLayer(*node), computes);
    });
}

std::optional<Workload> workloadOfNodes(const Nodes &nodes)
{
    QList<Workload> parts;
    for (const Layer *node : nodes) {
        if (mayBeCostly(*node))
            parts += node->workload ? *node->workload : Workloads::opaque(node->type);
    }
    if (!parts.isEmpty())
        return Workloads::composite("fused", parts);
    const auto &workload = mainNode(nodes).workload;
    return workload ? std::optional(*workload) : std::nullopt;
}

std::optional<Workload> betterWorkload(const Layer &row, const Nodes &nodes, const Run &run)
{
    std::optional<Workload> workload = workloadOfNodes(nodes);
    const Workload *own = row.workload.get();
    if (!workload
        || (own && own->geometry.op != Operator::Opaque
            && (own->geometry.isComplete() || own->geometry.op != workload->geometry.op)))
        return std::nullopt;
    Workload typed = own ? *own : Workload{.dataType = row.inputs.value(0).dataType};
    if (typed.dataType.isEmpty())
        typed.dataType = run.conditions[Condition::Precision];
    typed.geometry = workload->geometry;
    typed.batch = workload->batch;
    return typed;
}

QList<Tensor> shapesOf(QList<Tensor> tensors)
{
    for (Tensor &tensor : tensors)
        tensor.dataType.clear();
    return tensors;
}

void describeRow(Layer &row, const Nodes &nodes)
{
    const Layer &main = mainNode(nodes);
    if (row.type.isEmpty())
        row.type = main.type;
    if (row.inputs.isEmpty() && row.outputs.isEmpty()) {
        row.inputs = shapesOf(main.inputs);
        row.outputs = shapesOf(nodes.last()->outputs);
    }
    constexpr qsizetype mostListed = 100;
    QString module = main.module;
    for (const Layer *node : nodes)
        module = commonModule(module, node->module);
    for (const Layer *node : nodes.mid(0, mostListed))
        row.details += Detail{Tr::tr("Nodes of the model"), node->type, node->name};
    // A profiler's module is only what a row's name suggests.
    if (!main.module.isEmpty())
        row.module = module;
}

} // namespace

void fillRows(Run &run, const Attachment &attachment)
{
    const std::vector<Layer> &model = attachment.model->layers;
    // A node that became several kernels counts once, with the longest.
    std::vector<const Layer *> longestRows(model.size());
    for (size_t index = 0; index < run.layers.size(); ++index) {
        for (const int node : attachment.nodes[index]) {
            if (!longestRows[node] || run.layers[index].timeS > longestRows[node]->timeS)
                longestRows[node] = &run.layers[index];
        }
    }

    ProfileBuilder pool;
    for (size_t index = 0; index < run.layers.size(); ++index) {
        Layer &row = run.layers[index];
        Nodes nodes;
        Nodes ownNodes;
        std::optional<qint64> parameters;
        for (const int node : attachment.nodes[index]) {
            nodes += &model[node];
            if (longestRows[node] == &row) {
                ownNodes += &model[node];
                addKnown(parameters, model[node].parameters);
            }
        }
        if (!ownNodes.isEmpty()) {
            if (const auto workload = betterWorkload(row, ownNodes, run))
                row.workload = pool.intern(workload);
        }
        if (!row.parameters)
            row.parameters = parameters;
        if (!nodes.isEmpty())
            describeRow(row, nodes);
    }
    if (run.parameters.empty())
        run.parameters = attachment.model->parameters;
}

} // namespace Layerscope
