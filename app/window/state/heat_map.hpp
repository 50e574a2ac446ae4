#pragma once

#include "common/image/difference.hpp"

namespace gsplay::window {

/// The green of a differing pixel, whose red is full: yellow where it is off by 1, and red by 255.
std::uint8_t heat_green(double delta);

/// The `difference_picture` of two RGBA8 pictures, with each differing pixel coloured by how far it is off.
Image heat_map(const ImageView& a, const ImageView& b, const Threshold& threshold);

}  // namespace gsplay::window
