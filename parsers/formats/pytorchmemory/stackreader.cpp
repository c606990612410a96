#include "stackreader.h"

#include "homefolders.h"
#include "tr.h"

#include <QRegularExpression>

#include <ranges>

namespace Layerscope::Snapshot {

using namespace Memory;

StackReader::StackReader()
    : m_stacks(std::make_shared<CallStacks>())
    , m_engine(m_stacks->add({Tr::tr("backward pass"), Frame::Kind::Range, Stage::Backward}))
{}

StackId StackReader::withoutFrames(bool isRecordingStacks)
{
    // Autograd's thread runs no Python, and C++ frames are recorded only on Linux.
    const Frame frame = isRecordingStacks ? Frame{Tr::tr("(no stack, as in the backward pass)"),
                                                  Frame::Kind::Range, Stage::Backward}
                                          : Frame{Tr::tr("(no stack)")};
    return m_stacks->add(m_stacks->add(NodeId::Root, m_stacks->add(frame)));
}

FrameId StackReader::frameOf(std::string_view file, qint64 line, std::string_view name)
{
    constexpr size_t longest = 1000;
    file = file.substr(file.size() - std::min(file.size(), longest));
    name = name.substr(0, longest);
    const auto [entry, isNew] = m_frameIds.try_emplace({line, file, name}, FrameId::None);
    if (!isNew)
        return entry->second;

    static const QRegularExpression python(R"(\.(py[wx]?|ipynb)$|^<.*>)");
    static const QRegularExpression call(
        R"(^at::_ops::(\w+?)(_(?:[A-Z]|memory_format|dim)\w*)?::call\()");
    static const QRegularExpression node(R"(^torch::autograd::(?:generated::)?(\w+)::apply\()");
    const QString path = QString::fromUtf8(QByteArrayView(file)).replace(u'\\', u'/');
    const QString function = QString::fromUtf8(QByteArrayView(name));
    FrameId &id = entry->second;
    if (path.contains(python) && line > 0)
        id = m_stacks->add(Frame::ofPython(
            QString("%1(%2): %3").arg(withoutHomeFolders(path), QString::number(line), function)));
    else if (const auto match = call.match(function); match.hasMatch())
        id = m_stacks->add({"aten::" + match.captured(1)});
    else if (const auto match = node.match(function); match.hasMatch())
        id = m_stacks->add({match.captured(1), Frame::Kind::BackwardNode, Stage::Backward});
    else if (function.startsWith(u"torch::autograd::Engine::evaluate_function"))
        id = m_engine;
    return id;
}

Stage StackReader::stageOfFrames()
{
    Stage stage = Stage::Other;
    for (const FrameId frame : m_frames)
        stage = frame == FrameId::None ? stage : std::max(stage, (*m_stacks)[frame].stage);
    return stage;
}

StackId StackReader::stackOfFrames()
{
    NodeId node = NodeId::Root;
    bool isInOperator = false;
    for (const FrameId frame : std::views::reverse(m_frames)) {
        if (frame == FrameId::None)
            continue;
        const bool isOperator = (*m_stacks)[frame].kind == Frame::Kind::Operator;
        if (!std::exchange(isInOperator, isOperator) || !isOperator)
            node = m_stacks->add(node, frame);
    }
    return node == NodeId::Root ? withoutFrames(false) : m_stacks->add(node);
}

} // namespace Layerscope::Snapshot
