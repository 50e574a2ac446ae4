#pragma once

#include <functional>
#include <memory>
#include <unordered_map>

namespace gsplay {

/// Shares what is costly to make between one load and the next.
template <typename Key, typename Value, typename Hash = std::hash<Key>>
class Cache {
public:
    /// `make` returns a `shared_ptr<Value>`, or throws.
    template <typename Make>
    std::shared_ptr<Value> get(const Key& key, Make&& make) {
        auto found = entries_.find(key);
        if (found == entries_.end()) found = entries_.emplace(key, Entry{make()}).first;
        found->second.idle = 0;
        return found->second.value;
    }

    /// Drops what nobody else holds, and nobody has asked for in more than `patience` sweeps.
    void sweep(int patience = 0) {
        for (auto entry = entries_.begin(); entry != entries_.end();) {
            const bool stale = entry->second.value.use_count() == 1 && ++entry->second.idle > patience;
            entry = stale ? entries_.erase(entry) : std::next(entry);
        }
    }

private:
    struct Entry {
        std::shared_ptr<Value> value;
        int idle = 0;
    };
    std::unordered_map<Key, Entry, Hash> entries_;
};

}  // namespace gsplay
