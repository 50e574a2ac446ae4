#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <utility>

namespace gsplay::glsl {

/// The values that were last asked for, up to a number. Several threads may use it.
template <typename Key, typename Value>
class LruCache {
public:
    explicit LruCache(std::size_t capacity) : capacity_(capacity) {}

    /// `make` runs outside the lock. A null value is not remembered.
    template <typename Make>
    std::shared_ptr<const Value> find_or_make(const Key& key, const Make& make) {
        if (auto known = find(key)) return known;
        std::shared_ptr<const Value> made = make();
        if (!made) return made;
        const std::scoped_lock lock(mutex_);
        entries_.emplace_front(key, made);
        if (entries_.size() > capacity_) entries_.pop_back();
        return made;
    }

private:
    std::shared_ptr<const Value> find(const Key& key) {
        const std::scoped_lock lock(mutex_);
        const auto found =
            std::ranges::find_if(entries_, [&](const auto& entry) { return entry.first == key; });
        if (found == entries_.end()) return nullptr;
        entries_.splice(entries_.begin(), entries_, found);
        return found->second;
    }

    std::size_t capacity_;
    std::mutex mutex_;
    std::list<std::pair<Key, std::shared_ptr<const Value>>> entries_;
};

}  // namespace gsplay::glsl
