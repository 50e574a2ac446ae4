#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "common/image.hpp"
#include "common/picture/difference.hpp"

namespace gsplay {

/// A PNG file's bytes. `u16` keeps its depth; floats and integers are clamped to 16 bits.
std::string encode_png(const ImageView& picture, Alpha alpha = Alpha::ignore);

/// Writes all of the file or nothing. Throws `MachineError`.
void write_png(const std::filesystem::path& file, const ImageView& picture, Alpha alpha = Alpha::ignore);

/// Decodes the plain kind of PNG that screenshots are: not interlaced, 8 or 16 bits, no palette and no colour
/// key. None for any other bytes, or a damaged file.
std::optional<Image> decode_plain_png(std::string_view bytes);

}  // namespace gsplay
