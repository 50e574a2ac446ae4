#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "common/base/diagnostic.hpp"
#include "common/base/limits.hpp"
#include "common/image/image.hpp"

namespace gsplay {

constexpr bool picture_size_allowed(std::int64_t width, std::int64_t height) {
    return width > 0 && height > 0 && width <= limits::picture_side && height <= limits::picture_side;
}

/// Whatever stb_image reads, with the file's own channels and depth: `u8`, `u16` or `f32`. Throws `Refusal`.
Image read_picture(const std::filesystem::path& file);
/// The same for a file's bytes. `where` names them in a refusal.
Image decode_picture(std::string_view bytes, const Location& where);

}  // namespace gsplay
