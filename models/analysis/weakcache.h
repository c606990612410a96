#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace Layerscope {

// Hands out a value again for as long as someone holds it, as the answer on screen does while the
// next is worked out. A value must hold what its key points to, so that no other takes that
// address.
template<typename Key, typename Value>
class WeakCache
{
public:
    template<typename Make>
    std::shared_ptr<const Value> get(const Key &key, const Make &make)
    {
        std::unique_lock lock(m_mutex);
        if (auto value = m_values[key].lock())
            return value;
        lock.unlock();
        std::shared_ptr<const Value> value = make();
        lock.lock();
        std::erase_if(m_values, [](const auto &entry) { return entry.second.expired(); });
        m_values[key] = value;
        return value;
    }

private:
    std::mutex m_mutex;
    std::map<Key, std::weak_ptr<const Value>> m_values;
};

} // namespace Layerscope
