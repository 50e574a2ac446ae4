#pragma once

#include "common/shader/program.hpp"

/// Which of the original's variables each of a port's stands for: by name, else by location or binding.
namespace gsplay::planning {

/// For each of the port's, an index in the original's list.
using Matches = std::vector<std::optional<std::size_t>>;

Matches match_uniforms(const std::vector<Uniform>& port, const std::vector<Uniform>& original);
/// Pairs the uniforms that are left, in order, where both programs read equally many of a type. It leaves out
/// those of the port that have a value anyway. Returns those for which there was a choice.
std::vector<std::size_t> match_by_type(const std::vector<Uniform>& port, const std::vector<Uniform>& original,
                                       const std::vector<bool>& has_value, Matches& pairs);
Matches match_samplers(const std::vector<Sampler>& port, const std::vector<Sampler>& original);
Matches match_varyings(const std::vector<Varying>& port, const std::vector<Varying>& original);

}  // namespace gsplay::planning
