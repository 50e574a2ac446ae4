#pragma once

#include <filesystem>

#include "common/image.hpp"

namespace gsplay {

/// Whatever stb_image reads, with the file's own channels and depth: `u8`, `u16` or `f32`. Throws `Refusal`.
Image read_picture(const std::filesystem::path& file);

}  // namespace gsplay
