#pragma once

#include <array>
#include <glm/vec2.hpp>

#include "common/base/diagnostic.hpp"
#include "common/image/image.hpp"

namespace gsplay {

/// Throws `Refusal` for a size that no picture may have.
void check_picture_size(std::int64_t width, std::int64_t height, const Location& where);
[[noreturn]] void refuse_cut_picture(const Location& where);
[[noreturn]] void refuse_damaged_picture(std::string_view cause, const Location& where);

/// A pixel's channels as stored: 0 to 1 for `u8` and `u16`, else the number itself. Those it lacks are 0.
std::array<double, 4> channels_at(const ImageView& picture, glm::ivec2 pixel);

/// How many pixels of an 8-bit RGBA picture are not the clear colour.
std::size_t count_drawn(const ImageView& picture, const std::array<float, 4>& clear,
                        Alpha alpha = Alpha::ignore);

/// The same pixels with other channels and another type, which is `u8`, `u16` or `f32`. Grey spreads to the
/// three colours, a missing alpha is opaque, and values are clamped only for an integer type.
Image converted(const ImageView& picture, int channels, ChannelType type);

}  // namespace gsplay
