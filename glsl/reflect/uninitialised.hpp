#pragma once

#include <vector>

#include "glsl/spirv/module.hpp"

namespace gsplay::glsl {

struct UninitialisedRead {
    Id variable = 0;
    Instruction load{};
    bool set_on_one_branch = false;  ///< Otherwise nothing has given it a value at all.
};

/// The first such read of each variable. It relies on blocks standing in the order of the source.
std::vector<UninitialisedRead> uninitialised_reads(const Spirv& module);

}  // namespace gsplay::glsl
