#include "common/scene/planning/port_matching.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "common/scene/planning/formulas.hpp"
#include "common/scene/planning/usual_names.hpp"

namespace gsplay::planning {
namespace {

/// Pairs off two lists, one rule after another. Each of the original's is taken once.
class Pairing {
public:
    Pairing(std::size_t port, std::size_t original) : pairs(port), taken_(original) {}

    /// Pairs those with equal keys, in order. An empty key matches nothing.
    template <typename PortKey, typename OriginalKey>
    void by(PortKey port_key, OriginalKey original_key) {
        std::multimap<std::string, std::size_t> free;
        for (std::size_t i = 0; i < taken_.size(); ++i)
            if (!taken_[i]) free.emplace(original_key(i), i);
        free.erase("");
        for (std::size_t i = 0; i < pairs.size(); ++i) {
            if (pairs[i]) continue;
            const std::string key = port_key(i);
            const auto found = free.lower_bound(key);
            if (found == free.end() || found->first != key) continue;
            pair(i, found->second);
            free.erase(found);
        }
    }

    template <typename Variable, typename Key>
    void by(const std::vector<Variable>& port, const std::vector<Variable>& original, Key key) {
        by([&](std::size_t i) { return std::string(key(port[i])); },
           [&](std::size_t i) { return std::string(key(original[i])); });
    }

    void pair(std::size_t port, std::size_t original) {
        pairs[port] = original;
        taken_[original] = true;
    }
    [[nodiscard]] bool is_taken(std::size_t original) const { return taken_[original]; }

    Matches pairs;

private:
    std::vector<bool> taken_;
};

std::string shape_key(const ValueType& type) {
    return name_of(
        {is_real(type.scalar) ? type.scalar : Scalar::integer, type.rows, type.columns, type.array_size});
}

/// For each uniform, its place in its block and the types of all the block's members. Where two agree, the
/// blocks are laid out alike.
std::vector<std::string> layout_keys(const std::vector<Uniform>& uniforms) {
    std::map<std::string, std::string> layouts;
    std::map<std::string, int> places;
    for (const Uniform& uniform : uniforms) layouts[uniform.block] += shape_key(uniform.type) + ",";
    std::map<std::string, std::string> digests;
    for (const auto& [block, layout] : layouts)
        digests[block] = std::to_string(std::hash<std::string>()(layout));
    std::vector<std::string> keys;
    keys.reserve(uniforms.size());
    for (const Uniform& uniform : uniforms)
        keys.push_back(digests[uniform.block] + "#" + std::to_string(places[uniform.block]++));
    return keys;
}

std::string sampler_key(const Sampler& sampler) {
    return {static_cast<char>('a' + static_cast<int>(sampler.kind)),
            static_cast<char>('a' + static_cast<int>(sampler.scalar)), sampler.shadow ? 's' : '-'};
}

std::string binding_key(const std::optional<int>& binding, const std::string& rest) {
    return binding ? std::to_string(*binding) + ":" + rest : "";
}

}  // namespace

Matches match_uniforms(const std::vector<Uniform>& port, const std::vector<Uniform>& original) {
    Pairing pairing(port.size(), original.size());
    pairing.by(port, original, [](const Uniform& uniform) { return uniform.name; });
    pairing.by(port, original, [](const Uniform& uniform) {
        return uniform.block + "." + std::string(member_name(uniform));
    });
    pairing.by(port, original, member_name);
    pairing.by(port, original, [](const Uniform& uniform) { return plain_name(member_name(uniform)); });
    pairing.by(port, original,
               [](const Uniform& uniform) { return root_name(uniform.name) + shape_key(uniform.type); });

    pairing.by(port, original, [](const Uniform& uniform) {
        const std::optional<SuppliedName> supplied = supplied_for(uniform);
        return supplied && !supplied->ambiguous
                   ? std::to_string(static_cast<int>(supplied->value)) + shape_key(uniform.type)
                   : "";
    });

    const std::vector<std::string> ours = layout_keys(port);
    const std::vector<std::string> theirs = layout_keys(original);
    pairing.by([&](std::size_t i) { return binding_key(port[i].binding, ours[i]); },
               [&](std::size_t i) { return binding_key(original[i].binding, theirs[i]); });
    pairing.by([&](std::size_t i) { return ours[i]; }, [&](std::size_t i) { return theirs[i]; });

    // Each stage of a port may have a block of its own with the same member in it.
    for (std::size_t i = 0; i < port.size(); ++i)
        for (std::size_t other = 0; other < original.size() && !pairing.pairs[i]; ++other)
            if (member_name(port[i]) == member_name(original[other])) pairing.pair(i, other);
    return pairing.pairs;
}

std::vector<std::size_t> match_by_type(const std::vector<Uniform>& port, const std::vector<Uniform>& original,
                                       const std::vector<bool>& has_value, Matches& pairs) {
    std::vector<bool> taken(original.size());
    std::map<std::string, std::vector<std::size_t>> ours;
    std::map<std::string, std::vector<std::size_t>> theirs;
    for (std::size_t i = 0; i < port.size(); ++i) {
        if (const std::optional<std::size_t> pair = pairs[i]) taken[*pair] = true;
        if (!pairs[i] && port[i].read && !has_value[i]) ours[shape_key(port[i].type)].push_back(i);
    }
    for (std::size_t i = 0; i < original.size(); ++i)
        if (!taken[i] && original[i].read) theirs[shape_key(original[i].type)].push_back(i);

    std::vector<std::size_t> guessed;
    for (const auto& [type, left] : ours) {
        if (theirs[type].size() != left.size()) continue;
        for (std::size_t i = 0; i < left.size(); ++i) pairs[left[i]] = theirs[type][i];
        if (left.size() > 1) guessed.insert(guessed.end(), left.begin(), left.end());
    }
    return guessed;
}

Matches match_samplers(const std::vector<Sampler>& port, const std::vector<Sampler>& original) {
    Pairing pairing(port.size(), original.size());
    pairing.by(port, original, [](const Sampler& sampler) { return sampler.name; });
    pairing.by(port, original, [](const Sampler& sampler) { return plain_name(sampler.name); });
    pairing.by(port, original, [](const Sampler& sampler) { return root_name(sampler.name); });
    pairing.by(port, original,
               [](const Sampler& sampler) { return binding_key(sampler.binding, sampler_key(sampler)); });

    // GLSL 3.30 has no bindings: the port's, from the lowest, then follow the original's order.
    std::vector<std::size_t> by_binding(port.size());
    std::iota(by_binding.begin(), by_binding.end(), 0);
    std::ranges::stable_sort(by_binding, {}, [&](std::size_t i) { return port[i].binding; });
    for (const std::size_t i : by_binding)
        for (std::size_t other = 0; other < original.size() && !pairing.pairs[i]; ++other)
            if (!pairing.is_taken(other) && original[other].read &&
                sampler_key(port[i]) == sampler_key(original[other]))
                pairing.pair(i, other);
    return pairing.pairs;
}

Matches match_varyings(const std::vector<Varying>& port, const std::vector<Varying>& original) {
    Pairing pairing(port.size(), original.size());
    pairing.by(port, original, [](const Varying& varying) { return varying.name; });
    pairing.by(port, original, [](const Varying& varying) { return root_name(varying.name); });
    const std::vector<int> ours = locations_of(port);
    const std::vector<int> theirs = locations_of(original);
    pairing.by([&](std::size_t i) { return std::to_string(ours[i]); },
               [&](std::size_t i) { return std::to_string(theirs[i]); });
    return pairing.pairs;
}

}  // namespace gsplay::planning
