#pragma once

#include <cstdint>
#include <vector>

#include "common/image/image.hpp"

namespace gsplay {

/// So many zeros, in large pages where the system has them. Touching a 4K picture's small pages for the first
/// time takes as long as decoding it.
std::vector<std::uint8_t> large_buffer(std::size_t size);
Image large_image(const ImageLayout& layout);

}  // namespace gsplay
