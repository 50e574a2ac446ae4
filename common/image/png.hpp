#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "common/base/diagnostic.hpp"
#include "common/image/image.hpp"

namespace gsplay {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

/// A PNG file's bytes, packed for speed. `u16` keeps its depth; floats and integers are clamped to 16 bits.
std::string encode_png(const ImageView& picture, Alpha alpha = Alpha::ignore);

/// Writes all of the file or nothing. Throws `MachineError`.
void write_png(const std::filesystem::path& file, const ImageView& picture, Alpha alpha = Alpha::ignore);

/// As `u8` or `u16`, with alpha only where the file has any. Throws `Refusal`.
Image decode_png(std::string_view bytes, const Location& where);

}  // namespace gsplay
