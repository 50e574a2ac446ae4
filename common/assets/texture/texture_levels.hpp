#pragma once

#include <glm/vec4.hpp>

#include "common/assets/texture/texture.hpp"

namespace gsplay {

std::size_t texel_bytes(Format format);

/// A texel as a shader reads it: sRGB colours are made linear.
glm::dvec4 load_texel(Format format, const std::uint8_t* bytes);
/// Rounds and clamps where the format needs it.
void store_texel(Format format, const glm::dvec4& value, std::uint8_t* bytes);

/// Adds levels down to one texel. Each texel is the mean, in linear light, of the area that it covers.
void add_mipmaps(Texture& texture);

}  // namespace gsplay
