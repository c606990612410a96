#pragma once

#include <QtGlobal>

#include <deque>
#include <mutex>
#include <string>
#include <unordered_map>

namespace Layerscope::Trace {

// The JSON of each distinct signature of a file: an array of phase, category, name, process, thread
// and arguments. Most events thus cost one lookup, and no text is decoded for them.
//
// All threads share it. Its numbers depend on their timing, so they must not reach a result.
class SignatureTable
{
public:
    using Entry = std::pair<const std::string_view, quint32>;

    // The entry and its text last as long as the table.
    const Entry &intern(std::string_view text)
    {
        const std::scoped_lock lock(m_mutex);
        if (const auto known = m_numbers.find(text); known != m_numbers.end())
            return *known;
        const auto number = quint32(m_texts.size());
        return *m_numbers.emplace(m_texts.emplace_back(text), number).first;
    }

    const std::string &textOf(quint32 number) const
    {
        const std::scoped_lock lock(m_mutex);
        return m_texts[number];
    }

private:
    mutable std::mutex m_mutex;
    std::deque<std::string> m_texts;
    std::unordered_map<std::string_view, quint32> m_numbers;
};

} // namespace Layerscope::Trace
