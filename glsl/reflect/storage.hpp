#pragma once

#include "glsl/spirv/unit.hpp"

namespace gsplay::glsl {

/// In either form: SPIR-V before 1.3 has no storage class for them.
bool is_storage_block(const Spirv& module, Id variable);

/// Throws `Refusal` for one that is written, or that holds anything but one array.
std::vector<StorageBlock> storage_blocks_of(const Unit& unit);

}  // namespace gsplay::glsl
