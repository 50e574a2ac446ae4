#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "common/image/difference.hpp"
#include "common/image/image.hpp"

namespace gsplay {

/// A picture that is mostly flat areas is written several times as fast if it says so. Any other would grow.
enum class PngContent { any, flat };

/// A PNG file's bytes. `u16` keeps its depth; floats and integers are clamped to 16 bits.
std::string encode_png(const ImageView& picture, Alpha alpha = Alpha::ignore,
                       PngContent content = PngContent::any);
/// Those of `difference_picture`.
std::string difference_png(const ImageView& a, const ImageView& b, const Tolerance& tolerance, Alpha alpha);

/// Writes all of the file or nothing. Throws `MachineError`.
void write_png(const std::filesystem::path& file, const ImageView& picture, Alpha alpha = Alpha::ignore);

/// Decodes the plain kind of PNG that screenshots are: not interlaced, 8 or 16 bits, no palette and no colour
/// key. None for any other bytes, or a damaged file.
std::optional<Image> decode_plain_png(std::string_view bytes);

}  // namespace gsplay
