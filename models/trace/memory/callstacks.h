#pragma once

#include <QHash>
#include <QStringList>

#include <vector>

namespace Layerscope::Memory {

enum class FrameId : qint32 { None = -1 };
enum class NodeId : quint32 { Root };
enum class StackId : quint32 { BeforeRecording };

// What the program was doing. Of the frames of one stack, the one that comes last here counts.
enum class Stage : quint8 { Other, Setup, Optimizer, Forward, Backward };

struct Frame
{
    enum class Kind : quint8 {
        Own, // The user's Python code.
        Package, // An installed one, such as transformers.
        Framework,
        Range, // A module, or whatever else someone marked.
        BackwardNode,
        Operator,
    };

    // From "nets/vit.py(12): forward".
    static Frame ofPython(const QString &name);

    QString name;
    Kind kind = Kind::Operator;
    Stage stage = Stage::Other;
    int line = 0;
};

// The place in the program that memory is charged to.
struct Owner
{
    QString name; // "forward (vit.py:12)"
    QString function; // The same without line numbers, which edits change.
    std::pair<int, int> lines;
};

// The stacks of a recording's allocations, merged into a tree.
class CallStacks
{
public:
    struct Node
    {
        NodeId parent = NodeId::Root;
        FrameId frame = FrameId::None;
    };

    struct Stack
    {
        NodeId node = NodeId::Root;
        int owner = 0;
        int layer = -1;
        Stage stage = Stage::Other;
        NodeId callSite = NodeId::Root; // Outside the model: the line of the loop that led here.
        int forwardLine = 0; // In the outermost forward function.
    };

    CallStacks();

    // These give equal arguments the same id.
    FrameId add(const Frame &frame);
    NodeId add(NodeId caller, FrameId frame);
    StackId add(NodeId innermost, int layer = -1);
    // For a file without layers, whose run lists the owners instead.
    void takeOwnersAsLayers();

    const Frame &operator[](FrameId id) const { return m_frames[size_t(id)]; }
    const Node &operator[](NodeId id) const { return m_nodes[size_t(id)]; }
    const Stack &operator[](StackId id) const { return m_stacks[size_t(id)]; }
    const std::vector<Stack> &stacks() const { return m_stacks; }
    const std::vector<Owner> &owners() const { return m_owners; }
    const Owner &ownerOf(StackId id) const { return m_owners[(*this)[id].owner]; }
    // Outermost first, as is the next.
    std::vector<NodeId> pathTo(NodeId innermost) const;
    QStringList frameNames(StackId id) const;

private:
    int addOwner(const std::vector<NodeId> &path);

    std::vector<Frame> m_frames;
    std::vector<Node> m_nodes{1};
    std::vector<Stack> m_stacks;
    std::vector<Owner> m_owners;
    QHash<std::pair<QString, int>, FrameId> m_frameIds;
    QHash<std::pair<quint32, qint32>, NodeId> m_nodeIds;
    QHash<std::pair<quint32, int>, StackId> m_stackIds;
    QHash<QString, int> m_ownerNumbers;
};

} // namespace Layerscope::Memory
