#pragma once

#include "vk/glsl/compiler.hpp"
#include "vk/glsl/unit.hpp"

namespace gsplay::vulkan::glsl {

/// The finished modules as words, with where everything in them stands. Throws `Refusal`.
Compiled layout_of(const Units& units, const ProgramInterface& interface);

}  // namespace gsplay::vulkan::glsl
