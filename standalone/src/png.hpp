#pragma once

#include <cstdint>
#include <vector>

/// Saves pixels of four bytes as a PNG file, without alpha and without compression.
void save_png(const char* path, const std::vector<char>& pixels, uint32_t width, uint32_t height,
              bool bottom_row_first);
