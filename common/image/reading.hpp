#pragma once

#include <filesystem>
#include <string_view>

#include "common/base/diagnostic.hpp"
#include "common/image/image.hpp"

namespace gsplay {

/// A picture the right way up, with the file's own channels and depth: `u8`, `u16` or `f32`. Of an animation,
/// the first frame. Throws `Refusal`.
Image read_picture(const std::filesystem::path& file);
/// The same for a file's bytes. `where` names them in a refusal.
Image decode_picture(std::string_view bytes, const Location& where);

/// A PBM, PGM or PPM file, as text or binary: one that starts with "P1" to "P6". Its own largest value
/// becomes white, in 16 bits where 8 are too few. Throws `Refusal`.
Image decode_netpbm(std::string_view bytes, const Location& where);

}  // namespace gsplay
