#include "callstacks.h"

#include "pythonframes.h"
#include "tr.h"

#include <QRegularExpression>

namespace Layerscope::Memory {
namespace {

Stage stageOfFrame(const QString &name)
{
    static const std::array<std::pair<Stage, QRegularExpression>, 4> rules = {
        {{Stage::Backward,
          QRegularExpression(R"(: (backward|_engine_run_backward|recompute_fn|unpack_hook)$)")},
         {Stage::Forward, QRegularExpression(R"(: (forward|generate)$)")},
         {Stage::Optimizer, QRegularExpression(R"(torch/optim/|(optim|adam).*: step$)")},
         {Stage::Setup,
          QRegularExpression(R"(torch/nn/.*: (__init__|_apply|load_state_dict)$)"
                             R"(|(model|net|layer)[^/]*: __init__$|: from_pretrained$)")}}};
    const auto found =
        std::ranges::find_if(rules, [&](const auto &rule) { return name.contains(rule.second); });
    return found == rules.end() ? Stage::Other : found->first;
}

} // namespace

Frame Frame::ofPython(const QString &name)
{
    static const QRegularExpression line(R"(\((\d+)\): )");
    return {name,
            isFrameworkFrame(name) ? Kind::Framework
            : isLibraryFrame(name) ? Kind::Package
                                   : Kind::Own,
            stageOfFrame(name), line.match(name).capturedView(1).toInt()};
}

CallStacks::CallStacks()
{
    add(add(NodeId::Root, add({Tr::tr("(before the recording, such as weights)")})));
}

FrameId CallStacks::add(const Frame &frame)
{
    const std::pair key(frame.name, int(frame.stage));
    const FrameId id = *m_frameIds.insert(key, m_frameIds.value(key, FrameId(m_frames.size())));
    if (size_t(id) == m_frames.size())
        m_frames.push_back(frame);
    return id;
}

NodeId CallStacks::add(NodeId caller, FrameId frame)
{
    NodeId &id = m_nodeIds[{quint32(caller), qint32(frame)}];
    if (id == NodeId::Root) {
        id = NodeId(m_nodes.size());
        m_nodes.push_back({caller, frame});
    }
    return id;
}

StackId CallStacks::add(NodeId innermost, int layer)
{
    const std::pair key(quint32(innermost), layer);
    if (const auto known = m_stackIds.constFind(key); known != m_stackIds.cend())
        return *known;
    const std::vector<NodeId> path = pathTo(innermost);
    Stack stack{innermost, addOwner(path), layer};
    for (const NodeId node : path) {
        const Frame &frame = (*this)[(*this)[node].frame];
        stack.stage = std::max(stack.stage, frame.stage);
        if (frame.kind > Frame::Kind::Package)
            continue;
        if (stack.stage == Stage::Other)
            stack.callSite = node;
        else if (frame.stage == Stage::Forward && stack.forwardLine == 0)
            stack.forwardLine = frame.line;
    }

    m_stacks.push_back(stack);
    return *m_stackIds.insert(key, StackId(m_stacks.size() - 1));
}

// The user's innermost line, or else range. One call of a package or of the backward pass holds
// too much to be of use, so the place inside it is named too.
int CallStacks::addOwner(const std::vector<NodeId> &path)
{
    using enum Frame::Kind;
    const Frame *outer = nullptr;
    const Frame *inner = nullptr;
    for (const NodeId node : path) {
        const Frame &frame = (*this)[(*this)[node].frame];
        const bool isInOwnCode = outer && outer->kind == Own;
        if (frame.kind == Own || (frame.kind == Range && !isInOwnCode && !inner)) {
            outer = &frame;
            inner = nullptr;
        } else if (frame.kind == Package || frame.kind == BackwardNode
                   || (frame.kind == Operator && !isInOwnCode && !inner)) {
            inner = &frame;
        }
        // A node's name says that it is of the backward pass.
        if (frame.kind == BackwardNode && !isInOwnCode)
            outer = nullptr;
    }
    if (!outer && !inner && !path.empty())
        inner = &(*this)[(*this)[path.back()].frame];
    QStringList names;
    QStringList functions;
    for (const Frame *frame : {outer, inner}) {
        if (frame) {
            names += describeFrame(frame->name);
            functions += QString(names.last()).replace(QString(":%1)").arg(frame->line), ")");
        }
    }
    const QString name = names.isEmpty() ? Tr::tr("(outside any operator)") : names.join(" › ");
    const int number = *m_ownerNumbers.insert(name, m_ownerNumbers.value(name, m_owners.size()));
    if (number == std::ssize(m_owners))
        m_owners.push_back({name,
                            functions.isEmpty() ? name : functions.join(" › "),
                            {outer ? outer->line : 0, inner ? inner->line : 0}});
    return number;
}

void CallStacks::takeOwnersAsLayers()
{
    for (Stack &stack : m_stacks)
        stack.layer = stack.owner;
}

std::vector<NodeId> CallStacks::pathTo(NodeId innermost) const
{
    std::vector<NodeId> path;
    for (NodeId node = innermost; node != NodeId::Root; node = (*this)[node].parent)
        path.push_back(node);
    std::ranges::reverse(path);
    return path;
}

QStringList CallStacks::frameNames(StackId id) const
{
    QStringList names;
    for (const NodeId node : pathTo((*this)[id].node))
        names += (*this)[(*this)[node].frame].name;
    return names;
}

} // namespace Layerscope::Memory
