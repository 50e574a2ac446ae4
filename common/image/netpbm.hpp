#pragma once

#include <string_view>

#include "common/base/diagnostic.hpp"
#include "common/image/image.hpp"

namespace gsplay {

/// A PBM, PGM or PPM file, as text or binary: one that starts with "P1" to "P6". Its own largest value
/// becomes white, in 16 bits where 8 are too few. Throws `Refusal`.
Image decode_netpbm(std::string_view bytes, const Location& where);

}  // namespace gsplay
