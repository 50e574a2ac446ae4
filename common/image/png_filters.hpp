#pragma once

#include "common/image/image.hpp"

namespace gsplay {

/// Writes the filter's number and then `size` bytes, each less the one above it.
void filter_png_row(const std::uint8_t* row, const std::uint8_t* above, std::size_t size, std::uint8_t* to);

/// Turns rows that each start with a filter's number into tightly packed pixels, in place. False where a
/// number is no filter.
bool unfilter_png_rows(const ImageLayout& layout, std::uint8_t* bytes);

}  // namespace gsplay
