#pragma once

#include "callstacks.h"

#include <map>
#include <memory>

namespace Layerscope::Snapshot {

// Turns a snapshot's lists of frames into stacks. Of the C++ frames it keeps the operator and the
// node of the backward pass; the others are the same plumbing in every stack.
class StackReader
{
public:
    StackReader();

    const std::shared_ptr<Memory::CallStacks> &stacks() const { return m_stacks; }

    // For an allocation with no frames, in a recording that has them for others or has none.
    Memory::StackId withoutFrames(bool isRecordingStacks);

    // Nothing if it has no frames. `List` is a Json or a Pickle::Node.
    template<typename List>
    std::optional<Memory::StackId> read(const List &list)
    {
        if (list.size() == 0)
            return std::nullopt;
        return cached(m_known, list, &StackReader::stackOfFrames);
    }

    // It adds no stack. Without frames, it is the backward pass.
    template<typename List>
    Memory::Stage stageOf(const List &list)
    {
        return list.size() == 0 ? Memory::Stage::Backward
                                : cached(m_stages, list, &StackReader::stageOfFrames);
    }

private:
    static constexpr size_t mostFrames = 1000;
    using FrameKey = std::tuple<qint64, std::string_view, std::string_view>;

    template<typename Result, typename List>
    Result cached(QHash<size_t, Result> &results, const List &list,
                  Result (StackReader::*ofFrames)())
    {
        const size_t identity = list.hash();
        if (const auto known = results.constFind(identity); known != results.cend())
            return *known;
        m_frames.clear();
        for (const auto &frame : list.elements()) {
            m_frames.push_back(frameOf(frame["filename"].utf8(),
                                       frame["line"].integer().value_or(0), frame["name"].utf8()));
            if (m_frames.size() == mostFrames)
                break;
        }
        return *results.insert(identity, (this->*ofFrames)());
    }

    Memory::FrameId frameOf(std::string_view file, qint64 line, std::string_view name);
    Memory::StackId stackOfFrames();
    Memory::Stage stageOfFrames();

    std::shared_ptr<Memory::CallStacks> m_stacks;
    QHash<size_t, Memory::StackId> m_known; // By the list's hash, as is the next.
    QHash<size_t, Memory::Stage> m_stages;
    std::map<FrameKey, Memory::FrameId> m_frameIds; // The texts are the document's.
    std::vector<Memory::FrameId> m_frames; // Innermost first.
    Memory::FrameId m_engine;
};

} // namespace Layerscope::Snapshot
