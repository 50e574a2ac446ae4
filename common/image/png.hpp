#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/diagnostic.hpp"
#include "common/image/image.hpp"

namespace gsplay {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";

/// A PNG file's bytes, packed for speed. `u16` keeps its depth; floats and integers are clamped to 16 bits.
std::string encode_png(const ImageView& picture, Alpha alpha = Alpha::ignore);

/// The number that up to four bytes spell, the highest first.
std::uint32_t big_endian(std::string_view bytes);

struct PngChunk {
    std::string_view name;
    std::string_view data;
};

/// None for another kind of file. Throws `Refusal` for one that is cut short.
std::vector<PngChunk> png_chunks(std::string_view file, const Location& where);
/// A chunk as a file holds it.
std::string png_chunk(std::string_view name, std::string_view data);

/// As `u8` or `u16`, with alpha only where the file has any. Throws `Refusal`.
Image decode_png(std::string_view bytes, const Location& where);

}  // namespace gsplay
