#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/spirv/types.hpp"

namespace gsplay::glsl {

/// The block that loose uniforms are gathered in. Its members count as loose again in a port.
inline constexpr std::string_view loose_block = "LooseUniforms";

/// A uniform value or one opaque object of a module, under the name that OpenGL would give it.
struct Resource {
    Leaf leaf{};
    Id variable = 0;
    std::string block{};  ///< "Block[2]" in an array of blocks, and empty outside any.
    std::string instance{};
    std::string declared_as{};  ///< Its name in an `Outline`.
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    std::uint32_t element = 0;  ///< Within the binding.
    bool push_constant = false;
    bool read = false;
    bool variable_read = false;  ///< This part of the variable, or any other.
};

std::vector<Resource> resources_of(const Spirv& module);

/// What a sampler or texture is, or nothing for a sampler that holds no texture.
std::optional<Sampler> sampler_of(const Spirv& module, const Resource& resource);

/// The textures that a port uses with a separate sampler, as variables.
std::vector<Id> textures_sampled_with(const Spirv& module, Id sampler);

/// The value that a loose uniform is declared with, column by column. Empty where it has none.
std::vector<double> initialiser_of(const Spirv& module, const Resource& resource);

/// Vulkan allows samplers neither in structs nor in arrays of arrays. So `lamps[2].map` becomes one array,
/// whose name keeps the way to it: `lamps_OF2_DOT_map`. `resources_of` reads such names back.
std::string with_member(const std::string& name, const std::string& member);
std::string with_elements(const std::string& name, std::uint32_t length);

}  // namespace gsplay::glsl
